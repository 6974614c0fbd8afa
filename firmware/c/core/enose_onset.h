/* A channel votes for an onset when its fast average pulls away from its slow one, the way gas moves it. */
#ifndef ENOSE_ONSET_H
#define ENOSE_ONSET_H

#include <stdbool.h>

#include "enose_baseline.h"

/* What the sensors did in one row. */
typedef struct {
    uint8_t over;     /* channels past their onset threshold */
    uint8_t stirring; /* channels past half of it */
} enose_votes_t;

/* Adds one channel to `votes`. True if it is calm. */
ENOSE_API bool enose_onset_vote(enose_votes_t *votes, const uint8_t *channel, const enose_baseline_t *baseline,
                                bool recovering);

#endif
