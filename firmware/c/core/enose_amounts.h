/* The head that says how much: a linear estimate of each logarithm, corrected by trees, and a range around it. */
#ifndef ENOSE_AMOUNTS_H
#define ENOSE_AMOUNTS_H

#include <stdbool.h>

#include "enose_answer.h"
#include "enose_scorer.h"

#if ENOSE_WITH_AMOUNTS

/* What widens a range. */
typedef struct {
    int16_t correction; /* the unit's for the class, or 0 */
    uint8_t stage;      /* that gave the answer */
    uint8_t pace;       /* at which a reading's levels are moving */
    bool taught;        /* the name came from a taught example */
} enose_leeway_t;

/* Exponent `k`, of each quantity's and then any sturdy ones, from the columns in `x`. Its trees read those and its own
 * linear estimate, which takes the place of one of the last stage's projections. */
ENOSE_API int16_t enose_amounts_exponent(const enose_sections_t *sections, int16_t *x, uint8_t stage, uint8_t k);

/* Gives a known answer, which has none yet, the amounts of its class. */
ENOSE_API void enose_amounts_give(const enose_scorer_t *scorer, const enose_leeway_t *leeway, enose_answer_t *answer);

/* Which exponent a lesson corrects: the sturdy one of the gas after which the class is named, or -1. */
ENOSE_API int16_t enose_amounts_own_exponent(const enose_sections_t *sections, uint8_t label);

#endif

#endif
