/* What the library's own files share. */
#ifndef NOSE_PRIVATE_H
#define NOSE_PRIVATE_H

#include "nose.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the model's records are read as they lie, so the chip must be little-endian"
#endif

/* Call it before the core, whose numbers in an updatable library are those of one loaded model at a time. */
static inline void nose_select(const nose_t *nose)
{
#if NOSE_UPDATABLE
    enose_loaded = &nose->loaded;
#else
    (void)nose;
#endif
}

/* CRC-32, as in zlib. */
ENOSE_API uint32_t nose_crc(const uint8_t *bytes, size_t size);

#if NOSE_SCALED
typedef struct {
    double offset, scale;
} nose_scaling_t;

/* Fills `codes`, which stand in for a converter's. False if a value is not finite. */
ENOSE_API bool nose_scale(nose_t *nose, const double *row);
#endif

#endif
