#include "enose_health.h"

#if ENOSE_WITH_BINDING

#define CAN_STICK(wire) (!ENOSE_SOME_CHECK_THEMSELVES || enose_wire_open_code_of(wire) >= 0)

uint8_t enose_health_check(enose_health_t *health, const int16_t *codes)
{
    const uint16_t stuck_rows = enose_binding_settings()->stuck_rows;
    uint8_t first = ENOSE_FAULT_NONE;

    if (stuck_rows == 0) {
        return first; /* a model with no board knows no limits */
    }
    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        enose_repeats_t *repeats = &health->repeats[c];
        const uint8_t *wire = enose_binding_wire(c);
        const int16_t code = codes[enose_binding_input(wire)];
        if (code != repeats->code) {
            repeats->code = code;
            repeats->held = 0;
        } else if (repeats->held < stuck_rows) {
            repeats->held++;
        }
        if (first == ENOSE_FAULT_NONE) {
            first = code <= enose_wire_open_code_of(wire)            ? ENOSE_FAULT_OPEN
                    : code >= enose_wire_short_code_of(wire)         ? ENOSE_FAULT_SHORT
                    : repeats->held >= stuck_rows && CAN_STICK(wire) ? ENOSE_FAULT_STUCK
                                                                     : ENOSE_FAULT_NONE;
            health->channel = c;
        }
    }
    return first;
}

void enose_health_condemn(enose_health_t *health, uint8_t channel)
{
    health->repeats[channel].held = UINT16_MAX;
    health->channel = channel;
}

#endif
