#include "enose_crc.h"

#include "enose_flash.h"

ENOSE_ONE_COPY ENOSE_THUMB_APART uint32_t enose_crc_add(uint32_t crc, uint8_t byte)
{
    crc ^= byte;
    for (uint8_t bit = 0; bit < 8; bit++) {
        const uint8_t is_odd = crc & 1u;

        crc >>= 1;
        if (is_odd) {
            crc ^= UINT32_C(0xEDB88320);
        }
    }
    return crc;
}
