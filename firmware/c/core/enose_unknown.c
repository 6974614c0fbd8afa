#include "enose_unknown.h"

#include "enose_image.h"
#include "enose_integer.h"

#define SHAPE_ONE 4096
#define SIZE_SHIFT 3
#define DEVIATION_LIMIT 4095

static const uint8_t *whitening_of(const uint8_t *unknown, uint8_t classes)
{
    return unknown + ENOSE_UNKNOWN_WHITENING_AT(enose_unknown_probes_of(unknown), classes,
                                                enose_unknown_strengths_of(unknown));
}

/* The probed columns, scaled, less the class's mean. Returns their strength. */
static ENOSE_APART int32_t find_offsets(int16_t *offsets, const uint8_t *unknown, const int16_t *x, uint8_t best)
{
    const uint8_t probes = enose_unknown_probes_of(unknown);
    const uint8_t *means = unknown + ENOSE_UNKNOWN_MEANS_AT(probes) + (size_t)best * probes * sizeof(int16_t);
    int32_t strength = 1;

    for (uint8_t i = 0; i < probes; i++) {
        offsets[i] = x[enose_index_at(unknown + ENOSE_UNKNOWN_SLOTS_AT, i)];
        strength += enose_size(offsets[i]);
    }
    for (uint8_t i = 0; i < probes; i++) {
        const int32_t shape = enose_unknown_by_shape_of(unknown)
                                  ? enose_divide(enose_times(offsets[i], SHAPE_ONE), strength)
                                  : enose_shift_down(offsets[i], SIZE_SHIFT);
        offsets[i] = (int16_t)(shape - (int16_t)enose_flash_word(means, i));
    }
    return strength;
}

/* The squared length of the offsets, once a lower triangle of weights has whitened them. */
static int32_t distance_of(const int16_t *offsets, const uint8_t *unknown, const uint8_t *weight)
{
    int32_t distance = 0;

    for (uint8_t row = 1; row <= enose_unknown_probes_of(unknown); weight += row++ * sizeof(int16_t)) {
        const int32_t sum = enose_sum_products(offsets, weight, row);
        const int16_t deviation = enose_clamp(enose_shift_down(sum, enose_unknown_shift_of(unknown)), DEVIATION_LIMIT);

        enose_add_product(&distance, deviation, deviation, 0);
    }
    return distance;
}

ENOSE_THUMB_APART bool enose_unknown_is_near(enose_scorer_t *scorer, uint8_t stage, uint8_t best, bool lenient)
{
    const uint8_t classes = enose_stages_classes_of(ENOSE_SECTION(scorer->sections, stages));
    const uint8_t *unknown = ENOSE_SECTION(scorer->sections, unknown);
    int16_t offsets[ENOSE_PROBES];

    for (; stage; stage--) {
        const size_t probes = enose_unknown_probes_of(unknown);

        unknown = whitening_of(unknown, classes) + probes * (probes + 1); /* a triangle of int16 */
    }
    const uint8_t *whitening = whitening_of(unknown, classes);
    const int32_t strength = find_offsets(offsets, unknown, scorer->x, best);
    const uint8_t from_end = (uint8_t)(enose_unknown_strengths_of(unknown) ? classes - best : 0);
    const uint8_t *limits = whitening - (size_t)from_end * ENOSE_SIZEOF_STRENGTH;
    int32_t distance = ENOSE_LARGEST;

    if (!enose_unknown_strengths_of(unknown) ||
        (strength >= enose_strength_least_of(limits) && strength <= enose_strength_most_of(limits))) {
        distance = enose_shift_down(distance_of(offsets, unknown, whitening), lenient ? 2 : 0);
    }
    const int32_t limit = enose_unknown_limit_of(unknown);
    /* A known gas is now and then just over the limit, but hardly ever by a quarter. */
    scorer->strange = distance > limit + (limit >> 2);
    return distance <= limit;
}
