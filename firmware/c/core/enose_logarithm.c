#include "enose_logarithm.h"

#include "enose_flash.h"
#include "enose_integer.h"

#define POWER_ONE (1 << ENOSE_POWER_BITS)
#define MOST_EXPONENT (30 * POWER_ONE - 1)

ENOSE_APART uint16_t enose_logarithm_over(int16_t column, uint16_t knee, uint16_t log_of_knee)
{
    return (uint16_t)((uint16_t)enose_log2((uint32_t)enose_size(column) + knee) - log_of_knee);
}

int16_t enose_logarithm_of_column(int16_t column, uint16_t knee, uint16_t log_of_knee)
{
    if (knee == 0) {
        return column;
    }
    const int16_t size = (int16_t)(enose_logarithm_over(column, knee, log_of_knee) >> 1);
    return column < 0 ? (int16_t)-size : size;
}

static ENOSE_APART int16_t times_part(int value, int16_t part)
{
    return (int16_t)enose_shift_down(enose_times((int16_t)value, part), ENOSE_POWER_BITS);
}

ENOSE_ONE_COPY int32_t enose_power(int32_t exponent)
{
    const uint16_t held = exponent < 0 ? 0 : (uint16_t)enose_clamp(exponent, MOST_EXPONENT);
    const int16_t part = (int16_t)(held % POWER_ONE);
    const uint8_t whole = (uint8_t)(held / POWER_ONE);

    /* 2^f - 1 from 0 to 1, as a cubic that is within 0.02 % of it. */
    const int16_t fraction = times_part(times_part(times_part(1289, part) + 3706, part) + 11389, part);
    const uint32_t mantissa = ENOSE_MANTISSA_ONE + (uint16_t)fraction;
    const int32_t at_30_octaves = (int32_t)(mantissa << (30 - ENOSE_MANTISSA_BITS));
    return enose_shift_down(at_30_octaves, (uint8_t)(30 - whole));
}
