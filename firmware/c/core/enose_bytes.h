/* Clearing and copying. A C library's memset() and memcpy() take 300 bytes on a Cortex-M0+, for a speed that a few
 * dozen bytes at a time do not need. An AVR's are small. */
#ifndef ENOSE_BYTES_H
#define ENOSE_BYTES_H

#include <stddef.h>

#include "enose_linkage.h"

#ifdef __AVR__
#include <string.h>
#define enose_clear(bytes, count) memset(bytes, 0, count)
#define enose_copy memcpy
#else
ENOSE_API void enose_clear(void *bytes, size_t count);
ENOSE_API void enose_copy(void *to, const void *from, size_t count);
#endif

#endif
