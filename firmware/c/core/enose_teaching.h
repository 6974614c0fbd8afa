/* The rule by which a confirmed answer changes a unit: its counts, its examples and its amounts. */
#ifndef ENOSE_TEACHING_H
#define ENOSE_TEACHING_H

#include "enose_heads.h"

/* What a lesson is about. */
typedef struct {
    uint8_t best, known, category;
} enose_verdict_t;

ENOSE_API void enose_teaching_count(enose_counts_t *counts, bool was_right);

/* Turns the training data's counts into this unit's, or into none for a stale or vague answer. */
ENOSE_API void enose_teaching_apply(const enose_unit_t *unit, enose_answer_t *answer);

#if ENOSE_WITH_SPACE

/* Keeps what each window last saw of the gas, until a lesson makes an example of that. A lesson can come before the
 * window has run out or the readings have settled. It then stays open, and its example is made again when they have.
 * All zeros at first. Below, `heads` are those of every window. */
typedef struct {
    int32_t peak;     /* the greatest excess of this gas, */
    bool following;   /* while it lasts */
    uint8_t restless; /* readings that must still go by with no growth */
    bool open;
    bool first_of_gas; /* of a slow answer: its gas had had none */
#if ENOSE_WITH_AMOUNTS
    int16_t exponent; /* of the lesson's amount, or 0 */
#endif
    enose_example_t sight; /* its label and whether it overrules are the last lesson's */
#if ENOSE_WITH_AMOUNTS && ENOSE_WITH_SLIDING
    int16_t columns[ENOSE_READING_KEPT]; /* of the reading. An exposure's stay in its heads until the next onset. */
#endif
} enose_teaching_t;

/* At an onset or a slow answer, with no lesson open. What the first window saw is kept for the `same_gas`. */
ENOSE_API void enose_teaching_begin(enose_teaching_t *teaching, bool same_gas);

/* When that window's heads have all their columns. */
ENOSE_API void enose_teaching_see(enose_teaching_t *teaching, enose_heads_t *heads, uint8_t window);

/* For each reading of a model with onsets. The strongest of a gas is kept, and clean air ends the gas. */
ENOSE_API void enose_teaching_read(enose_teaching_t *teaching, enose_heads_t *heads, bool in_gas, int32_t excess);

/* Opens a lesson, counts it and makes room for its example. True if it overrules the verdict although its class had an
 * example already. */
ENOSE_API bool enose_teaching_learn(enose_teaching_t *teaching, enose_unit_t *unit, const enose_verdict_t *verdict,
                                    uint8_t label, int16_t exponent);

/* Must follow that, and again when the lesson closes. False if the example is disputed. */
ENOSE_API bool enose_teaching_make_example(const enose_teaching_t *teaching, enose_unit_t *unit);

#if ENOSE_WITH_AMOUNTS
/* By an example that is not disputed. */
ENOSE_API void enose_teaching_correct_amounts(const enose_teaching_t *teaching, const enose_heads_t *heads,
                                              enose_unit_t *unit);
#endif

/* Takes the last lesson back, which must stand. True if it had overruled. */
ENOSE_API bool enose_teaching_undo(enose_teaching_t *teaching, enose_unit_t *unit);

#endif

#endif
