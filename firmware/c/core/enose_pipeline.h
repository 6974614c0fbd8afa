/* From one row of ADC codes at a time to answers and readings. No heap, no floating point, and no call blocks. */
#ifndef ENOSE_PIPELINE_H
#define ENOSE_PIPELINE_H

#include <stdbool.h>

#include "enose_exposure.h"
#include "enose_heads.h"
#include "enose_latch.h"
#include "enose_readings.h"
#include "enose_teaching.h"
#include "enose_window.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Whether anything but lessons changes what a unit stores. */
#define ENOSE_WITH_KEEPING (ENOSE_WITH_SLIDING || ENOSE_WITH_SPACE)

/* With no traces, the scores take the place of the first sums. */
#define ENOSE_SUMS_OR_SCORES(sums) (ENOSE_TRACES || (sums) > ENOSE_SCORES ? (sums) : ENOSE_SCORES)

/* The small members come first, since in one instruction a pointer reaches 63 bytes on an AVR and 31 on a Cortex-M0. */
typedef struct enose_pipeline {
    /* For the caller to read. */
    uint8_t state;           /* one of ENOSE_STATE_ */
    uint8_t fault;           /* one of ENOSE_FAULT_ */
    uint8_t fault_channel;   /* position in a row of codes */
    bool teachable;          /* there is an answer or, with no onsets, a reading, and it has not been taught */
    bool has_reading;        /* the last step made a new `reading` */
    bool has_answer;         /* for a caller that notes whether `answer` is valid. A reset clears it. */
    enose_verdict_t verdict; /* private: what a lesson would be about */

    /* From here to the readings or the latch, it outlasts a reset, as `unit` does. */
    bool alarm;        /* there is gas, and if the board gives levels, enough of it. It holds through a fault. */
    int8_t named;      /* which class, or ENOSE_LABEL_UNKNOWN */
    bool unit_changed; /* a lesson has closed, so `unit` is to be stored. The caller clears this, and may set it. */
#if ENOSE_WITH_SPACE
    enose_staleness_t staleness; /* private */
    uint8_t since_sign;          /* private: readings since the last that was a sign of whether the unit is stale */
#endif
#if ENOSE_WITH_SLIDING
    enose_readings_t readings; /* private */
#elif ENOSE_WITH_LATCH
    enose_latch_t latch; /* private */
#endif

#if ENOSE_TRACES
    int32_t row; /* of the last step, from 0, modulo 2^30; -1 before the first */
#endif
    enose_answer_t answer; /* valid from ENOSE_EVENT_ANSWER until the next onset */
#if ENOSE_WITH_SLIDING
    enose_reading_t reading;
#endif

    /* Private. It points into itself, so it cannot be copied. */
    enose_heads_t heads[ENOSE_WINDOWS]; /* those of the readings are the last */
#if ENOSE_WITH_SPACE
    enose_teaching_t teaching;
#endif
#if ENOSE_WITH_BINDING
    enose_health_t health;
    uint16_t clearing; /* healthy rows that the fault still needs */
#endif
#if ENOSE_WITH_EXPOSURE
    enose_exposure_t exposure;
#endif
#if ENOSE_WITH_EXPOSURE || ENOSE_WITH_ROW
    int16_t x[ENOSE_SLOTS];
    int32_t sums[ENOSE_SUMS_OR_SCORES(ENOSE_SUMS)];
#endif
#if ENOSE_WITH_SLIDING
    enose_sliding_t sliding;
    int16_t reading_x[ENOSE_READING_SLOTS];
    union { /* each is needed for only part of a step, and would deepen an Uno's stack */
        enose_frame_t frame;
        int32_t reading_sums[ENOSE_SUMS_OR_SCORES(ENOSE_READING_SUMS)]; /* no fewer than ENOSE_DAYS */
    } scratch;
#endif

    enose_unit_t unit; /* the caller stores and restores it */
} enose_pipeline_t;

#ifndef ENOSE_UPDATABLE
#define ENOSE_ERR_DAMAGED (-1)

/* `image` is enose_model. Returns 0, or ENOSE_ERR_DAMAGED, after which nothing else may be called. The unit is a new
 * one. */
ENOSE_API int enose_pipeline_init(enose_pipeline_t *pipeline, const uint8_t *image);
#endif

/* As at power-on, with the clean air, the alarm and the doubt of `unit`: &pipeline->unit once that has been
 * restored from storage, or NULL for a new unit's. What has been taught stays. */
ENOSE_API void enose_pipeline_start(enose_pipeline_t *pipeline, const enose_unit_t *unit);

/* Call it whenever rows have been lost. It closes a lesson, and keeps `unit`, the clean air, alarm and doubt. */
ENOSE_API void enose_pipeline_reset(enose_pipeline_t *pipeline);

#if ENOSE_WITH_SLIDING
/* Takes the next two seconds as clean air, unless a fault comes first. False for a model that knows none. */
ENOSE_API bool enose_pipeline_zero(enose_pipeline_t *pipeline);

/* For a reading that falls due while there are no rows: it has no label, and a zeroing is given up. */
ENOSE_API void enose_pipeline_miss_reading(enose_pipeline_t *pipeline);
#endif

#if ENOSE_WITH_KEEPING
/* What enose_pipeline_keep() would change in `unit`: nothing much, the air or the doubt, or something urgent. */
typedef enum { ENOSE_UNKEPT_NOTHING, ENOSE_UNKEPT_DRIFT, ENOSE_UNKEPT_CHANGE } enose_unkept_t;
ENOSE_API enose_unkept_t enose_pipeline_unkept(const enose_pipeline_t *pipeline);

/* Copies the clean air, the alarm and the doubt to `unit`, for the caller to store. */
ENOSE_API void enose_pipeline_keep(enose_pipeline_t *pipeline);
#endif

/* Makes the next row an onset. Ignored if that row finds the pipeline warming, at fault or inside a window. */
ENOSE_API void enose_pipeline_trigger(enose_pipeline_t *pipeline);

/* Call once a sample period, with ENOSE_INPUTS codes in the board's order. A table's model answers each row. */
ENOSE_API enose_event_t enose_pipeline_step(enose_pipeline_t *pipeline, const int16_t *codes);

/* Says that the last answer was really class `label`. False, and nothing changes, unless it is `teachable`.
 * `exponent` is enose_exponent() of how many steps of that gas there were, or 0 if that is not known. */
ENOSE_API bool enose_pipeline_teach_amount(enose_pipeline_t *pipeline, uint8_t label, int16_t exponent);

static inline bool enose_pipeline_teach(enose_pipeline_t *pipeline, uint8_t label)
{
    return enose_pipeline_teach_amount(pipeline, label, 0);
}

/* Takes the last lesson back. False if there is none to, as always in a model that keeps no examples. */
ENOSE_API bool enose_pipeline_unteach(enose_pipeline_t *pipeline);

/* Clears all that has been taught, and any doubt. */
ENOSE_API void enose_pipeline_forget(enose_pipeline_t *pipeline);

/* Whether the model gives amounts of the gas that this class is named after. */
ENOSE_API bool enose_pipeline_measures(uint8_t label);

/* Whether the model needs temperature and humidity, by enose_weather_give(), and has had none of late. */
static inline bool enose_pipeline_lacks_weather(const enose_pipeline_t *pipeline)
{
#if ENOSE_WITH_WEATHER
    return pipeline->readings.weather.missing;
#else
    (void)pipeline;
    return false;
#endif
}

/* `fault` or, failing that, any of the weather. */
static inline uint8_t enose_pipeline_fault(const enose_pipeline_t *pipeline)
{
    return !pipeline->fault && enose_pipeline_lacks_weather(pipeline) ? (uint8_t)ENOSE_FAULT_WEATHER : pipeline->fault;
}

/* Whether the unit cannot be believed until it is taught. */
static inline bool enose_pipeline_is_stale(const enose_pipeline_t *pipeline)
{
#if ENOSE_WITH_SPACE
    return pipeline->staleness.lessons_owed;
#else
    (void)pipeline;
    return false;
#endif
}

#ifdef __cplusplus
}
#endif

#endif
