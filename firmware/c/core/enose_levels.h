/* Each channel's level: the logarithm of its mean signal over a reading's rows, in 4096ths of an octave. */
#ifndef ENOSE_LEVELS_H
#define ENOSE_LEVELS_H

#include "enose_integer.h"

/* From a channel's sum of signal. `bias` keeps a signal that comes near zero away from it. */
ENOSE_API int32_t enose_levels_of(int32_t sum, uint16_t rows, int32_t bias);

/* Undoes a metal-oxide sensor's power law, so that more of a gas moves every column alike. */
ENOSE_API int16_t enose_levels_compress(int16_t response);

#endif
