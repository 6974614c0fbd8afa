/* The alarm of a model with no readings: raised by any answer, and held until the signal has returned. */
#ifndef ENOSE_LATCH_H
#define ENOSE_LATCH_H

#include "enose_exposure.h"

#define ENOSE_WITH_LATCH (ENOSE_WITH_EXPOSURE && !ENOSE_WITH_SLIDING)
#if ENOSE_WITH_LATCH

typedef struct {
    int32_t peak;                /* furthest that the signal has been from */
    int16_t air[ENOSE_CHANNELS]; /* the clean air before the gas */
} enose_latch_t;

ENOSE_API void enose_latch_set(enose_latch_t *latch, const enose_exposure_t *exposure);

/* For each healthy row while the alarm stands. */
ENOSE_API bool enose_latch_holds(enose_latch_t *latch, const enose_exposure_t *exposure);

#endif

#endif
