/* An answer that gas out of clean air is strange. It is surer than any reading, so none may name that gas after all. */
#ifndef ENOSE_REFUSAL_H
#define ENOSE_REFUSAL_H

#include <stdbool.h>

#include "enose_integer.h"

/* Sizes are in eighths of an octave. Once the response has doubled, the answer saw too little of it to judge. */
#define ENOSE_REFUSAL_SIZE_BITS 3
#define ENOSE_REFUSAL_DOUBLED (1 << ENOSE_REFUSAL_SIZE_BITS)
/* In place of a class, from an onset until its answer. */
enum { ENOSE_REFUSAL_FROM_GAS = -2, ENOSE_REFUSAL_FROM_AIR = -1 };

typedef struct {
    int8_t best;
    uint8_t ceiling;
} enose_refusal_t;

static inline uint8_t enose_refusal_size(int32_t excess)
{
    return (uint8_t)enose_shift_down(enose_log2((uint32_t)excess + 1), ENOSE_LOG_BITS - ENOSE_REFUSAL_SIZE_BITS);
}

static inline void enose_refusal_begin(enose_refusal_t *refusal, bool from_air)
{
    refusal->best = from_air ? ENOSE_REFUSAL_FROM_AIR : ENOSE_REFUSAL_FROM_GAS;
}

static inline void enose_refusal_found_strange(enose_refusal_t *refusal, uint8_t best, int32_t excess)
{
    if (refusal->best == ENOSE_REFUSAL_FROM_AIR) {
        refusal->best = (int8_t)best;
        refusal->ceiling = (uint8_t)(enose_refusal_size(excess) + ENOSE_REFUSAL_DOUBLED);
    }
}

/* Its gas has gone, or has been named. */
static inline void enose_refusal_end(enose_refusal_t *refusal)
{
    refusal->ceiling = 0;
}

/* For a reading whose likeliest class is `best`. */
static ENOSE_IN_PLACE bool enose_refusal_bars(const enose_refusal_t *refusal, int8_t best, int32_t excess)
{
    return best == refusal->best && enose_refusal_size(excess) < refusal->ceiling;
}

#endif
