/* CRC-32, as in zlib: start with ENOSE_CRC_START, add each byte, and invert the result. */
#ifndef ENOSE_CRC_H
#define ENOSE_CRC_H

#include <stdint.h>

#include "enose_linkage.h"

#define ENOSE_CRC_START UINT32_MAX
/* What is left, before inverting, of any bytes followed by their own CRC. */
#define ENOSE_CRC_RESIDUE UINT32_C(0xDEBB20E3)

ENOSE_API uint32_t enose_crc_add(uint32_t crc, uint8_t byte);

#endif
