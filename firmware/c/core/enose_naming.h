/* The head that says which gas: the likeliest class, whether the response is like it, and a Venn interval. */
#ifndef ENOSE_NAMING_H
#define ENOSE_NAMING_H

#include <stdbool.h>

#include "enose_answer.h"
#include "enose_scorer.h"

/* Fills in the answer. False if this stage is not sure enough and a later one follows.
 * Where the clean air is only a guess, a response may be `lenient`ly twice as far from its class. */
ENOSE_API bool enose_naming_finish_stage(enose_scorer_t *scorer, bool lenient, enose_answer_t *answer);

/* Makes it `unknown`. */
ENOSE_API void enose_naming_refuse(const enose_scorer_t *scorer, enose_answer_t *answer);

#endif
