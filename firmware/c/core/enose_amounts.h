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
    uint8_t stage;      /* that was estimated */
    uint8_t pace;       /* at which a reading's levels are moving */
    bool taught;        /* the name came from a taught example */
} enose_leeway_t;

/* Of each quantity, then any sturdy ones. They are the last slots of the trees' input. */
static inline int16_t *enose_amounts_exponents(const enose_scorer_t *scorer)
{
    return enose_scorer_features(scorer, scorer->stages);
}

/* Works those out from the scorer's columns, unless its window gives no amounts. */
void enose_amounts_estimate(const enose_scorer_t *scorer, uint8_t stage);

/* Gives a known answer, which has none yet, the amounts of its class. */
void enose_amounts_give(const enose_scorer_t *scorer, const enose_leeway_t *leeway, enose_answer_t *answer);

/* Which exponent a lesson corrects: the sturdy one of the gas after which the class is named, or -1. */
int16_t enose_amounts_own_exponent(const enose_sections_t *sections, uint8_t label);

#endif

#endif
