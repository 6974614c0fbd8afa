#include "enose_projections.h"

#include "enose_integer.h"

#if ENOSE_WITH_PROJECTIONS

static ENOSE_IN_PLACE void move_on(enose_projections_t *projections)
{
    const uint8_t *at = projections->at;
    const uint16_t sums = enose_projection_sums_of(at), columns = enose_projection_columns_of(at);

    projections->at += ENOSE_PROJECTIONS_END(sums, columns, enose_projection_weight_bytes_of(at));
    projections->sums += sums;
}

void enose_projections_start(enose_projections_t projections, uint8_t stages)
{
    for (; stages; stages--, move_on(&projections)) {
        enose_flash_copy(projections.sums, projections.at + ENOSE_PROJECTIONS_BIASES_AT,
                         enose_projection_sums_of(projections.at) * sizeof *projections.sums);
    }
}

void enose_projections_add(enose_projections_t projections, uint8_t stages, uint16_t column, int16_t value)
{
    for (; stages; stages--) {
        const uint16_t sums = enose_projection_sums_of(projections.at);
        const uint16_t columns = enose_projection_columns_of(projections.at);
        const uint8_t width = enose_projection_weight_bytes_of(projections.at);
        const uint8_t *shifts = projections.at + ENOSE_PROJECTIONS_SHIFTS_AT(sums), *weights = shifts + columns;
        const size_t column_bytes = (size_t)sums * width;

        if (column < columns) {
            enose_add_products(projections.sums, weights + column * column_bytes, value, width,
                               enose_flash_byte(shifts + column), projections.sums + sums);
        }
        projections.at = weights + columns * column_bytes;
        projections.sums += sums;
    }
}

/* A class scores as its best prototype. Its feature is that score less its best rival's. */
void enose_projections_finish(enose_projections_t projections, uint8_t stage, uint8_t classes, int16_t *features)
{
    enose_projections_t own = projections;

    for (; stage; stage--) {
        move_on(&own);
    }
    const uint8_t each = enose_projection_prototypes_of(own.at), shift = enose_projection_margin_shift_of(own.at);
    int32_t *scores = own.sums; /* each takes the place of a sum that has been read already */

    for (uint8_t k = 0; each > 1 && k < classes; k++) {
        scores[k] = *enose_highest(own.sums + (size_t)k * each, each, NULL);
    }
    const int32_t *first = enose_highest(scores, classes, NULL), *second = enose_highest(scores, classes, first);
    for (; classes; classes--, scores++) {
        *features++ = enose_saturate(enose_shift_down(enose_lead(scores, scores == first ? second : first), shift));
    }
}

#endif
