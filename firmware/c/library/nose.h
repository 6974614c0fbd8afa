/* Names gases from rows of sensor values. You sample and you store; nothing here touches hardware, allocates or
 * blocks. nose_config.h says what a row holds, and how often one is due.
 *
 * No call may interrupt another on the same nose_t. */
#ifndef NOSE_H
#define NOSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/enose_pipeline.h"
#include "nose_config.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One sensor array. All of it is private. It points into itself, so it cannot be copied or moved. */
typedef struct {
    enose_pipeline_t pipeline;
#if NOSE_SCALED
    int16_t codes[NOSE_INPUTS];
#endif
#if NOSE_UPDATABLE
    enose_loaded_t loaded;
    const uint8_t *scalings;
#endif
} nose_t;

typedef enum {
    NOSE_OK = 0,
    NOSE_ERR_DAMAGED = -1,      /* the bytes are cut short, changed, or of another kind altogether */
    NOSE_ERR_OTHER_MODEL = -2,  /* the state was saved under another model, or by a library with other limits */
    NOSE_ERR_NO_CLASS = -3,     /* the label is none of the model's classes */
    NOSE_ERR_NO_AMOUNT = -4,    /* the model gives no amounts of that gas */
    NOSE_ERR_NO_ANSWER = -5,    /* there is nothing to teach, or it has been taught already */
    NOSE_ERR_NO_LESSON = -6,    /* there is none to take back */
    NOSE_ERR_NO_AIR = -7,       /* the model gives no readings, or knows no clean air */
    NOSE_ERR_OTHER_INPUTS = -8, /* the update is for another board, other columns, another rate or other onsets */
    NOSE_ERR_OTHER_KIND = -9,   /* the update has other parts, or is from a release that packs them otherwise */
    NOSE_ERR_TOO_LARGE = -10,   /* the update needs more room than this library was built with */
    NOSE_ERR_WEATHER = -11      /* no air is like that, or it is not in degrees Celsius and per cent */
} nose_error_t;

/* Starts as a new unit. It fails only if the model in flash is damaged, and then nothing else may be called. */
nose_error_t nose_init(nose_t *nose);

/* ---- Sampling ---- */

/* What a step brought. There may be several at once. */
enum {
    NOSE_ONSET = 1,   /* gas has arrived, and an answer will follow */
    NOSE_ANSWER = 2,  /* see nose_answer() */
    NOSE_READING = 4, /* see nose_reading() */
    NOSE_FAULT = 8,   /* a new one: see nose_fault() */
    NOSE_BAD_ROW = 16 /* a value was not finite, so the row was left out */
};

/* Call it every NOSE_PERIOD_US, once the heaters are warm. A table's model answers every row. */
unsigned nose_step(nose_t *nose, const nose_value_t row[NOSE_INPUTS]);

#if NOSE_USES_WEATHER
/* The air's temperature and relative humidity: give them before the first row, and then about once a second. Refused
 * are under -40 degrees or 25 over the training's mean, as Fahrenheit would be, and up to 1 or over 100 per cent. */
nose_error_t nose_weather(nose_t *nose, double celsius, double percent);
#endif

/* Makes the next row an onset, unless that finds the unit warming, at fault or still measuring. */
void nose_trigger(nose_t *nose);

/* Call it when rows have been missed. It drops the measurement under way, and keeps all that the unit has learnt. */
void nose_reset(nose_t *nose);

/* ---- Results ---- */

/* A label is a class's number, from 0, or one of these. */
enum { NOSE_UNKNOWN = ENOSE_LABEL_UNKNOWN, NOSE_AIR = ENOSE_LABEL_AIR, NOSE_NONE = ENOSE_LABEL_NONE };

/* The top of a range that is open at that end. */
#define NOSE_ENDLESS ENOSE_ENDLESS

/* In steps, of which nose_steps_per_ppm() make one ppm. */
typedef struct {
    int32_t value;
    int32_t low, high; /* a 90 % range */
    int8_t gas;        /* the class that is named after it */
} nose_amount_t;

typedef struct {
    int8_t label;
    int8_t best;           /* the likeliest, even when the label is NOSE_UNKNOWN; NOSE_NONE if there is none */
    uint16_t lower, upper; /* the chance that `best` is right lies between these, in thousandths */
    bool stale;            /* the unit cannot be believed until it is zeroed or taught */
    bool slow;             /* of an answer: the readings found the gas, with no onset */
    uint8_t gases;         /* how many of `amounts` there are */
    nose_amount_t amounts[NOSE_MOST_GASES];
} nose_result_t;

/* Which gas the last exposure was. Its label is NOSE_NONE before the first answer, and from each onset to its own. */
void nose_answer(const nose_t *nose, nose_result_t *answer);

/* What is in the air now. Its label is NOSE_NONE while warming or at fault, and from a model with no readings. */
void nose_reading(const nose_t *nose, nose_result_t *reading);

/* Whether there is gas and, if the board gives alarm levels, enough of it. It holds through a fault. */
bool nose_alarm(const nose_t *nose);

typedef enum {
    NOSE_WARMING = ENOSE_STATE_WARMING,       /* the first two seconds of rows */
    NOSE_READY = ENOSE_STATE_READY,           /* no gas */
    NOSE_MEASURING = ENOSE_STATE_MEASURING,   /* from an onset to its answer */
    NOSE_RECOVERING = ENOSE_STATE_RECOVERING, /* there is gas, or it has not cleared yet */
    NOSE_AT_FAULT = ENOSE_STATE_FAULT         /* until two seconds of rows are healthy */
} nose_status_t;

nose_status_t nose_status(const nose_t *nose);

typedef enum {
    NOSE_HEALTHY = ENOSE_FAULT_NONE,
    NOSE_OPEN = ENOSE_FAULT_OPEN,
    NOSE_SHORT = ENOSE_FAULT_SHORT,
    NOSE_STUCK = ENOSE_FAULT_STUCK,
    NOSE_NO_WEATHER = ENOSE_FAULT_WEATHER /* none for ten seconds. Readings go on, with the last correction. */
} nose_fault_t;

/* If it is a gas sensor's, `input` gets that sensor's place in a row. It may be NULL. */
nose_fault_t nose_fault(const nose_t *nose, uint8_t *input);

/* In UTF-8: a class's name, "unknown", "air", or "" for any other number. On an AVR it lies in program memory. */
const char *nose_label(const nose_t *nose, int label);

/* The class of exactly this name, or NOSE_NONE. */
int nose_find(const nose_t *nose, const char *name);

/* A power of ten. An update may change it. */
int32_t nose_steps_per_ppm(const nose_t *nose);

/* ---- Zeroing and teaching ---- */

/* Takes the next two seconds as this unit's clean air, unless a fault comes first. Do it once for each new unit. */
nose_error_t nose_zero(nose_t *nose);

/* Says what the last answer really was or, for a model with no onsets, the last reading. `steps` is how much of the
 * gas there was, or 0 if that is not known. Keep stepping: the lesson is complete once the response has settled. */
nose_error_t nose_teach(nose_t *nose, int label, uint32_t steps);

/* Takes the last lesson back. */
nose_error_t nose_unteach(nose_t *nose);

/* Clears all that was taught. The clean air stays. */
void nose_forget(nose_t *nose);

/* ---- The unit's state: its clean air, its alarm, and what it was taught ---- */

#define NOSE_STATE_BYTES (12 + sizeof(enose_unit_t))

typedef enum {
    NOSE_SAVED,   /* nothing worth a write has changed */
    NOSE_DRIFTED, /* the clean air or the doubt has moved. Saving once an hour is enough, and spares an EEPROM. */
    NOSE_CHANGED  /* by a lesson, a zeroing, the alarm or going stale: save now */
} nose_unsaved_t;

/* Since the last nose_save() or nose_restore(). */
nose_unsaved_t nose_unsaved(const nose_t *nose);

/* The bytes carry their own check. Store them so that a power cut in mid-write leaves the last ones whole. */
void nose_save(nose_t *nose, uint8_t state[NOSE_STATE_BYTES]);

/* Starts again, as the unit that saved these `size` bytes. If they are refused, nothing changes. */
nose_error_t nose_restore(nose_t *nose, const uint8_t *state, size_t size);

#if NOSE_UPDATABLE
/* ---- Updates: the .bin of another model's library ---- */

/* What nose_load() would say. A CRC finds damage, but does not say who sent the file: that is for your channel. */
nose_error_t nose_check(const uint8_t *file, size_t size);

/* Starts again, untaught, with that model. If it is refused, nothing changes. If the status was NOSE_READY, the unit
 * zeroes itself, so that it keeps its own clean air.
 *
 * The model runs from `file`, which must stay readable and unchanged: in RAM, or in memory-mapped flash. Several
 * nose_t may hold different models, but then no call on one may interrupt a call on another. */
nose_error_t nose_load(nose_t *nose, const uint8_t *file, size_t size);
#endif

#ifdef __cplusplus
}
#endif

#endif
