#include "enose_integer.h"

#include "enose_flash.h"

#ifndef __AVR_HAVE_MUL__

void enose_approach(int32_t *mean, int32_t value, uint8_t shift)
{
    *mean += enose_shift_down(value - *mean, shift);
}

void enose_add_product(int32_t *sum, int16_t value, int16_t weight, uint8_t shift)
{
    *sum += enose_shift_down(enose_times(value, weight), shift);
}

void enose_add_products(int32_t *sums, const uint8_t *weights, int16_t value, uint8_t width, uint8_t shift,
                        const int32_t *end)
{
    for (; sums != end; sums++, weights += width) {
        const int8_t top = (int8_t)enose_flash_byte(weights + width - 1);
        const int32_t weight = width == 1 ? top : top * 256 + enose_flash_byte(weights);

        *sums += enose_shift_down(value * weight, shift);
    }
}

int32_t enose_sum_products(const int16_t *values, const uint8_t *weights, uint8_t count)
{
    int32_t sum = 0;

    for (size_t k = 0; k < count; k++) {
        sum += enose_shift_down(enose_times(values[k], (int16_t)enose_flash_word(weights, k)), 4);
    }
    return sum;
}

int16_t enose_above(const int32_t *value, const int32_t *mean, uint8_t bits)
{
    return enose_saturate(*value - enose_shift_down(*mean, bits));
}

/* A Cortex-M0 has no instruction for this, and the compiler's helper is seven times as large. */
#if defined(ENOSE_LONG_DIVISION) || (defined(__arm__) && !defined(__ARM_FEATURE_IDIV))
static uint32_t quotient(uint32_t size, uint32_t divisor)
{
    uint32_t bit = 1, found = 0;

    for (; divisor < size; divisor <<= 1) {
        bit <<= 1;
    }
    for (; bit; bit >>= 1, divisor >>= 1) {
        if (size >= divisor) {
            size -= divisor;
            found += bit;
        }
    }
    return found;
}
#else
#define quotient(size, divisor) ((size) / (divisor))
#endif

int32_t enose_divide(int32_t value, int32_t divisor)
{
    const uint32_t flip = value < 0 ? UINT32_MAX : 0;

    return (int32_t)(quotient((uint32_t)value ^ flip, (uint32_t)divisor) ^ flip);
}

/* Each squaring of the mantissa gives one more bit. */
int32_t enose_log2(uint32_t value)
{
    uint32_t logarithm = ENOSE_MANTISSA_BITS;

    for (; value >= 2 * ENOSE_MANTISSA_ONE; value >>= 1) {
        logarithm++;
    }
    for (; value < ENOSE_MANTISSA_ONE; value <<= 1) {
        logarithm--;
    }
    for (unsigned bits = ENOSE_LOG_BITS; bits; bits--) {
        const uint32_t square = value * value >> ENOSE_MANTISSA_BITS, carry = square >> (ENOSE_MANTISSA_BITS + 1);

        logarithm = 2 * logarithm + carry;
        value = square >> carry;
    }
    return (int32_t)logarithm;
}

const int32_t *enose_highest(const int32_t *values, uint8_t count, const int32_t *except)
{
    const int32_t *highest = NULL;

    for (const int32_t *end = values + count; values != end; values++) {
        if (values != except && (!highest || *values > *highest)) {
            highest = values;
        }
    }
    return highest;
}

ENOSE_THUMB_APART int16_t enose_clamp(int32_t value, int16_t limit)
{
    return (int16_t)(value > limit ? limit : value < -limit ? -limit : value);
}

int16_t enose_saturate(int32_t value)
{
    return enose_clamp(value, INT16_MAX);
}

#endif
