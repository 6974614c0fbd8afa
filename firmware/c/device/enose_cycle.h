/* A whole heater cycle as one sample. A cycle that loses a step is dropped, so no code takes another's place. */
#ifndef ENOSE_CYCLE_H
#define ENOSE_CYCLE_H

#include "enose_port.h"

typedef struct {
    uint32_t ticks_left; /* of this step. At 0 it is to be read: the heaters' next tick ends it. */
    uint8_t step;
    bool is_whole;   /* so far */
    bool began_late; /* which has cut this step short */
    int16_t scan[ENOSE_SENSORS];
    int16_t row[ENOSE_ROW_CODES];
} enose_cycle_t;

void enose_cycle_init(enose_cycle_t *cycle);

/* Call with each tick of the heaters, and give neither a tick while the step is due. */
static inline void enose_cycle_tick(enose_cycle_t *cycle)
{
    cycle->ticks_left--;
}

static inline bool enose_cycle_is_due(const enose_cycle_t *cycle)
{
    return !cycle->ticks_left;
}

/* Call once for a step that is due. False if it, or the one before, has ended too late to count. */
bool enose_cycle_is_on_time(enose_cycle_t *cycle, uint32_t late_us);

/* Moves on from that step, which `was_read` into `scan` or is lost. True if it was the last: `row` is then the
 * cycle's sample, if that `is_whole`. */
bool enose_cycle_end_step(enose_cycle_t *cycle, bool was_read);

#endif
