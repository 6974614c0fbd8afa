/* An alarm that waits for so much of a gas. */
#ifndef ENOSE_ALARM_LEVELS_H
#define ENOSE_ALARM_LEVELS_H

#include <stdbool.h>

#include "enose_answer.h"
#include "enose_image.h"

#if ENOSE_WITH_ALARM_LEVELS

typedef struct {
    bool on;
    uint8_t doubts; /* readings in a row that disagree with it */
} enose_level_alarm_t;

/* For a named gas. One that has no amount always is. `alarm` is whether that stands. */
ENOSE_API bool enose_alarm_levels_is_over(const enose_answer_t *named, bool alarm);

/* For each reading in gas. `known` is whether it has a label other than `unknown`. */
ENOSE_API void enose_alarm_levels_read(enose_level_alarm_t *alarm, const enose_answer_t *naming, bool known,
                                       int32_t excess, bool steady);

#endif

#endif
