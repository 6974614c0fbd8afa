/* Runs the steps in order: health, signal, the model's windows, and their heads. */
#include "enose_pipeline.h"

#include "enose_integer.h"
#include "enose_pipeline_parts.h"

#ifndef ENOSE_UPDATABLE
int enose_pipeline_init(enose_pipeline_t *pipeline, const uint8_t *image)
{
    enose_clear(pipeline, sizeof *pipeline);
    if (!enose_image_is_whole(image)) {
        return ENOSE_ERR_DAMAGED;
    }
    enose_pipeline_start(pipeline, NULL);
    return 0;
}
#endif

void enose_pipeline_start(enose_pipeline_t *pipeline, const enose_unit_t *unit)
{
    enose_pipeline_reset(pipeline);
    pipeline->named = ENOSE_LABEL_UNKNOWN;
#if ENOSE_WITH_SLIDING
    enose_readings_restore(&pipeline->readings, unit);
    pipeline->alarm = enose_readings_alarm(&pipeline->readings);
#else
    (void)unit;
    pipeline->alarm = false;
#endif
#if ENOSE_WITH_SPACE
    pipeline->staleness = unit ? unit->staleness : (enose_staleness_t){0, 0};
    pipeline->since_sign = 0;
#endif
}

void enose_pipeline_reset(enose_pipeline_t *pipeline)
{
    const size_t first = offsetof(enose_pipeline_t, answer);

#if ENOSE_WITH_SPACE
    enose_pipeline_close_lesson(pipeline);
#endif
    enose_clear(pipeline, offsetof(enose_pipeline_t, alarm));
    enose_clear((uint8_t *)pipeline + first, offsetof(enose_pipeline_t, unit) - first);
#if ENOSE_TRACES
    pipeline->row = -1;
#endif
#if ENOSE_WITH_EXPOSURE
    enose_exposure_interrupt(&pipeline->exposure);
#endif
#if ENOSE_WITH_EXPOSURE || ENOSE_WITH_ROW
    enose_heads_open(pipeline->heads, 0, pipeline->sums, pipeline->x);
#endif
#if ENOSE_WITH_SLIDING
    enose_sliding_start(&pipeline->sliding);
    enose_heads_open(&pipeline->heads[ENOSE_LAST_WINDOW], ENOSE_LAST_WINDOW, pipeline->scratch.reading_sums,
                     pipeline->reading_x);
    pipeline->reading.label = ENOSE_LABEL_NONE;
#endif
}

#if ENOSE_WITH_BINDING
static enose_event_t fail(enose_pipeline_t *pipeline, uint8_t fault)
{
    const uint8_t input = enose_binding_input(enose_binding_wire(pipeline->health.channel));
    const bool is_new = fault != pipeline->fault || input != pipeline->fault_channel;

    pipeline->fault = fault;
    pipeline->fault_channel = input;
#if ENOSE_WITH_EXPOSURE
    pipeline->clearing = enose_exposure_settings()->settle_rows;
    enose_exposure_interrupt(&pipeline->exposure);
#else
    pipeline->clearing = enose_sliding_settings()->healthy_rows;
#endif
    return is_new ? ENOSE_EVENT_FAULT : ENOSE_EVENT_NONE;
}

static uint8_t window_state(const enose_pipeline_t *pipeline)
{
#if ENOSE_WITH_EXPOSURE
    return pipeline->exposure.state;
#else
    return pipeline->sliding.warming ? ENOSE_STATE_WARMING : ENOSE_STATE_READY;
#endif
}

static ENOSE_APART enose_event_t step_windows(enose_pipeline_t *pipeline, const int16_t *codes)
{
    const uint8_t fault = enose_health_check(&pipeline->health, codes);
    enose_event_t event = ENOSE_EVENT_NONE;
#if ENOSE_WITH_SLIDING
    enose_frame_t *const frame = &pipeline->scratch.frame;
#else
    enose_frame_t frame[1];
#endif

    if (fault != ENOSE_FAULT_NONE) {
        event = fail(pipeline, fault);
    } else {
        if (pipeline->clearing && --pipeline->clearing == 0) {
            pipeline->fault = ENOSE_FAULT_NONE;
        }
        enose_signal_convert(frame, codes);
#if ENOSE_WITH_EXPOSURE
        const enose_progress_t progress =
            enose_exposure_step(&pipeline->exposure, frame, &pipeline->health, pipeline->heads);
        event = progress == ENOSE_WINDOW_STUCK ? fail(pipeline, ENOSE_FAULT_STUCK)
                                               : enose_pipeline_follow_exposure(pipeline, progress);
#endif
    }
#if ENOSE_WITH_SLIDING
    if (fault == ENOSE_FAULT_NONE) {
        enose_sliding_add(&pipeline->sliding, frame);
    }
    pipeline->has_reading = enose_sliding_step(&pipeline->sliding);
    if (pipeline->has_reading && enose_pipeline_take_reading(pipeline)) {
        event = ENOSE_EVENT_ANSWER;
    }
    const bool gas = pipeline->readings.gas;
#else
    const bool gas = pipeline->alarm;
#endif
#if ENOSE_WITH_SPACE
    enose_pipeline_close_lesson_if_settled(pipeline);
#endif
    pipeline->state = pipeline->fault != ENOSE_FAULT_NONE ? ENOSE_STATE_FAULT : window_state(pipeline);
    if (pipeline->state == ENOSE_STATE_READY && gas) {
        pipeline->state = ENOSE_STATE_RECOVERING;
    }
    return event;
}
#endif

enose_event_t enose_pipeline_step(enose_pipeline_t *pipeline, const int16_t *codes)
{
#if ENOSE_TRACES
    pipeline->row = (pipeline->row + 1) & ENOSE_LARGEST;
#endif
#if ENOSE_WITH_BINDING
    return step_windows(pipeline, codes);
#else
    return enose_pipeline_step_row(pipeline, codes);
#endif
}
