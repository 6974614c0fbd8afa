#include "enose_linear_map.h"

#include "enose_integer.h"
#include "enose_logarithm.h"

#if ENOSE_WITH_MAPS

const uint8_t *enose_linear_map_after(const uint8_t *map, uint8_t count)
{
    for (; count; count--) {
        const uint16_t inputs = enose_map_inputs_of(map);
        const uint8_t outputs = enose_map_outputs_of(map);

        map += ENOSE_MAPS_END(inputs, outputs);
    }
    return map;
}

ENOSE_ONE_COPY uint8_t enose_linear_map_apply(const uint8_t *map, const int16_t *columns, int32_t *outputs,
                                              uint8_t which)
{
    const uint8_t count = enose_map_outputs_of(map);
    const uint8_t first = which == ENOSE_ALL_OUTPUTS ? 0 : which, wanted = which == ENOSE_ALL_OUTPUTS ? count : 1;
    const uint8_t *biases = map + ENOSE_MAPS_BIASES_AT(enose_map_inputs_of(map));
    const uint8_t *weights = biases + count * sizeof *outputs + first * sizeof(int16_t);
    const int32_t *const end = outputs + wanted;
    const uint16_t knee = enose_map_knee_of(map), log_of_knee = knee ? (uint16_t)enose_log2(knee) : 0;

    enose_flash_copy(outputs, biases + first * sizeof *outputs, wanted * sizeof *outputs);
    for (const uint8_t *slot = map + ENOSE_MAPS_SLOTS_AT; slot != biases; slot += ENOSE_SIZEOF_INDEX) {
        const int16_t column = columns[enose_index_at(slot, 0)];
        const int16_t input = knee ? enose_logarithm_of_column(column, knee, log_of_knee) : column;

        enose_add_products(outputs, weights, input, sizeof(int16_t), enose_map_product_shift_of(map), end);
        weights += count * sizeof(int16_t);
    }
    for (; outputs != end; outputs++) {
        *outputs = enose_shift_down_from(outputs, enose_map_shift_of(map));
    }
    return count;
}

#endif
