#include "enose_signal.h"

#include <stdbool.h>

#include "enose_integer.h"

#if ENOSE_WITH_BINDING

#define GAIN_BITS 14
#define SMALL_TOP (1 << 14)

/* Rs = RL (Vc - Vout) / Vout, where `top` is the code for Vc and `gain` is RL. */
static int32_t ohms(int32_t top, int32_t gain, int16_t code)
{
    const int16_t across_load = code < 1 ? 1 : code;

    if (across_load >= top) {
        return 0;
    }
    /* Most boards' numbers are too small to overflow, which saves them a division. */
    const bool is_small = top <= SMALL_TOP && gain <= UINT16_MAX;
    if (!is_small && top - across_load > enose_divide(ENOSE_LARGEST, gain)) {
        return INT16_MAX;
    }
    return enose_divide(gain * (top - across_load), across_load);
}

static int32_t scaled(int32_t top, int32_t gain, int16_t code)
{
    const int32_t limited = code > top ? top : code < -top ? -top : code;

    return enose_shift_down(limited * gain, GAIN_BITS);
}

ENOSE_THUMB_APART void enose_signal_convert(enose_frame_t *frame, const int16_t *codes)
{
    const bool is_ohms = enose_binding_settings()->ohms;

    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        const uint8_t *wire = enose_binding_wire(c);
        const int16_t code = codes[enose_binding_input(wire)];
        const int32_t top = enose_wire_top_of(wire);
        const int32_t gain = enose_wire_gain_of(wire);
        frame->signal[c] = enose_saturate(is_ohms ? ohms(top, gain, code) : scaled(top, gain, code));
    }
}

#endif
