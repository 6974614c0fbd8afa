/* Whether a unit can still be believed. Doubt grows while most answers are `unknown`, or are found wrong, and at
 * its limit the unit is stale. It stays so until all the doubt has gone, or it has had a lesson for each class. */
#ifndef ENOSE_STALENESS_H
#define ENOSE_STALENESS_H

#include <stdbool.h>

#include "enose_linkage.h"
#include "enose_model.h"

#if ENOSE_WITH_SPACE

typedef struct {
    uint8_t doubt;
    uint8_t lessons_owed; /* the unit is stale while there are any */
} enose_staleness_t;

ENOSE_API void enose_staleness_answered(enose_staleness_t *staleness, bool known);

/* For a lesson about an answer that was `known`, or not. A wrong name counts only if its true class had an example
 * already. A first lesson is the cure. */
ENOSE_API void enose_staleness_taught(enose_staleness_t *staleness, bool known, bool wrong_again);

/* For a lesson that overruled a name, and has been taken back. */
ENOSE_API void enose_staleness_untaught(enose_staleness_t *staleness);

#endif

#endif
