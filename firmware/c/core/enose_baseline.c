#include "enose_baseline.h"

#if ENOSE_WITH_EXPOSURE

#define AVERAGE_ONE (1 << ENOSE_AVERAGE_BITS)

/* After n rows an average spans about n rows at most, so that it forgets the first one quickly. */
ENOSE_APART uint8_t enose_baseline_span(uint8_t shift, uint16_t rows)
{
    while ((rows >> shift) == 0) {
        shift--;
    }
    return shift;
}

void enose_baseline_average(enose_baseline_t *baseline, int16_t signal, uint8_t fast_shift, uint8_t slow_shift)
{
    const int32_t scaled = enose_times(signal, AVERAGE_ONE);

    enose_approach(&baseline->fast, scaled, fast_shift);
    enose_approach(&baseline->slow, scaled, slow_shift);
}

void enose_baseline_follow(enose_baseline_t *baseline)
{
    baseline->level = (int16_t)enose_shift_down(baseline->slow + AVERAGE_ONE / 2, ENOSE_AVERAGE_BITS);
}

int32_t enose_baseline_above(const enose_baseline_t *baseline, int16_t signal)
{
    return enose_difference(enose_baseline_whole(&baseline->fast), signal);
}

#endif
