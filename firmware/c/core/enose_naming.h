/* The head that says which gas: the likeliest class, whether the response is like it, and a Venn interval. */
#ifndef ENOSE_NAMING_H
#define ENOSE_NAMING_H

#include <stdbool.h>

#include "enose_answer.h"
#include "enose_scorer.h"

typedef struct {
    enose_scorer_t scorer;
    const uint8_t *venn, *unknown;
    bool recognised; /* some stage has known these columns, whatever the unit has been taught */
} enose_naming_t;

void enose_naming_open(enose_naming_t *naming, const enose_image_t *image, uint8_t window, int32_t *sums, int16_t *x);

/* Fills in the answer. False if this stage is not sure enough and a later one follows.
 * Where the clean air is only a guess, a response may be `lenient`ly twice as far from its class. */
bool enose_naming_finish_stage(enose_naming_t *naming, bool lenient, enose_answer_t *answer);

/* Makes it `unknown`. */
void enose_naming_refuse(const enose_naming_t *naming, enose_answer_t *answer);

#endif
