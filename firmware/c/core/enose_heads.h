/* The heads of a window. Each reads the same columns and adds its own part to the answer. */
#ifndef ENOSE_HEADS_H
#define ENOSE_HEADS_H

#include "enose_amounts.h"
#include "enose_examples.h"
#include "enose_logarithm.h"
#include "enose_naming.h"

typedef struct {
    enose_scorer_t scorer;
} enose_heads_t;

/* `window` is the place among the model's of the one whose columns they read. The buffers are the scorer's. */
ENOSE_API void enose_heads_open(enose_heads_t *heads, uint8_t window, int32_t *sums, int16_t *x);

static inline void enose_heads_start(enose_heads_t *heads)
{
    enose_scorer_start(&heads->scorer);
}

static inline void enose_heads_take(enose_heads_t *heads, int16_t column)
{
    enose_scorer_take(&heads->scorer, column);
}

/* For the columns of an exposure or a table, which the model may want as logarithms. */
ENOSE_API void enose_heads_take_plain(enose_heads_t *heads, int16_t column);

/* The stage that they are at, and the rows after the onset at which it ends. */
static inline uint8_t enose_heads_stage(const enose_heads_t *heads)
{
    return heads->scorer.stage;
}

static inline uint16_t enose_heads_stage_rows(const enose_heads_t *heads)
{
    return enose_scorer_stage_rows(&heads->scorer);
}

/* Names the response as the unit has been taught to, with the training data's counts. False if they are not sure
 * yet, and a later stage follows. `answer` must be left alone until then. */
ENOSE_API bool enose_heads_finish_stage(enose_heads_t *heads, const enose_unit_t *unit, bool lenient,
                                        enose_answer_t *answer);

/* Adds its amounts, once its name and `stale` are settled. `pace` is 0 but for a reading. */
ENOSE_API void enose_heads_measure(enose_heads_t *heads, const enose_unit_t *unit, uint8_t pace,
                                   enose_answer_t *answer);

#endif
