/* From the sliding window's columns to a label, the alarm, and an answer for gas that came with no onset. */
#ifndef ENOSE_READINGS_H
#define ENOSE_READINGS_H

#include "enose_alarm_levels.h"
#include "enose_clean_air.h"
#include "enose_refusal.h"
#include "enose_standing.h"
#include "enose_unit.h"
#include "enose_weather.h"

/* A label, where it is no class. */
enum { ENOSE_LABEL_UNKNOWN = -1, ENOSE_LABEL_AIR = -2, ENOSE_LABEL_NONE = -3 };

#if ENOSE_WITH_SLIDING

typedef struct {
    int32_t excess; /* how far the air is from clean, in 4096ths of an octave, summed over the channels */
    int8_t label;   /* a class or one of ENOSE_LABEL_; NONE while warming or at fault */
    bool has_best;
    bool stale; /* the unit is, or the air has been unlike clean air since power-on: if it is clean, zero the unit */
    enose_answer_t naming; /* its counts and amounts are the reading's; the rest counts only if `has_best` */
} enose_reading_t;

/* What outlasts a reset of the pipeline. */
typedef struct {
    bool gas, zeroing;
    uint8_t doubts; /* readings in a row that disagree with `gas` */
    int8_t label;   /* of the last reading that had one, */
    uint8_t run;    /* and of how many in a row */
    int8_t told;    /* what an answer has said of the gas that is there now */
#if ENOSE_WITH_ALARM_LEVELS
    enose_level_alarm_t over;
#endif
    enose_refusal_t refusal;
    enose_standing_t standing;
    enose_clean_air_t air;
#if ENOSE_WITH_WEATHER
    enose_weather_t weather;
#endif
} enose_readings_t;

/* There is gas, and if the board gives levels, enough of it. */
static inline bool enose_readings_alarm(const enose_readings_t *readings)
{
#if ENOSE_WITH_ALARM_LEVELS
    return readings->over.on;
#else
    return readings->gas;
#endif
}

/* The same as a unit stores it. */
static inline uint8_t enose_readings_alarm_bits(const enose_readings_t *readings)
{
    const bool over = ENOSE_WITH_ALARM_LEVELS && enose_readings_alarm(readings);

    return (uint8_t)((readings->gas ? ENOSE_UNIT_GAS : 0) | (over ? ENOSE_UNIT_OVER : 0));
}

/* As at power-on, from a unit's state; NULL for a new unit. */
ENOSE_API void enose_readings_restore(enose_readings_t *readings, const enose_unit_t *unit);

/* Copies the clean air and the alarm to `unit`. */
ENOSE_API void enose_readings_keep(const enose_readings_t *readings, enose_unit_t *unit);

/* Whether the clean air has moved from what `unit` has by enough to be worth storing. */
ENOSE_API bool enose_readings_have_drifted(const enose_readings_t *readings, const enose_unit_t *unit);

/* Brings the clean air up to date, and completes the glance. Returns how its levels are moving. */
ENOSE_API enose_motion_t enose_readings_observe(enose_readings_t *readings, const enose_sliding_t *sliding,
                                                enose_glance_t *glance);

/* Whether the heads are to be asked about it. */
static inline bool enose_readings_are_asked(const enose_readings_t *readings)
{
    return readings->air.gas || !enose_sliding_settings()->gated;
}

/* Asks them, once they have its columns. The reading has its excess, and its naming says whether it is stale. */
ENOSE_API void enose_readings_name(enose_readings_t *readings, const enose_motion_t *motion, enose_heads_t *heads,
                                   const enose_unit_t *unit, enose_reading_t *reading);

/* Gives the reading its label. True if answers have yet to tell of it, which they cannot while `measuring`. */
ENOSE_API bool enose_readings_decide(enose_readings_t *readings, bool asked, bool measuring, enose_reading_t *reading);

/* At an onset, with the reading before it. A model of continuous air has answers that are less sure than its readings. */
static inline void enose_readings_begin(enose_readings_t *readings, const enose_reading_t *last)
{
    enose_refusal_begin(&readings->refusal, enose_sliding_settings()->steady_share && last->label == ENOSE_LABEL_AIR);
}

/* For each answer that came from an onset, and each lesson. */
static inline void enose_readings_told(enose_readings_t *readings, int8_t label)
{
    readings->told = label;
    readings->run = 0;
}

#endif

#endif
