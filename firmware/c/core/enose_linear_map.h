/* A few weighted sums of the columns that a window has kept. Training proves that no sum leaves 30 bits. */
#ifndef ENOSE_LINEAR_MAP_H
#define ENOSE_LINEAR_MAP_H

#include "enose_image.h"

#if ENOSE_WITH_MAPS

/* The map that lies so many after this one in its section. */
ENOSE_API const uint8_t *enose_linear_map_after(const uint8_t *map, uint8_t count);

#define ENOSE_ALL_OUTPUTS UINT8_MAX

/* Fills `outputs` with output number `which`, or with ENOSE_ALL_OUTPUTS, and returns how many the map has. */
ENOSE_API uint8_t enose_linear_map_apply(const uint8_t *map, const int16_t *columns, int32_t *outputs, uint8_t which);

#endif

#endif
