#include "enose_cycle.h"

#include "enose_flash.h"

typedef struct {
    uint8_t step, sensor;
} source_t;

static const uint16_t step_ticks[ENOSE_CYCLE_STEPS] ENOSE_FLASH = {ENOSE_CYCLE_STEP_TICKS};
static const source_t sources[ENOSE_ROW_CODES] ENOSE_FLASH = {ENOSE_CYCLE_SOURCES};

static void begin_step(enose_cycle_t *cycle, uint8_t step)
{
    uint16_t ticks;

    enose_flash_copy(&ticks, &step_ticks[step], sizeof ticks);
    cycle->step = step;
    cycle->ticks_left = ticks;
}

void enose_cycle_init(enose_cycle_t *cycle)
{
    begin_step(cycle, 0);
    cycle->ticks_left += ENOSE_CYCLE_START_TICKS;
    cycle->began_late = false;
}

bool enose_cycle_is_on_time(enose_cycle_t *cycle, uint32_t late_us)
{
    const bool began_late = cycle->began_late;

    cycle->began_late = late_us > ENOSE_CYCLE_SLACK_TICKS * ENOSE_TICK_US;
    return !began_late && !cycle->began_late;
}

bool enose_cycle_end_step(enose_cycle_t *cycle, bool was_read)
{
    const bool is_last = cycle->step == ENOSE_CYCLE_STEPS - 1;

    cycle->is_whole = was_read && (cycle->step == 0 || cycle->is_whole);
    for (uint8_t place = 0; was_read && place < ENOSE_ROW_CODES; place++) {
        source_t source;

        enose_flash_copy(&source, &sources[place], sizeof source);
        if (source.step == cycle->step) {
            cycle->row[place] = cycle->scan[source.sensor];
        }
    }
    begin_step(cycle, is_last ? 0 : (uint8_t)(cycle->step + 1));
    return is_last;
}
