/* Learnt linear scores, summed as columns arrive. Training proves that no sum leaves 30 bits. */
#ifndef ENOSE_PROJECTIONS_H
#define ENOSE_PROJECTIONS_H

#include "enose_image.h"

/* `at` and `sums` are the first stage's. The later stages' follow them, in flash and in RAM. */
ENOSE_API void enose_projections_start(const uint8_t *at, int32_t *sums, uint8_t stages);

/* Adds column number `column` to each stage that reads it, from `first` to just before `end`. */
ENOSE_API void enose_projections_add(const uint8_t *at, int32_t *sums, uint8_t first, uint8_t end, uint16_t column,
                                     int16_t value);

/* Gives that stage's feature for each class. */
ENOSE_API void enose_projections_finish(const uint8_t *at, int32_t *sums, uint8_t stage, uint8_t classes,
                                        int16_t *features);

#endif
