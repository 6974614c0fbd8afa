/* The model's trees, in fixed point. */
#ifndef ENOSE_TREES_H
#define ENOSE_TREES_H

#include <stddef.h>
#include <stdint.h>

#include "enose_linkage.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An output's bias and trees. Its `number` is counted through all the stages. On AVR `table` is in the first 64 KB. */
ENOSE_API const uint8_t *enose_trees_find(const uint8_t *table, size_t number);

/* Adds those of `count` outputs, from that one on, to `scores`. */
ENOSE_API void enose_trees_add(const uint8_t *output, const int16_t *x, int32_t *scores, uint8_t count);

#ifdef __cplusplus
}
#endif

#endif
