#include "enose_linear_map.h"

#include "enose_integer.h"
#include "enose_logarithm.h"

#if ENOSE_WITH_MAPS

ENOSE_ONE_COPY const uint8_t *enose_linear_map_after(const uint8_t *map, uint8_t count)
{
    for (; count; count--) {
        const uint16_t inputs = enose_map_inputs_of(map);
        const uint8_t outputs = enose_map_outputs_of(map);

        map += ENOSE_MAPS_END(inputs, outputs);
    }
    return map;
}

ENOSE_ONE_COPY uint8_t enose_linear_map_apply(const uint8_t *map, const int16_t *columns, int16_t limit,
                                              int32_t *outputs)
{
    const uint8_t count = enose_map_outputs_of(map);
    const uint8_t *biases = map + ENOSE_MAPS_BIASES_AT(enose_map_inputs_of(map));
    const uint8_t *weights = biases + count * sizeof *outputs;
    const int32_t *const end = outputs + count;
    const enose_knee_t knee = enose_map_knee_of(map) ? enose_knee(enose_map_knee_of(map)) : (enose_knee_t){0, 0};

    enose_flash_copy(outputs, biases, count * sizeof *outputs);
    for (const uint8_t *slot = map + ENOSE_MAPS_SLOTS_AT; slot != biases; slot += ENOSE_SIZEOF_INDEX) {
        const int16_t column = columns[enose_index_at(slot, 0)];
        const int16_t input = knee.size ? enose_logarithm_of_column(column, knee) : column;

        enose_add_products(outputs, weights, input, sizeof(int16_t), enose_map_product_shift_of(map), end);
        weights += count * sizeof(int16_t);
    }
    for (; outputs != end; outputs++) {
        *outputs = enose_clamp(enose_shift_down_from(outputs, enose_map_shift_of(map)), limit);
    }
    return count;
}

#endif
