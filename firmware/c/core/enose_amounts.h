/* The head that says how much: a linear estimate of each logarithm, corrected by trees, and a range around it. */
#ifndef ENOSE_AMOUNTS_H
#define ENOSE_AMOUNTS_H

#include <stdbool.h>

#include "enose_answer.h"
#include "enose_image.h"

#if ENOSE_WITH_AMOUNTS

#define ENOSE_NO_ESTIMATE UINT8_MAX

typedef struct {
    const uint8_t *section; /* NULL for a window that gives no amounts */
    const uint8_t *maps, *trees;
    int16_t *exponents; /* of each quantity, then any sturdy ones. They are the last slots of the trees' input. */
    uint8_t stage;      /* that they are of, or ENOSE_NO_ESTIMATE for new columns */
} enose_measuring_t;

/* What widens a range. */
typedef struct {
    int16_t correction; /* the unit's for the class, or 0 */
    uint8_t pace;       /* at which a reading's levels are moving */
    bool taught;        /* the name came from a taught example */
} enose_leeway_t;

/* Works out `exponents` from the columns in `x`. */
void enose_amounts_estimate(enose_measuring_t *measuring, uint8_t stage, const int16_t *x);

/* Gives a known answer, which has none yet, the amounts of its class. */
void enose_amounts_give(const enose_measuring_t *measuring, const enose_leeway_t *leeway, enose_answer_t *answer);

/* Which exponent a lesson corrects: the sturdy one of the gas after which the class is named, or -1. */
int16_t enose_amounts_own_exponent(const enose_measuring_t *measuring, uint8_t label);

#endif

#endif
