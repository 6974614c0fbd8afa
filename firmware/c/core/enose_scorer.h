/* From columns to scores: projections and then trees, a stage at a time. Only columns that are read are kept. */
#ifndef ENOSE_SCORER_H
#define ENOSE_SCORER_H

#include "enose_image.h"

/* enose_model.h gives the lengths of the two buffers. */
typedef struct {
    const enose_sections_t *sections;
    int32_t *sums;         /* of the projections */
    int16_t *x;            /* the trees' input */
    uint16_t column, kept; /* the next column, and the next slot of `x` */
    uint8_t stage, stages;
    bool recognised; /* some stage has known these columns, whatever the unit has been taught */
    bool strange;    /* the latest stage found them far from its likeliest class */
} enose_scorer_t;

ENOSE_API void enose_scorer_start(enose_scorer_t *scorer);
ENOSE_API void enose_scorer_take(enose_scorer_t *scorer, int16_t value);
ENOSE_API uint16_t enose_scorer_stage_rows(const enose_scorer_t *scorer);

/* Where in `x` that stage's projections go. They follow the kept columns. */
ENOSE_API size_t enose_scorer_features_at(const enose_sections_t *sections, uint8_t stage);

/* Adds this stage's trees to the earlier stages' `scores`, and moves on to the next. */
ENOSE_API void enose_scorer_finish_stage(enose_scorer_t *scorer, int32_t *scores);

/* After that, if the next stage is wanted. */
ENOSE_API void enose_scorer_go_on(enose_scorer_t *scorer);

/* No later stage is wanted. Columns are still kept. */
static inline void enose_scorer_stop(enose_scorer_t *scorer)
{
    scorer->stage = scorer->stages;
}

#endif
