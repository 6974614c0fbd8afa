/* Two moving averages a channel. The baseline is the slow one, as of the channel's last calm row. */
#ifndef ENOSE_BASELINE_H
#define ENOSE_BASELINE_H

#include "enose_image.h"
#include "enose_integer.h"

#define ENOSE_AVERAGE_BITS 12

typedef struct {
    int32_t fast, slow; /* moving averages of the signal, times 4096 */
    int16_t level;      /* the baseline itself, frozen during a window */
    int16_t air;        /* the baseline before the gas that is still clearing */
} enose_baseline_t;

/* An average's shift for a row. `rows` counts the healthy rows so far, this one included. */
ENOSE_API uint8_t enose_baseline_span(uint8_t shift, uint16_t rows);

ENOSE_API void enose_baseline_average(enose_baseline_t *baseline, int16_t signal, uint8_t fast_shift,
                                      uint8_t slow_shift);
ENOSE_API void enose_baseline_follow(enose_baseline_t *baseline);

/* How far the fast average is above `signal`. */
ENOSE_API int32_t enose_baseline_above(const enose_baseline_t *baseline, int16_t signal);

/* An average in units of signal. */
static inline int16_t enose_baseline_whole(const int32_t *average)
{
    return (int16_t)enose_shift_down_from(average, ENOSE_AVERAGE_BITS);
}

#endif
