#include "enose_keeper.h"

#include "enose_flash.h"

#if ENOSE_WITH_KEEPING

#define HOUR_S 3600
#define IN_HAND 6

/* The last save in hand is for raising the alarm. So once they have run out, a power cut errs towards an alarm. */
static int8_t saves_to_spare(const enose_keeper_t *keeper, enose_unkept_t unkept, bool alarm)
{
    if (unkept != ENOSE_UNKEPT_CHANGE) {
        return unkept == ENOSE_UNKEPT_DRIFT ? keeper->earned : 0;
    }
    return (int8_t)(keeper->earned + (alarm ? IN_HAND : IN_HAND - 1));
}

void enose_keeper_second(enose_keeper_t *keeper, enose_pipeline_t *pipeline, enose_store_t *store, bool busy)
{
    if (keeper->earned < 1 && ++keeper->seconds == HOUR_S) {
        keeper->seconds = 0;
        keeper->earned++;
    }
#if ENOSE_WITH_SLIDING
    if (pipeline->readings.zeroing) {
        return;
    }
#endif
    if (busy || keeper->saving) {
        return;
    }
#if ENOSE_WITH_SPACE
    /* The puffs that made the unit stale may have spent every save in hand. */
    if (enose_pipeline_is_stale(pipeline) && !pipeline->unit.staleness.lessons_owed) {
        keeper->asked = true;
    }
#endif
    if (keeper->asked) {
        enose_keeper_save(keeper, pipeline, store);
    } else if (saves_to_spare(keeper, enose_pipeline_unkept(pipeline), pipeline->alarm) > 0) {
        keeper->earned--;
        enose_keeper_save(keeper, pipeline, store);
    }
}

static void begin(enose_keeper_t *keeper, enose_store_t *store)
{
    enose_store_begin(store);
    keeper->saving = true;
}

ENOSE_APART void enose_keeper_save(enose_keeper_t *keeper, enose_pipeline_t *pipeline, enose_store_t *store)
{
    enose_pipeline_keep(pipeline);
    keeper->asked = false;
    begin(keeper, store);
}

enose_store_status_t enose_keeper_poll(enose_keeper_t *keeper, enose_pipeline_t *pipeline, enose_store_t *store,
                                       bool measuring)
{
#if ENOSE_WITH_SPACE
    if (pipeline->unit_changed) { /* a save that went on would mix the unit as it was with the unit as it is */
        pipeline->unit_changed = false;
        keeper->saving = false;
        keeper->lesson = true;
    }
    if (keeper->lesson && !keeper->saving && !measuring) {
        begin(keeper, store);
    }
#else
    (void)pipeline, (void)measuring;
#endif
    if (!keeper->saving) {
        return ENOSE_STORE_IDLE;
    }
    const enose_store_status_t status = enose_store_continue(store);
    if (status != ENOSE_STORE_SAVING) {
        keeper->saving = false;
        keeper->lesson = false;
    }
    return status;
}

#endif
