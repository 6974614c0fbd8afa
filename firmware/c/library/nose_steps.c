/* Sampling, zeroing and teaching. */
#include "nose_private.h"

/* An exponent of 0 would stand for no amount at all. */
#define LEAST_STEPS 2u

#if !NOSE_UPDATABLE
nose_error_t nose_init(nose_t *nose)
{
    enose_clear(nose, sizeof *nose);
    return enose_pipeline_init(&nose->pipeline, enose_model) ? NOSE_ERR_DAMAGED : NOSE_OK;
}
#endif

static unsigned note_event(nose_t *nose, enose_event_t event)
{
    if (event == ENOSE_EVENT_ONSET) {
        nose->pipeline.has_answer = false;
        return NOSE_ONSET;
    }
    if (event == ENOSE_EVENT_ANSWER) {
        nose->pipeline.has_answer = true;
        return NOSE_ANSWER;
    }
    return event == ENOSE_EVENT_FAULT ? NOSE_FAULT : 0;
}

static bool is_zeroing(const nose_t *nose)
{
#if ENOSE_WITH_SLIDING
    return nose->pipeline.readings.zeroing;
#else
    (void)nose;
    return false;
#endif
}

static unsigned note_reading(nose_t *nose, bool was_zeroing)
{
    if (was_zeroing && !is_zeroing(nose)) {
        nose->pipeline.unit_changed = true;
    }
    return nose->pipeline.has_reading ? NOSE_READING : 0;
}

unsigned nose_step(nose_t *nose, const nose_value_t row[NOSE_INPUTS])
{
    const bool lacked_weather = enose_pipeline_lacks_weather(&nose->pipeline), was_zeroing = is_zeroing(nose);

    nose_select(nose);
#if NOSE_SCALED
    if (!nose_scale(nose, row)) {
        return NOSE_BAD_ROW;
    }
    const enose_event_t event = enose_pipeline_step(&nose->pipeline, nose->codes);
#else
    const enose_event_t event = enose_pipeline_step(&nose->pipeline, row);
#endif
    const bool lost_weather = enose_pipeline_lacks_weather(&nose->pipeline) && !lacked_weather;
    return note_event(nose, event) | note_reading(nose, was_zeroing) | (lost_weather ? (unsigned)NOSE_FAULT : 0);
}

void nose_trigger(nose_t *nose)
{
    nose_select(nose);
    enose_pipeline_trigger(&nose->pipeline);
}

void nose_reset(nose_t *nose)
{
    nose_select(nose);
    enose_pipeline_reset(&nose->pipeline);
#if ENOSE_WITH_SLIDING
    enose_pipeline_miss_reading(&nose->pipeline);
#endif
}

nose_error_t nose_zero(nose_t *nose)
{
    nose_select(nose);
#if ENOSE_WITH_SLIDING
    if (enose_pipeline_zero(&nose->pipeline)) {
        return NOSE_OK;
    }
#endif
    return NOSE_ERR_NO_AIR;
}

nose_error_t nose_teach(nose_t *nose, int label, uint32_t steps)
{
    const uint32_t most = ENOSE_LARGEST;
    int16_t exponent = 0;

    nose_select(nose);
    if (label < 0 || label >= ENOSE_CLASSES) {
        return NOSE_ERR_NO_CLASS;
    }
    if (steps) {
        if (!enose_pipeline_measures((uint8_t)label)) {
            return NOSE_ERR_NO_AMOUNT;
        }
        exponent = enose_exponent(steps < LEAST_STEPS ? LEAST_STEPS : steps > most ? most : steps);
    }
    if (!enose_pipeline_teach_amount(&nose->pipeline, (uint8_t)label, exponent)) {
        return NOSE_ERR_NO_ANSWER;
    }
    nose->pipeline.unit_changed = true;
    return NOSE_OK;
}

nose_error_t nose_unteach(nose_t *nose)
{
    nose_select(nose);
    if (!enose_pipeline_unteach(&nose->pipeline)) {
        return NOSE_ERR_NO_LESSON;
    }
    nose->pipeline.unit_changed = true;
    return NOSE_OK;
}

void nose_forget(nose_t *nose)
{
    nose_select(nose);
    enose_pipeline_forget(&nose->pipeline);
    nose->pipeline.unit_changed = true;
}
