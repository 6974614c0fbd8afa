/* A pipeline's readings, and the alarm and the slow answers that come of them. */
#include "enose_pipeline.h"
#include "enose_pipeline_parts.h"

#if ENOSE_WITH_SLIDING

/* With no onsets answers are rare, so one reading in this many is a sign of whether the unit is stale. */
#define READINGS_A_SIGN 30

bool enose_pipeline_zero(enose_pipeline_t *pipeline)
{
    const enose_sliding_settings_t *settings = enose_sliding_settings();

    if (!settings->gated && settings->air_class == UINT8_MAX) {
        return false;
    }
    enose_sliding_start(&pipeline->sliding);
    pipeline->readings.zeroing = true;
    return true;
}

static ENOSE_APART void clear_reading(enose_pipeline_t *pipeline)
{
    enose_reading_t *reading = &pipeline->reading;

    enose_clear(reading, sizeof *reading);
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
        enose_alarm_levels_read(&readings->over, &reading->naming,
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

    if (!enose_sliding_settings()->gated) { /* a lesson is then about the latest reading */
        enose_pipeline_make_teachable(pipeline, &reading->naming);
        enose_teaching_see(&pipeline->teaching, pipeline->heads, 0);
        if (++pipeline->since_sign == READINGS_A_SIGN) {
            pipeline->since_sign = 0;
            enose_staleness_answered(&pipeline->staleness, reading->naming.known);
        }
        return;
    }
    if (is_news) {
        /* A name makes up for the `unknown` that a slow leak begins as, but not for an onset's. */
        if (told == ENOSE_LABEL_NONE || pipeline->teaching.first_of_gas) {
            enose_staleness_answered(&pipeline->staleness, reading->naming.known);
        }
        enose_pipeline_begin_gas(pipeline, told == ENOSE_LABEL_UNKNOWN);
        pipeline->teaching.first_of_gas = told == ENOSE_LABEL_NONE;
    }
    enose_teaching_read(&pipeline->teaching, pipeline->heads, asked && pipeline->readings.gas, reading->excess);
}
#endif

/* False if the reading has no levels. This is apart from the naming, so that an Uno's stack never holds both. */
static ENOSE_APART ENOSE_THUMB_APART bool glance_at_air(enose_pipeline_t *pipeline, enose_motion_t *motion)
{
    const bool at_fault = pipeline->fault != ENOSE_FAULT_NONE;
    enose_glance_t glance;

    if (at_fault) {
        enose_pipeline_miss_reading(pipeline);
    } else {
        clear_reading(pipeline);
    }
#if ENOSE_WITH_WEATHER
    enose_weather_age(&pipeline->readings.weather);
#endif
    if (!enose_sliding_glance(&pipeline->sliding, at_fault, &glance)) {
        return false;
    }
#if ENOSE_WITH_WEATHER
    enose_weather_correct(&pipeline->readings.weather, &pipeline->readings.air, &glance);
    enose_sliding_average(&pipeline->sliding, &glance);
#endif
    glance.deviations = pipeline->scratch.reading_sums; /* the heads have not begun */
    *motion = enose_readings_observe(&pipeline->readings, &pipeline->sliding, &glance);
    pipeline->reading.excess = glance.excess;
    if (enose_readings_are_asked(&pipeline->readings)) {
        enose_sliding_give(&pipeline->sliding, &glance, &pipeline->heads[ENOSE_LAST_WINDOW]);
    }
    return true;
}

static bool is_measuring(const enose_pipeline_t *pipeline)
{
#if ENOSE_WITH_EXPOSURE
    return pipeline->exposure.state == ENOSE_STATE_MEASURING;
#else
    (void)pipeline;
    return false;
#endif
}

bool enose_pipeline_take_reading(enose_pipeline_t *pipeline)
{
    enose_readings_t *readings = &pipeline->readings;
    enose_reading_t *reading = &pipeline->reading;
    enose_motion_t motion;

    if (!glance_at_air(pipeline, &motion)) {
        return false;
    }
    const bool asked = enose_readings_are_asked(readings);
    const bool since_power_on = readings->air.gas && readings->air.standing != ENOSE_AIR_CONFIRMED;
    /* Gas that a unit measures from the training data's clean air may only be its own sensors' difference. */
    if (since_power_on && !readings->air.own) {
        reading->stale = true;
    }
    reading->naming.stale = reading->stale;
    if (asked) {
        enose_readings_name(readings, &motion, &pipeline->heads[ENOSE_LAST_WINDOW], &pipeline->unit, reading);
    }
#if ENOSE_WITH_SPACE
    const int8_t told = readings->told;
#endif
    const bool is_news = enose_readings_decide(readings, asked, is_measuring(pipeline), reading);
    if (since_power_on && reading->label == ENOSE_LABEL_UNKNOWN && motion.steady) {
        reading->stale = true;
    }
    set_alarm(pipeline, motion.steady);
    if (is_news) {
        enose_copy(&pipeline->answer, &reading->naming, sizeof pipeline->answer);
        enose_pipeline_date_answer(pipeline, true);
        enose_pipeline_make_teachable(pipeline, &pipeline->answer);
    }
#if ENOSE_WITH_SPACE
    keep_reading(pipeline, asked, is_news, told);
#endif
    return is_news;
}
#endif
