/* Whole-number logarithms and powers. Power-law sensors are close to linear in them. */
#ifndef ENOSE_LOGARITHM_H
#define ENOSE_LOGARITHM_H

#include "enose_integer.h"

#define ENOSE_POWER_BITS 10

/* Below a `knee`, these logarithms are close to linear. `log_of_knee` is its enose_log2(), made once for many. */

/* log2(|column| + knee) - log2(knee). */
ENOSE_API uint16_t enose_logarithm_over(int16_t column, uint16_t knee, uint16_t log_of_knee);

/* In 2048ths, with the column's sign. A knee of 0 leaves it as it is. */
ENOSE_API int16_t enose_logarithm_of_column(int16_t column, uint16_t knee, uint16_t log_of_knee);

/* 2 to the power of so many 1024ths, which are held within 0 and just under 30 octaves. */
ENOSE_API int32_t enose_power(int32_t exponent);

/* The inverse, for a whole number from 1 up. */
static inline int16_t enose_exponent(uint32_t amount)
{
    return (int16_t)enose_shift_down(enose_log2(amount), ENOSE_LOG_BITS - ENOSE_POWER_BITS);
}

#endif
