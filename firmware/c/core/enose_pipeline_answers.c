/* A pipeline's answers to exposures, or to the rows of a table. */
#include "enose_pipeline.h"
#include "enose_pipeline_parts.h"
#include "enose_row.h"

ENOSE_APART void enose_pipeline_date_answer(enose_pipeline_t *pipeline, bool slow)
{
#if ENOSE_TRACES
    pipeline->answer.onset = pipeline->row;
#endif
    pipeline->answer.slow = slow;
}

void enose_pipeline_trigger(enose_pipeline_t *pipeline)
{
#if ENOSE_WITH_EXPOSURE
    pipeline->exposure.triggered = 1;
#else
    (void)pipeline;
#endif
}

#if ENOSE_WITH_EXPOSURE || ENOSE_WITH_ROW
static void note_onset(enose_pipeline_t *pipeline)
{
#if ENOSE_WITH_SPACE
    enose_pipeline_begin_gas(pipeline, false);
    pipeline->teaching.first_of_gas = false;
#endif
#if ENOSE_WITH_SLIDING
    enose_readings_begin(&pipeline->readings, &pipeline->reading);
#endif
    enose_pipeline_date_answer(pipeline, false);
    pipeline->teachable = false;
}

static enose_event_t finish_stage(enose_pipeline_t *pipeline)
{
    enose_answer_t *answer = &pipeline->answer;

    if (!enose_heads_finish_stage(pipeline->heads, &pipeline->unit, false, answer)) {
        return ENOSE_EVENT_NONE;
    }
#if ENOSE_WITH_WEATHER
    if (pipeline->readings.weather.explains && !answer->known) {
        enose_exposure_answered(&pipeline->exposure); /* it was the gas sensors that felt a quick change of weather */
        return ENOSE_EVENT_NONE;
    }
#endif
#if ENOSE_WITH_SPACE
    enose_staleness_answered(&pipeline->staleness, answer->known);
#endif
    answer->stale = enose_pipeline_is_stale(pipeline);
    enose_heads_measure(pipeline->heads, &pipeline->unit, 0, answer);
    enose_teaching_apply(&pipeline->unit, answer);
    enose_pipeline_make_teachable(pipeline, answer);
    return ENOSE_EVENT_ANSWER;
}
#endif

#if ENOSE_WITH_EXPOSURE
static void note_answer(enose_pipeline_t *pipeline)
{
    const int8_t label = (int8_t)(pipeline->answer.known ? pipeline->answer.best : ENOSE_LABEL_UNKNOWN);

    enose_exposure_answered(&pipeline->exposure);
#if ENOSE_WITH_SLIDING
    enose_readings_told(&pipeline->readings, label);
    if (pipeline->heads->scorer.strange) {
        enose_refusal_found_strange(&pipeline->readings.refusal, pipeline->answer.best, pipeline->reading.excess);
    }
#else
#if ENOSE_WITH_ALARM_LEVELS
    const enose_answer_t *answer = &pipeline->answer;
    if (answer->known && !answer->stale && !enose_alarm_levels_is_over(answer, false)) {
        return;
    }
#endif
    if (!pipeline->alarm) {
        enose_latch_set(&pipeline->latch, &pipeline->exposure);
    }
    pipeline->alarm = true;
    pipeline->named = label;
#endif
}

static enose_event_t finish_exposure_stage(enose_pipeline_t *pipeline)
{
#if ENOSE_WITH_SLIDING
    const bool was_recognised = pipeline->heads->scorer.recognised;
    const enose_event_t event = finish_stage(pipeline);

    if (pipeline->heads->scorer.recognised != was_recognised) {
        enose_clean_air_vouch(&pipeline->readings.air);
    }
    return event;
#else
    return finish_stage(pipeline);
#endif
}

enose_event_t enose_pipeline_follow_exposure(enose_pipeline_t *pipeline, enose_progress_t progress)
{
    if (progress == ENOSE_WINDOW_OPENED) {
        note_onset(pipeline);
        enose_exposure_open(&pipeline->exposure, pipeline->heads);
        return ENOSE_EVENT_ONSET;
    }
#if ENOSE_WITH_SPACE
    if (enose_exposure_is_whole(&pipeline->exposure)) {
        enose_teaching_see(&pipeline->teaching, pipeline->heads, 0);
    }
#endif
    if (progress == ENOSE_WINDOW_STAGE && finish_exposure_stage(pipeline) == ENOSE_EVENT_ANSWER) {
        note_answer(pipeline);
        return ENOSE_EVENT_ANSWER;
    }
#if ENOSE_WITH_LATCH
    if (pipeline->alarm && !enose_latch_holds(&pipeline->latch, &pipeline->exposure)) {
        pipeline->alarm = false;
        pipeline->named = ENOSE_LABEL_UNKNOWN;
    }
#endif
    return ENOSE_EVENT_NONE;
}
#endif

#if ENOSE_WITH_ROW
enose_event_t enose_pipeline_step_row(enose_pipeline_t *pipeline, const int16_t *columns)
{
    note_onset(pipeline);
    enose_row_step(columns, pipeline->heads);
#if ENOSE_WITH_SPACE
    enose_teaching_see(&pipeline->teaching, pipeline->heads, 0);
#endif
    return finish_stage(pipeline);
}
#endif
