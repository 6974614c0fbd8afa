#include "enose_amounts.h"

#include "enose_linear_map.h"
#include "enose_logarithm.h"
#include "enose_trees.h"

#if ENOSE_WITH_AMOUNTS

/* Other sensors, or ones that have drifted, may be an octave off until they are told an amount. */
#define UNCORRECTED_SPREAD (1 << ENOSE_POWER_BITS)

/* `section` is NULL for a window that gives no amounts. */
static uint8_t count_quantities(const uint8_t *section)
{
    return section ? enose_amounts_count_of(section) : 0;
}

static const uint8_t *quantity_at(const uint8_t *section, uint8_t k)
{
    return section + ENOSE_AMOUNTS_QUANTITIES_AT + (size_t)k * ENOSE_SIZEOF_QUANTITY;
}

ENOSE_ONE_COPY int16_t enose_amounts_exponent(const enose_sections_t *sections, int16_t *x, uint8_t stage, uint8_t k)
{
    const uint8_t *map = enose_linear_map_after(ENOSE_SECTION(sections, amount_maps), stage);
    int32_t sum;

    enose_linear_map_apply(map, x, &sum, k);
    const int16_t estimate = enose_saturate(sum);
    if (k >= enose_amounts_count_of(ENOSE_SECTION(sections, amounts))) {
        return estimate; /* a sturdy one has no trees */
    }
    const uint8_t last_stage = (uint8_t)(enose_stages_count_of(ENOSE_SECTION(sections, stages)) - 1);
    x[enose_scorer_features_at(sections, last_stage) + k] = estimate;
    sum = estimate;
    enose_trees_add(enose_trees_find(ENOSE_SECTION(sections, amount_trees), k), x, &sum, 1);
    return enose_saturate(sum);
}

/* Chooses between a quantity's two exponents, and sets how far its range reaches. */
static int16_t choose(const enose_scorer_t *scorer, const enose_leeway_t *leeway, uint8_t k, int32_t *spread)
{
    const uint8_t *section = ENOSE_SECTION(scorer->sections, amounts);
    const uint8_t count = enose_amounts_count_of(section), first_sturdy = enose_amounts_first_sturdy_of(section);
    const uint8_t sturdy_k = (uint8_t)(first_sturdy + k);
    const int16_t fine = enose_amounts_exponent(scorer->sections, scorer->x, leeway->stage, k);
    const int16_t sturdy =
        first_sturdy ? enose_amounts_exponent(scorer->sections, scorer->x, leeway->stage, sturdy_k) : fine;
    const size_t stage_at = (size_t)leeway->stage * (uint8_t)(first_sturdy + count);
    const uint8_t *spreads = section + ENOSE_AMOUNTS_SPREADS_AT(count) + stage_at * sizeof(int16_t);
    const uint16_t moving = (uint16_t)(leeway->pace * enose_amounts_pace_spread_of(section));
    const uint16_t trained = enose_flash_word(spreads, k), tolerance = enose_flash_word(spreads, sturdy_k);
    const uint16_t gap =
        (uint16_t)(fine > sturdy ? (unsigned)fine - (unsigned)sturdy : (unsigned)sturdy - (unsigned)fine);
    uint16_t drifted = 0;

    if (leeway->correction) { /* the example had its own error, and sensors that have moved far have moved unevenly */
        drifted = (uint16_t)(trained + enose_size(leeway->correction) / 2);
    } else if (leeway->taught || gap > (uint16_t)(tolerance + moving)) {
        drifted = UNCORRECTED_SPREAD;
    }
    *spread = (int32_t)(uint16_t)(trained + drifted) + moving;
    return drifted ? sturdy : fine;
}

/* A range is open at an end where the estimate lies beyond the trained levels, and at both if it is `stale`. */
static void open_range(const uint8_t *quantity, int16_t own, bool stale, enose_range_t *amount)
{
    if (stale || own < enose_quantity_least_of(quantity)) {
        amount->low = 0;
    }
    if (stale || own > enose_quantity_most_of(quantity)) {
        amount->high = ENOSE_ENDLESS;
    }
}

static void set_range(int32_t exponent, int32_t spread, enose_range_t *amount)
{
    amount->value = enose_power(exponent);
    amount->low = enose_power(exponent - spread);
    amount->high = enose_power(exponent + spread);
}

void enose_amounts_give(const enose_scorer_t *scorer, const enose_leeway_t *leeway, enose_answer_t *answer)
{
    const uint8_t *section = ENOSE_SECTION(scorer->sections, amounts);

    for (uint8_t k = 0; k < count_quantities(section); k++) {
        const uint8_t *quantity = quantity_at(section, k);

        if (enose_quantity_label_of(quantity) == answer->best) {
            const uint8_t place = ENOSE_GASES > 1 ? answer->gases : 0;
            enose_range_t *amount = &answer->amounts[place];
            int32_t spread;
            const int16_t own = choose(scorer, leeway, k, &spread);

            answer->gas[place] = enose_quantity_gas_of(quantity);
            set_range((int32_t)own + leeway->correction, spread, amount);
            open_range(quantity, own, answer->stale, amount);
            answer->gases++;
        }
    }
}

ENOSE_ONE_COPY int16_t enose_amounts_own_exponent(const enose_sections_t *sections, uint8_t label)
{
    const uint8_t *section = ENOSE_SECTION(sections, amounts);

    for (uint8_t k = 0; k < count_quantities(section); k++) {
        const uint8_t *quantity = quantity_at(section, k);

        if (enose_quantity_label_of(quantity) == label && enose_quantity_gas_of(quantity) == label) {
            return enose_amounts_first_sturdy_of(section) + k;
        }
    }
    return -1;
}

#endif
