#include "enose_teaching.h"

/* Counts are halved when they reach this. With no examples to keep, only the 16 bits in which taught and trained
 * counts are added limit them. */
#define MOST_COUNTED (ENOSE_WITH_SPACE ? 64u : 32767u)
#define MOST_HALVINGS 15u
/* A reading's example is final once the response has not grown by a 64th for so many readings. */
#define CALM_READINGS 3
#define GROWTH_SHIFT 6

ENOSE_ONE_COPY void enose_teaching_count(enose_counts_t *counts, bool was_right)
{
    if (counts->total >= MOST_COUNTED) {
        counts->right /= 2;
        counts->total /= 2;
    }
    counts->right = (enose_count_t)(counts->right + was_right);
    counts->total++;
}

void enose_teaching_apply(const enose_unit_t *unit, enose_answer_t *answer)
{
    const enose_counts_t *own = &unit->taught[answer->category];
    const uint8_t wrong = ENOSE_WITH_SPACE ? (uint8_t)(own->total - own->right) : 0;
    uint16_t right = 0, total = 0;

    if (!answer->stale && !(ENOSE_WITH_SPACE && answer->vague)) {
        const uint8_t halvings = wrong < MOST_HALVINGS ? wrong : MOST_HALVINGS;

        right = (uint16_t)((answer->right >> halvings) + own->right);
        total = (uint16_t)((answer->total >> halvings) + own->total);
    }
    answer->right = right;
    answer->total = total;
}

#if ENOSE_WITH_SPACE

#define SEEN_BY_ANY (ENOSE_EXAMPLE_SEEN | ENOSE_EXAMPLE_SEEN << 1)

#if ENOSE_WITH_AMOUNTS
static int16_t seen_exponent(const enose_teaching_t *teaching, const enose_heads_t *heads, uint8_t window, uint8_t k)
{
    const enose_scorer_t *scorer = &heads[window].scorer;
    int16_t *x = scorer->x;

#if ENOSE_WITH_SLIDING
    int16_t of_reading[ENOSE_READING_SLOTS];

    if (window == ENOSE_WINDOWS - 1) {
        enose_copy(of_reading, teaching->columns, sizeof teaching->columns);
        x = of_reading;
    }
#else
    (void)teaching;
#endif
    return enose_amounts_exponent(scorer->sections, x, (uint8_t)(scorer->stages - 1), k);
}

ENOSE_THUMB_APART void enose_teaching_correct_amounts(const enose_teaching_t *teaching, const enose_heads_t *heads,
                                                      enose_unit_t *unit)
{
    const enose_example_t *sight = &teaching->sight;

    for (uint8_t window = 0; teaching->exponent && window < ENOSE_WINDOWS; window++) {
        const int16_t own = enose_amounts_own_exponent(&enose_sections[window], sight->label);

        if (own >= 0 && sight->flags & ENOSE_EXAMPLE_SEEN << window) {
            const int16_t seen = seen_exponent(teaching, heads, window, (uint8_t)own);
            const int16_t correction = enose_saturate(enose_difference(teaching->exponent, seen));

            unit->corrections[sight->label][window] = correction | 1; /* never 0, which stands for none */
        }
    }
}
#endif

ENOSE_THUMB_APART bool enose_teaching_make_example(const enose_teaching_t *teaching, enose_unit_t *unit)
{
    const uint8_t seen = teaching->sight.flags & SEEN_BY_ANY;
    const enose_sections_t *first = &enose_sections[seen & ENOSE_EXAMPLE_SEEN ? 0 : ENOSE_WINDOWS - 1];

    unit->example_count--; /* it is no witness for itself */
    const bool disputed = seen && enose_examples_dispute(first, unit, &teaching->sight);
    enose_example_t *example = &unit->examples[unit->example_count++];

    enose_copy(example, &teaching->sight, sizeof *example);
    if (disputed) {
        example->flags |= ENOSE_EXAMPLE_DISPUTED;
    }
    return !disputed;
}

void enose_teaching_begin(enose_teaching_t *teaching, bool same_gas)
{
    teaching->sight.flags = (uint8_t)(same_gas ? teaching->sight.flags & ENOSE_EXAMPLE_SEEN : 0);
    teaching->peak = 0;
    teaching->following = true;
}

void enose_teaching_see(enose_teaching_t *teaching, enose_heads_t *heads, uint8_t window)
{
    const enose_scorer_t *scorer = &heads[window].scorer;

    enose_examples_locate(scorer->sections, scorer->x, teaching->sight.points[window]);
    teaching->sight.flags = (uint8_t)(teaching->sight.flags | (window ? ENOSE_EXAMPLE_SEEN << 1 : ENOSE_EXAMPLE_SEEN));
#if ENOSE_WITH_AMOUNTS && ENOSE_WITH_SLIDING
    if (window == ENOSE_WINDOWS - 1) {
        enose_copy(teaching->columns, scorer->x, sizeof teaching->columns);
    }
#endif
}

ENOSE_ONE_COPY void enose_teaching_read(enose_teaching_t *teaching, enose_heads_t *heads, bool in_gas, int32_t excess)
{
    const int32_t peak = teaching->peak;

    if (teaching->restless) {
        teaching->restless--;
    }
    if (!in_gas) {
        if (peak) {
            teaching->following = false;
        }
    } else if (teaching->following && excess >= peak) {
        teaching->peak = excess;
        if (excess - peak > enose_shift_down(peak, GROWTH_SHIFT)) {
            teaching->restless = CALM_READINGS;
        }
        enose_teaching_see(teaching, heads, ENOSE_WINDOWS - 1);
    }
}

ENOSE_THUMB_APART bool enose_teaching_learn(enose_teaching_t *teaching, enose_unit_t *unit,
                                            const enose_verdict_t *verdict, uint8_t label, int16_t exponent)
{
    enose_example_t *sight = &teaching->sight;
    enose_counts_t *counts = &unit->taught[verdict->category];
    const bool overrules = verdict->known && verdict->best != label;
    const bool wrong_again = overrules && enose_examples_held(unit, label) != ENOSE_HELD_NONE;

    unit->undo.stands = true;
    unit->undo.category = verdict->category;
    enose_copy(&unit->undo.counts, counts, sizeof *counts);
#if ENOSE_WITH_AMOUNTS
    enose_copy(unit->undo.corrections, unit->corrections[label], sizeof unit->undo.corrections);
    teaching->exponent = exponent;
#else
    (void)exponent;
#endif
    enose_teaching_count(counts, verdict->best == label);
    enose_examples_make_room(unit, label);
    sight->label = label;
    sight->flags = (uint8_t)((sight->flags & SEEN_BY_ANY) | (overrules ? ENOSE_EXAMPLE_OVERRULES : 0));
    teaching->open = true;
    unit->example_count++;
    return wrong_again;
}

bool enose_teaching_undo(enose_teaching_t *teaching, enose_unit_t *unit)
{
    const enose_example_t *example = &unit->examples[--unit->example_count];

    teaching->open = false;
    unit->undo.stands = false;
    enose_copy(&unit->taught[unit->undo.category], &unit->undo.counts, sizeof unit->undo.counts);
#if ENOSE_WITH_AMOUNTS
    enose_copy(unit->corrections[example->label], unit->undo.corrections, sizeof unit->undo.corrections);
#endif
    return example->flags & ENOSE_EXAMPLE_OVERRULES;
}

#endif
