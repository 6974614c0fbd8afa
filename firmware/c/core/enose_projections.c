#include "enose_projections.h"

#include "enose_integer.h"

#if ENOSE_WITH_PROJECTIONS

static ENOSE_IN_PLACE const uint8_t *next_stage(const uint8_t *at)
{
    const uint16_t sums = enose_projection_sums_of(at), columns = enose_projection_columns_of(at);

    return at + ENOSE_PROJECTIONS_END(sums, columns, enose_projection_weight_bytes_of(at));
}

void enose_projections_start(const uint8_t *at, int32_t *sums, uint8_t stages)
{
    for (; stages; stages--, at = next_stage(at)) {
        enose_flash_copy(sums, at + ENOSE_PROJECTIONS_BIASES_AT, enose_projection_sums_of(at) * sizeof *sums);
        sums += enose_projection_sums_of(at);
    }
}

void enose_projections_add(const uint8_t *at, int32_t *sums, uint8_t first, uint8_t end, uint16_t column, int16_t value)
{
    for (uint8_t stage = 0; stage < end; stage++) {
        const uint16_t count = enose_projection_sums_of(at), columns = enose_projection_columns_of(at);
        const uint8_t width = enose_projection_weight_bytes_of(at);
        const uint8_t *shifts = at + ENOSE_PROJECTIONS_SHIFTS_AT(count), *weights = shifts + columns;
        const size_t column_bytes = (size_t)count * width;

        if (stage >= first && column < columns) {
            enose_add_products(sums, weights + column * column_bytes, value, width, enose_flash_byte(shifts + column),
                               sums + count);
        }
        at = weights + columns * column_bytes;
        sums += count;
    }
}

/* A class scores as its best prototype. Its feature is that score less its best rival's. */
void enose_projections_finish(const uint8_t *at, int32_t *sums, uint8_t stage, uint8_t classes, int16_t *features)
{
    for (; stage; stage--, at = next_stage(at)) {
        sums += enose_projection_sums_of(at);
    }
    const uint8_t each = enose_projection_prototypes_of(at), shift = enose_projection_margin_shift_of(at);
    int32_t *scores = sums; /* each takes the place of a sum that has been read already */

    for (uint8_t k = 0; each > 1 && k < classes; k++) {
        scores[k] = *enose_highest(sums + (size_t)k * each, each, NULL);
    }
    const int32_t *first = enose_highest(scores, classes, NULL), *second = enose_highest(scores, classes, first);
    for (; classes; classes--, scores++) {
        *features++ = enose_saturate(enose_shift_down(enose_lead(scores, scores == first ? second : first), shift));
    }
}

#endif
