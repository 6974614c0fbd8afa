#include "enose_panel.h"

#define SECOND ENOSE_TICKS_PER_S
#define FLASH (SECOND / 10)
#define HOLD (2 * SECOND)
#define BLINK (SECOND / 5)
/* A number is a pause, and then that many blinks, each as long off as on. */
#define PAUSE SECOND
#define COUNT (2 * BLINK)

static void set(const enose_port_t *port, uint8_t output, bool high)
{
    ENOSE_CALL(port, set_output, output, high ? ENOSE_ON : 0);
}

void enose_panel_show(enose_panel_t *panel, const enose_port_t *port, bool alarm, int8_t named)
{
    if (alarm == panel->alarm && (!alarm || named == panel->named)) {
        return;
    }
    if (!alarm && panel->hold_ticks) {
        return;
    }
    if (!panel->alarm) {
        panel->hold_ticks = HOLD;
    }
    panel->alarm = alarm;
    panel->named = named;
    set(port, ENOSE_OUTPUT_ALARM, alarm);
    for (uint8_t output = ENOSE_OUTPUT_CLASS; output < ENOSE_OUTPUTS; output++) {
        set(port, output, (int8_t)(output - ENOSE_OUTPUT_CLASS) == named);
    }
}

void enose_panel_show_fault(enose_panel_t *panel, const enose_port_t *port, bool fault)
{
    if (fault != panel->fault) {
        panel->fault = fault;
        set(port, ENOSE_OUTPUT_FAULT, fault);
    }
}

static bool shows_state(enose_word_t state, bool stale, uint8_t tick)
{
    const uint8_t in_second = tick < SECOND ? tick : (uint8_t)(tick - SECOND);

    switch (state) {
    case ENOSE_WORD_WARMING:
        return in_second < SECOND / 2;
    case ENOSE_WORD_MEASURING:
        return tick / BLINK % 2 == 0;
    case ENOSE_WORD_FAULT:
        return in_second < FLASH;
    default:
        if (stale) {
            return in_second < FLASH || (in_second >= 2 * FLASH && in_second < 3 * FLASH);
        }
        return state != ENOSE_WORD_RECOVERING || in_second >= FLASH;
    }
}

#if ENOSE_WITH_SPACE
/* The pause comes first, so that the first blink stands apart from what the LED showed before. */
static bool shows_number(enose_panel_t *panel, int8_t expects)
{
    if (++panel->number_tick >= (uint16_t)(PAUSE + COUNT * (expects + 1))) {
        panel->number_tick = 0;
    }
    return panel->number_tick >= PAUSE && (panel->number_tick - PAUSE) % COUNT < BLINK;
}
#endif

void enose_panel_tick(enose_panel_t *panel, const enose_port_t *port, enose_word_t state, bool stale, int8_t expects)
{
    bool on = shows_state(state, stale, panel->tick);

#if ENOSE_WITH_SPACE
    if (expects >= 0 && state != ENOSE_WORD_MEASURING) {
        on = shows_number(panel, expects);
    } else {
        panel->number_tick = 0;
    }
#else
    (void)expects;
#endif
    if (on != panel->led) {
        panel->led = on;
        set(port, ENOSE_OUTPUT_LED, on);
    }
    if (++panel->tick == 2 * SECOND) {
        panel->tick = 0;
    }
    if (panel->hold_ticks) {
        panel->hold_ticks--;
    }
}
