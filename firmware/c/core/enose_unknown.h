/* Whether a response is like its likeliest class's, by a squared Mahalanobis distance, times 256. */
#ifndef ENOSE_UNKNOWN_H
#define ENOSE_UNKNOWN_H

#include <stdbool.h>

#include "enose_scorer.h"

/* It also sets the scorer's `strange`. */
ENOSE_API bool enose_unknown_is_near(enose_scorer_t *scorer, uint8_t stage, uint8_t best, bool lenient);

#endif
