#include "enose_round.h"

#include <string.h>

#include "enose_flash.h"

#if ENOSE_WITH_SPACE

#define PATIENCE_TICKS (600u * ENOSE_TICKS_PER_S)

ENOSE_APART void enose_round_stop(enose_round_t *round)
{
    memset(round, 0, sizeof *round);
}

void enose_round_start(enose_round_t *round)
{
    enose_round_stop(round);
    round->ticks_left = PATIENCE_TICKS;
    round->expecting = true;
}

void enose_round_tick(enose_round_t *round, bool clear)
{
    if (round->ticks_left <= 1) {
        enose_round_stop(round);
        return;
    }
    round->ticks_left--;
    if (clear) {
        round->expecting = true;
    }
}

void enose_round_hear(enose_round_t *round, const enose_pipeline_t *pipeline, enose_event_t event)
{
    if (!ENOSE_WITH_EXPOSURE || !round->expecting) {
        return;
    }
    if (event == ENOSE_EVENT_ONSET) {
        round->has_onset = true;
    } else if (event == ENOSE_EVENT_ANSWER) {
        round->due = pipeline->answer.slow ? pipeline->teaching.first_of_gas : round->has_onset;
    }
}

void enose_round_press(enose_round_t *round)
{
    if (!ENOSE_WITH_EXPOSURE) {
        round->due = round->expecting;
    }
}

void enose_round_advance(enose_round_t *round)
{
    const uint8_t next = (uint8_t)(round->label + 1);

    enose_round_stop(round);
    if (next < ENOSE_CLASSES) {
        round->label = next;
        round->ticks_left = PATIENCE_TICKS;
    }
}

#endif
