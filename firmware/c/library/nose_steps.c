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
        nose->answered = false;
        return NOSE_ONSET;
    }
    if (event == ENOSE_EVENT_ANSWER) {
        nose->answered = true;
        return NOSE_ANSWER;
    }
    return event == ENOSE_EVENT_FAULT ? NOSE_FAULT : 0;
}

static unsigned note_reading(nose_t *nose)
{
#if ENOSE_WITH_SLIDING
    if (nose->pipeline.has_reading) {
        if (nose->zeroing && nose->pipeline.reading.label != ENOSE_LABEL_NONE) {
            nose->zeroing = false;
            nose->changed = true;
        }
        return NOSE_READING;
    }
#endif
    (void)nose;
    return 0;
}

unsigned nose_step(nose_t *nose, const nose_value_t row[NOSE_INPUTS])
{
    const bool lacked_weather = enose_pipeline_lacks_weather(&nose->pipeline);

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
    return note_event(nose, event) | note_reading(nose) | (lost_weather ? (unsigned)NOSE_FAULT : 0);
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
    nose->answered = nose->zeroing = false;
}

nose_error_t nose_zero(nose_t *nose)
{
    nose_select(nose);
#if ENOSE_WITH_SLIDING
    nose->zeroing = enose_pipeline_zero(&nose->pipeline);
#endif
    return nose->zeroing ? NOSE_OK : NOSE_ERR_NO_AIR;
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
    nose->changed = true;
    return NOSE_OK;
}

nose_error_t nose_unteach(nose_t *nose)
{
    nose_select(nose);
    if (!enose_pipeline_unteach(&nose->pipeline)) {
        return NOSE_ERR_NO_LESSON;
    }
    nose->changed = true;
    return NOSE_OK;
}

void nose_forget(nose_t *nose)
{
    nose_select(nose);
    enose_pipeline_forget(&nose->pipeline);
    nose->changed = true;
}
