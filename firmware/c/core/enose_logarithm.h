/* Whole-number logarithms and powers. Power-law sensors are close to linear in them. */
#ifndef ENOSE_LOGARITHM_H
#define ENOSE_LOGARITHM_H

#include "enose_integer.h"

#define ENOSE_POWER_BITS 10

/* Below it, logarithms are close to linear. It is made once for many columns. */
typedef struct {
    uint16_t size, logarithm;
} enose_knee_t;

enose_knee_t enose_knee(uint16_t size);

/* log2(|column| + knee) - log2(knee). */
uint16_t enose_logarithm_over(int16_t column, enose_knee_t knee);

/* In 2048ths, with the column's sign. A knee of 0 leaves it as it is. */
int16_t enose_logarithm_of_column(int16_t column, enose_knee_t knee);

/* 2 to the power of so many 1024ths, which are held within 0 and just under 30 octaves. */
int32_t enose_power(int32_t exponent);

/* The inverse, for a whole number from 1 up. */
static inline int16_t enose_exponent(uint32_t amount)
{
    return (int16_t)enose_shift_down(enose_log2(amount), ENOSE_LOG_BITS - ENOSE_POWER_BITS);
}

#endif
