#include "enose_latch.h"

#if ENOSE_WITH_LATCH

void enose_latch_set(enose_latch_t *latch, const enose_exposure_t *exposure)
{
    latch->peak = exposure->peak;
    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        latch->air[c] = exposure->baselines[c].air;
    }
}

bool enose_latch_holds(enose_latch_t *latch, const enose_exposure_t *exposure)
{
    int32_t distance = 0;

    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        const int32_t moved = enose_baseline_above(&exposure->baselines[c], latch->air[c]);
        const int8_t direction = enose_channel_direction_of(enose_exposure_channel(c));
        if (direction == 0 || (moved > 0) == (direction > 0)) { /* cleaner air is no gas */
            distance += enose_abs(moved);
        }
    }
    if (distance > latch->peak) {
        latch->peak = distance;
    }
    return exposure->state != ENOSE_STATE_READY ||
           (4 * distance > latch->peak && distance >= enose_exposure_settings()->least_move);
}

#endif
