/* Integer arithmetic that rounds as Python does, whatever the compiler does with negative numbers.
 * An AVR has it in its own instructions, from enose_integer_avr.c. */
#ifndef ENOSE_INTEGER_H
#define ENOSE_INTEGER_H

#include <stdint.h>

#include "enose_linkage.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ENOSE_LARGEST ((int32_t)0x3FFFFFFF) /* no intermediate exceeds MicroPython's small integer */
#define ENOSE_LOG_BITS 12
#define ENOSE_MANTISSA_BITS 14
#define ENOSE_MANTISSA_ONE (1u << ENOSE_MANTISSA_BITS)

/* On an AVR, a call of one of these is shorter than the operator. */
#ifdef __AVR_HAVE_MUL__
ENOSE_API int32_t enose_shift_down(int32_t value, uint8_t bits);
ENOSE_API int32_t enose_shift_down_from(const int32_t *value, uint8_t bits);
ENOSE_API int32_t enose_times(int16_t value, int16_t factor);
ENOSE_API int32_t enose_difference(int16_t value, int16_t other);
ENOSE_API int32_t enose_lead(const int32_t *value, const int32_t *other);
ENOSE_API int32_t enose_abs(int32_t value);
ENOSE_API void enose_add(int32_t *sum, int32_t value);
#else
static inline int32_t enose_shift_down(int32_t value, uint8_t bits)
{
    /* C leaves it to the compiler how a negative number is shifted. */
    return -1 >> 1 == -1 || value >= 0 ? value >> bits : ~(~value >> bits);
}

static inline int32_t enose_shift_down_from(const int32_t *value, uint8_t bits)
{
    return enose_shift_down(*value, bits);
}

static inline int32_t enose_times(int16_t value, int16_t factor)
{
    return (int32_t)value * factor;
}

static inline int32_t enose_difference(int16_t value, int16_t other)
{
    return (int32_t)value - other;
}

static inline int32_t enose_lead(const int32_t *value, const int32_t *other)
{
    return *value - *other;
}

static inline int32_t enose_abs(int32_t value)
{
    return value < 0 ? -value : value;
}

static inline void enose_add(int32_t *sum, int32_t value)
{
    *sum += value;
}
#endif

/* Moves `mean` one 2^shift-th of the way to `value`, rounding down. */
ENOSE_API void enose_approach(int32_t *mean, int32_t value, uint8_t shift);

/* One term of a weighted sum, shifted down. */
ENOSE_API void enose_add_product(int32_t *sum, int16_t value, int16_t weight, uint8_t shift);

/* The same for each sum before `end`. There must be one. Their weights are in flash, and of `width` 1 or 2 bytes. */
ENOSE_API void enose_add_products(int32_t *sums, const uint8_t *weights, int16_t value, uint8_t width, uint8_t shift,
                                  const int32_t *end);

/* Of `count` values, from 1 up, and their weights of two bytes in flash. Each product is shifted down by four bits. */
ENOSE_API int32_t enose_sum_products(const int16_t *values, const uint8_t *weights, uint8_t count);

/* How far `value` is above a mean that has so many more bits, saturated. */
ENOSE_API int16_t enose_above(const int32_t *value, const int32_t *mean, uint8_t bits);

/* Rounds towards minus infinity. The divisor is positive. */
ENOSE_API int32_t enose_divide(int32_t value, int32_t divisor);

/* In 4096ths, of a whole number from 1 up. */
ENOSE_API int32_t enose_log2(uint32_t value);

/* The first of the highest values, not counting `except`, which may be NULL. There must be one. */
ENOSE_API const int32_t *enose_highest(const int32_t *values, uint8_t count, const int32_t *except);

/* To plus or minus `limit`, which is not negative; and to 32767. */
ENOSE_API int16_t enose_clamp(int32_t value, int16_t limit);
ENOSE_API int16_t enose_saturate(int32_t value);

/* enose_abs() in 16 bits. */
static inline uint16_t enose_size(int16_t value)
{
    const unsigned size = value < 0 ? 0u - (unsigned)value : (unsigned)value;

    return (uint16_t)size;
}

#ifdef __cplusplus
}
#endif

#endif
