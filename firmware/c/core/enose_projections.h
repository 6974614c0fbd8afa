/* Learnt linear scores, summed as columns arrive. Training proves that no sum leaves 30 bits. */
#ifndef ENOSE_PROJECTIONS_H
#define ENOSE_PROJECTIONS_H

#include "enose_image.h"

/* Those of one stage. The later stages' follow, in flash and in RAM. */
typedef struct {
    const uint8_t *at;
    int32_t *sums;
} enose_projections_t;

/* These take the first stage's. */
void enose_projections_start(enose_projections_t projections, uint8_t stages);

/* Adds column number `column` to every stage that reads it. */
void enose_projections_add(enose_projections_t projections, uint8_t stages, uint16_t column, int16_t value);

/* Gives that stage's feature for each class. */
void enose_projections_finish(enose_projections_t projections, uint8_t stage, uint8_t classes, int16_t *features);

#endif
