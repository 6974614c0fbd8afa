/* Runs the steps in order: health, signal, the model's windows, and their heads. */
#include "enose_pipeline.h"

#include <string.h>

#include "enose_integer.h"
#include "enose_row.h"

#define LAST_WINDOW (ENOSE_WINDOWS - 1)
/* With no onsets answers are rare, so one reading in this many is a sign of whether the unit is stale. */
#define READINGS_A_SIGN 30

#if ENOSE_WITH_SPACE
static ENOSE_APART void close_lesson(enose_pipeline_t *pipeline)
{
    if (enose_teaching_close(&pipeline->teaching, pipeline->heads, &pipeline->unit)) {
        pipeline->lesson_closed = true;
    }
}

static ENOSE_APART void close_lesson_if_settled(enose_pipeline_t *pipeline)
{
#if ENOSE_WITH_EXPOSURE
    if (enose_exposure_is_open(&pipeline->exposure)) {
        return;
    }
#endif
    if (!pipeline->teaching.restless) {
        close_lesson(pipeline);
    }
}

static ENOSE_APART void begin_gas(enose_pipeline_t *pipeline, bool same_gas)
{
    close_lesson(pipeline);
    enose_teaching_begin(&pipeline->teaching, same_gas);
}
#endif

static ENOSE_APART void make_teachable(enose_pipeline_t *pipeline, const enose_answer_t *answer)
{
    pipeline->verdict.best = answer->best;
    pipeline->verdict.known = answer->known;
    pipeline->verdict.category = answer->category;
    pipeline->teachable = true;
}

static ENOSE_ONE_COPY void date_answer(enose_pipeline_t *pipeline, bool slow)
{
    pipeline->answer.onset = pipeline->row;
    pipeline->answer.slow = slow;
}

int enose_pipeline_init(enose_pipeline_t *pipeline, const uint8_t *image)
{
    memset(pipeline, 0, sizeof *pipeline);
    const int error = enose_image_open(&pipeline->image, image);
    if (!error) {
        enose_pipeline_start(pipeline, NULL);
    }
    return error;
}

void enose_pipeline_start(enose_pipeline_t *pipeline, const enose_unit_t *unit)
{
    enose_pipeline_reset(pipeline);
    pipeline->named = ENOSE_LABEL_UNKNOWN;
#if ENOSE_WITH_SLIDING
    enose_readings_restore(&pipeline->readings, &pipeline->sliding, unit);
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
    const enose_image_t *image = &pipeline->image;
    const size_t first = offsetof(enose_pipeline_t, row);

#if ENOSE_WITH_SPACE
    close_lesson(pipeline);
#endif
    memset((uint8_t *)pipeline + first, 0, offsetof(enose_pipeline_t, unit) - first);
    pipeline->row = -1;
#if ENOSE_WITH_BINDING
    enose_binding_open(&pipeline->wiring, image);
#endif
#if ENOSE_WITH_EXPOSURE
    enose_exposure_open(&pipeline->exposure, image);
    enose_heads_open(pipeline->heads, image, ENOSE_TAG_EXPOSURE, pipeline->sums, pipeline->x);
#endif
#if ENOSE_WITH_ROW
    enose_heads_open(pipeline->heads, image, ENOSE_TAG_ROW, pipeline->sums, pipeline->x);
#endif
#if ENOSE_WITH_SLIDING
    enose_sliding_open(&pipeline->sliding, image);
    enose_heads_open(&pipeline->heads[LAST_WINDOW], image, ENOSE_TAG_SLIDING, pipeline->scratch.reading_sums,
                     pipeline->reading_x);
    pipeline->reading.label = ENOSE_LABEL_NONE;
#endif
}

void enose_pipeline_trigger(enose_pipeline_t *pipeline)
{
#if ENOSE_WITH_EXPOSURE
    pipeline->exposure.triggered = 1;
#else
    (void)pipeline;
#endif
}

bool enose_pipeline_teach_amount(enose_pipeline_t *pipeline, uint8_t label, int16_t exponent)
{
    if (!pipeline->teachable) {
        return false;
    }
    pipeline->teachable = false;
#if ENOSE_WITH_SPACE
    const bool wrong_again = enose_teaching_learn(&pipeline->teaching, pipeline->heads, &pipeline->unit,
                                                  &pipeline->verdict, label, exponent);
    enose_staleness_taught(&pipeline->staleness, pipeline->verdict.known, wrong_again);
#if ENOSE_WITH_SLIDING
    if (pipeline->readings.told != ENOSE_LABEL_NONE) {
        enose_readings_told(&pipeline->readings, (int8_t)label);
    }
#endif
    close_lesson_if_settled(pipeline);
#else
    (void)exponent;
    enose_teaching_count(&pipeline->unit, &pipeline->verdict, label);
#endif
    return true;
}

bool enose_pipeline_unteach(enose_pipeline_t *pipeline)
{
#if ENOSE_WITH_SPACE
    if (pipeline->unit.undo.stands) {
        if (enose_teaching_undo(&pipeline->teaching, &pipeline->unit)) {
            enose_staleness_untaught(&pipeline->staleness);
        }
        return true;
    }
#endif
    (void)pipeline;
    return false;
}

void enose_pipeline_forget(enose_pipeline_t *pipeline)
{
    memset(&pipeline->unit, 0, ENOSE_UNIT_LESSON_BYTES);
#if ENOSE_WITH_SPACE
    pipeline->staleness = pipeline->unit.staleness;
    pipeline->teaching.open = false;
#endif
}

bool enose_pipeline_measures(const enose_pipeline_t *pipeline, uint8_t label)
{
#if ENOSE_WITH_AMOUNTS
    for (uint8_t window = 0; window < ENOSE_WINDOWS; window++) {
        if (enose_amounts_own_exponent(&pipeline->heads[window].measuring, label) >= 0) {
            return true;
        }
    }
#endif
    (void)pipeline, (void)label;
    return false;
}

#if ENOSE_WITH_EXPOSURE || ENOSE_WITH_ROW
static enose_event_t note_onset(enose_pipeline_t *pipeline)
{
#if ENOSE_WITH_SPACE
    begin_gas(pipeline, false);
    pipeline->first_of_gas = false;
#endif
    date_answer(pipeline, false);
    pipeline->teachable = false;
    return ENOSE_EVENT_ONSET;
}

static enose_event_t finish_stage(enose_pipeline_t *pipeline)
{
    enose_answer_t *answer = &pipeline->answer;

    if (!enose_heads_finish_stage(pipeline->heads, &pipeline->unit, false, answer)) {
        return ENOSE_EVENT_NONE;
    }
#if ENOSE_WITH_SPACE
    enose_staleness_answered(&pipeline->staleness, answer->known);
#endif
    answer->stale = enose_pipeline_is_stale(pipeline);
    enose_heads_measure(pipeline->heads, &pipeline->unit, 0, answer);
    enose_teaching_apply(&pipeline->unit, answer);
    make_teachable(pipeline, answer);
    return ENOSE_EVENT_ANSWER;
}
#endif

#if ENOSE_WITH_BINDING
static enose_event_t fail(enose_pipeline_t *pipeline, uint8_t fault)
{
    const uint8_t input = enose_binding_input(enose_binding_wire(&pipeline->wiring, pipeline->health.channel));
    const bool is_new = fault != pipeline->fault || input != pipeline->fault_channel;

    pipeline->fault = fault;
    pipeline->fault_channel = input;
#if ENOSE_WITH_EXPOSURE
    pipeline->clearing = enose_exposure_settings(&pipeline->exposure)->settle_rows;
    enose_exposure_interrupt(&pipeline->exposure);
#else
    pipeline->clearing = enose_sliding_settings(&pipeline->sliding)->healthy_rows;
#endif
    return is_new ? ENOSE_EVENT_FAULT : ENOSE_EVENT_NONE;
}
#endif

#if ENOSE_WITH_EXPOSURE
static void note_answer(enose_pipeline_t *pipeline)
{
    const int8_t label = (int8_t)(pipeline->answer.known ? pipeline->answer.best : ENOSE_LABEL_UNKNOWN);

    enose_exposure_answered(&pipeline->exposure);
#if ENOSE_WITH_SLIDING
    enose_readings_told(&pipeline->readings, label);
#else
#if ENOSE_WITH_ALARM_LEVELS
    const enose_answer_t *answer = &pipeline->answer;
    if (answer->known && !answer->stale && !enose_alarm_levels_is_over(&pipeline->image, answer, false)) {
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
    const bool was_recognised = pipeline->heads->naming.recognised;
    const enose_event_t event = finish_stage(pipeline);

    if (pipeline->heads->naming.recognised && !was_recognised) {
        enose_clean_air_vouch(&pipeline->readings.air, &pipeline->sliding);
    }
    return event;
#else
    return finish_stage(pipeline);
#endif
}

static enose_event_t step_exposure(enose_pipeline_t *pipeline, const enose_frame_t *frame)
{
    const enose_progress_t progress =
        enose_exposure_step(&pipeline->exposure, frame, &pipeline->health, pipeline->heads);

    if (progress == ENOSE_WINDOW_STUCK) {
        return fail(pipeline, ENOSE_FAULT_STUCK);
    }
    if (progress == ENOSE_WINDOW_OPENED) {
        return note_onset(pipeline);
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

#if ENOSE_WITH_BINDING
static uint8_t window_state(const enose_pipeline_t *pipeline)
{
#if ENOSE_WITH_EXPOSURE
    return pipeline->exposure.state;
#else
    return pipeline->sliding.warming ? ENOSE_STATE_WARMING : ENOSE_STATE_READY;
#endif
}
#endif

#if ENOSE_WITH_SLIDING
bool enose_pipeline_zero(enose_pipeline_t *pipeline)
{
    const enose_sliding_settings_t *settings = enose_sliding_settings(&pipeline->sliding);

    if (!settings->gated && settings->air_class == UINT8_MAX) {
        return false;
    }
    enose_sliding_open(&pipeline->sliding, &pipeline->image);
    pipeline->readings.zeroing = true;
    return true;
}

static ENOSE_APART void clear_reading(enose_pipeline_t *pipeline)
{
    enose_reading_t *reading = &pipeline->reading;

    memset(reading, 0, sizeof *reading);
    reading->label = ENOSE_LABEL_NONE;
    reading->stale = enose_pipeline_is_stale(pipeline);
}

void enose_pipeline_miss_reading(enose_pipeline_t *pipeline)
{
    clear_reading(pipeline);
    pipeline->readings.zeroing = false; /* by the time that rows come again, the air may not be clean */
}

static void set_alarm(enose_pipeline_t *pipeline, bool steady)
{
    enose_readings_t *readings = &pipeline->readings;
    const enose_reading_t *reading = &pipeline->reading;

#if ENOSE_WITH_ALARM_LEVELS
    if (readings->gas) {
        enose_alarm_levels_read(&readings->over, &pipeline->image, &reading->naming,
                                reading->label != ENOSE_LABEL_UNKNOWN, reading->excess, steady);
    } else {
        readings->over = (enose_level_alarm_t){false, 0};
    }
#else
    (void)steady;
#endif
    pipeline->alarm = enose_readings_alarm(readings);
    pipeline->named = (int8_t)(pipeline->alarm ? reading->label : ENOSE_LABEL_UNKNOWN);
}

#if ENOSE_WITH_SPACE
/* `told` is what answers had said of the gas before this reading. */
static void keep_reading(enose_pipeline_t *pipeline, bool asked, bool is_news, int8_t told)
{
    const enose_reading_t *reading = &pipeline->reading;

    if (!enose_sliding_settings(&pipeline->sliding)->gated) { /* a lesson is then about the latest reading */
        make_teachable(pipeline, &reading->naming);
        enose_teaching_see(&pipeline->teaching, pipeline->heads, 0);
        if (++pipeline->since_sign == READINGS_A_SIGN) {
            pipeline->since_sign = 0;
            enose_staleness_answered(&pipeline->staleness, reading->naming.known);
        }
        return;
    }
    if (is_news) {
        /* A name makes up for the `unknown` that a slow leak begins as, but not for an onset's. */
        if (told == ENOSE_LABEL_NONE || pipeline->first_of_gas) {
            enose_staleness_answered(&pipeline->staleness, reading->naming.known);
        }
        begin_gas(pipeline, told == ENOSE_LABEL_UNKNOWN);
        pipeline->first_of_gas = told == ENOSE_LABEL_NONE;
    }
    enose_teaching_read(&pipeline->teaching, pipeline->heads, asked && pipeline->readings.gas, reading->excess);
}
#endif

/* False if the reading has no levels. This is apart from the naming, so that an Uno's stack never holds both. */
static ENOSE_APART bool glance_at_air(enose_pipeline_t *pipeline, enose_motion_t *motion)
{
    const bool at_fault = pipeline->fault != ENOSE_FAULT_NONE;
    enose_glance_t glance;

    if (at_fault) {
        enose_pipeline_miss_reading(pipeline);
    } else {
        clear_reading(pipeline);
    }
    if (!enose_sliding_glance(&pipeline->sliding, at_fault, &glance)) {
        return false;
    }
    glance.deviations = pipeline->scratch.reading_sums; /* the heads have not begun */
    *motion = enose_readings_observe(&pipeline->readings, &pipeline->sliding, &glance);
    pipeline->reading.excess = glance.excess;
    if (enose_readings_are_asked(&pipeline->readings, &pipeline->sliding)) {
        enose_sliding_give(&pipeline->sliding, &glance, &pipeline->heads[LAST_WINDOW]);
    }
    return true;
}

/* True if the reading is also an answer. */
static bool take_reading(enose_pipeline_t *pipeline)
{
    enose_readings_t *readings = &pipeline->readings;
    enose_reading_t *reading = &pipeline->reading;
    enose_motion_t motion;

    if (!glance_at_air(pipeline, &motion)) {
        return false;
    }
    const bool asked = enose_readings_are_asked(readings, &pipeline->sliding);
    const bool since_power_on = readings->air.gas && readings->air.standing != ENOSE_AIR_CONFIRMED;
    /* Gas that a unit measures from the training data's clean air may only be its own sensors' difference. */
    reading->naming.stale = reading->stale = reading->stale || (since_power_on && !readings->air.own);
    if (asked) {
        enose_readings_name(readings, motion, &pipeline->heads[LAST_WINDOW], &pipeline->unit, &reading->naming);
    }
#if ENOSE_WITH_SPACE
    const int8_t told = readings->told;
#endif
    const bool measuring = window_state(pipeline) == ENOSE_STATE_MEASURING;
    const bool is_news = enose_readings_decide(readings, &pipeline->sliding, asked, measuring, reading);
    if (since_power_on && reading->label == ENOSE_LABEL_UNKNOWN && motion.steady) {
        reading->stale = true;
    }
    set_alarm(pipeline, motion.steady);
    if (is_news) {
        pipeline->answer = reading->naming;
        date_answer(pipeline, true);
        make_teachable(pipeline, &pipeline->answer);
    }
#if ENOSE_WITH_SPACE
    keep_reading(pipeline, asked, is_news, told);
#endif
    return is_news;
}
#endif

#if ENOSE_WITH_KEEPING
ENOSE_APART enose_unkept_t enose_pipeline_unkept(const enose_pipeline_t *pipeline)
{
    const enose_unit_t *unit = &pipeline->unit;
    enose_unkept_t unkept = ENOSE_UNKEPT_NOTHING;

#if ENOSE_WITH_SPACE
    const enose_staleness_t *now = &pipeline->staleness, *kept = &unit->staleness;
    if (now->lessons_owed != kept->lessons_owed && !(now->lessons_owed && kept->lessons_owed)) {
        return ENOSE_UNKEPT_CHANGE; /* it has gone stale, or is so no longer */
    }
    if (now->doubt != kept->doubt || now->lessons_owed != kept->lessons_owed) {
        unkept = ENOSE_UNKEPT_DRIFT;
    }
#endif
#if ENOSE_WITH_SLIDING
    const enose_readings_t *readings = &pipeline->readings;
    if (enose_readings_alarm_bits(readings) != unit->alarm || readings->air.own != unit->own_air) {
        return ENOSE_UNKEPT_CHANGE;
    }
    if (enose_readings_have_drifted(readings, &pipeline->sliding, unit)) {
        return ENOSE_UNKEPT_DRIFT;
    }
#endif
    return unkept;
}

void enose_pipeline_keep(enose_pipeline_t *pipeline)
{
#if ENOSE_WITH_SLIDING
    enose_readings_keep(&pipeline->readings, &pipeline->sliding, &pipeline->unit);
#endif
#if ENOSE_WITH_SPACE
    pipeline->unit.staleness = pipeline->staleness;
#endif
}
#endif

#if ENOSE_WITH_BINDING
static enose_event_t step_windows(enose_pipeline_t *pipeline, const int16_t *codes)
{
    const uint8_t fault = enose_health_check(&pipeline->health, &pipeline->wiring, codes);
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
        enose_signal_convert(frame, &pipeline->wiring, codes);
#if ENOSE_WITH_EXPOSURE
        event = step_exposure(pipeline, frame);
#endif
    }
#if ENOSE_WITH_SLIDING
    pipeline->has_reading = enose_sliding_step(&pipeline->sliding, fault == ENOSE_FAULT_NONE ? frame : NULL);
    if (pipeline->has_reading && take_reading(pipeline)) {
        event = ENOSE_EVENT_ANSWER;
    }
    const bool gas = pipeline->readings.gas;
#else
    const bool gas = pipeline->alarm;
#endif
#if ENOSE_WITH_SPACE
    close_lesson_if_settled(pipeline);
#endif
    pipeline->state = pipeline->fault != ENOSE_FAULT_NONE ? ENOSE_STATE_FAULT : window_state(pipeline);
    if (pipeline->state == ENOSE_STATE_READY && gas) {
        pipeline->state = ENOSE_STATE_RECOVERING;
    }
    return event;
}
#else
static enose_event_t step_windows(enose_pipeline_t *pipeline, const int16_t *columns)
{
    note_onset(pipeline);
    enose_row_step(&pipeline->image, columns, pipeline->heads);
#if ENOSE_WITH_SPACE
    enose_teaching_see(&pipeline->teaching, pipeline->heads, 0);
#endif
    return finish_stage(pipeline);
}
#endif

enose_event_t enose_pipeline_step(enose_pipeline_t *pipeline, const int16_t *codes)
{
    pipeline->row = (pipeline->row + 1) & ENOSE_LARGEST;
    return step_windows(pipeline, codes);
}
