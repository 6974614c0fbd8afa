#include "enose_levels.h"

#include "enose_integer.h"
#include "enose_logarithm.h"
#include "enose_model.h"

#if ENOSE_WITH_SLIDING

#define MEAN_ONE 16

int32_t enose_levels_of(int32_t sum, uint16_t rows, int32_t bias)
{
    const int32_t mean = enose_divide(sum * MEAN_ONE, rows) + bias * MEAN_ONE;
    return enose_log2(mean < 1 ? 1u : (uint32_t)mean);
}

int16_t enose_levels_compress(int16_t response)
{
    if (ENOSE_SLIDING_KNEE == 0) {
        return response;
    }
    const uint16_t size = enose_size(response);
    const uint16_t linear = (uint16_t)(size - size / 8);
    const uint16_t over = enose_logarithm_over(response, ENOSE_SLIDING_KNEE, ENOSE_LOG_OF_READING_KNEE);
    const uint16_t sum = (uint16_t)(over + linear);
    const int16_t column = sum < over ? INT16_MAX : (int16_t)(sum >> 1); /* it saturates where the sum wraps */
    return response < 0 ? (int16_t)-column : column;
}

#endif
