#include "enose_heads.h"

#include "enose_venn.h"

void enose_heads_open(enose_heads_t *heads, uint8_t window, int32_t *sums, int16_t *x)
{
    heads->scorer.sections = &enose_sections[window];
    heads->scorer.sums = sums;
    heads->scorer.x = x;
    heads->scorer.stages = enose_stages_count_of(ENOSE_SECTION(heads->scorer.sections, stages));
#if ENOSE_WITH_LOGARITHMS
    heads->knee = enose_knee(ENOSE_LOGARITHMS_KNEE);
#endif
}

void enose_heads_take_plain(enose_heads_t *heads, int16_t column)
{
#if ENOSE_WITH_LOGARITHMS
    column = enose_logarithm_of_column(column, heads->knee);
#endif
    enose_heads_take(heads, column);
}

#if ENOSE_WITH_SPACE
/* The trained answer stands if it is the nearest class's, or if that class has not been taught. */
static void name_as_taught(const enose_heads_t *heads, const enose_unit_t *unit, enose_answer_t *answer)
{
    const enose_sections_t *sections = heads->scorer.sections;
    int8_t point[ENOSE_DIMENSIONS];
    enose_likeness_t nearest;
    const bool within = enose_examples_locate(sections, heads->scorer.x, point);

    enose_examples_nearest(sections, unit->examples, unit->example_count, point, answer->best, &nearest);
    if (nearest.taught && !(answer->known && answer->best == nearest.label)) {
        answer->best = nearest.label;
        answer->known = within && nearest.reached;
        answer->category = enose_venn_taught_category(ENOSE_SECTION(sections, venn));
        enose_venn_count(ENOSE_SECTION(sections, venn), answer);
    }
}
#endif

ENOSE_APART bool enose_heads_finish_stage(enose_heads_t *heads, const enose_unit_t *unit, bool lenient,
                                          enose_answer_t *answer)
{
    enose_scorer_t *scorer = &heads->scorer;
    const bool sure = enose_naming_finish_stage(scorer, lenient, answer);

    heads->recognised |= answer->known;
#if ENOSE_WITH_SPACE
    if (scorer->stage < scorer->stages) {
        return sure && !enose_examples_overrule(unit); /* once a name has been, only a whole window is trusted */
    }
    if (unit->example_count) {
        name_as_taught(heads, unit, answer);
    }
#else
    (void)unit;
#endif
    return sure;
}

#if ENOSE_WITH_AMOUNTS
ENOSE_ONE_COPY void enose_heads_estimate(enose_heads_t *heads, uint8_t stage)
{
    if (heads->estimated != stage) {
        heads->estimated = stage;
        enose_amounts_estimate(&heads->scorer, stage);
    }
}
#endif

void enose_heads_measure(enose_heads_t *heads, const enose_unit_t *unit, uint8_t pace, enose_answer_t *answer)
{
    const uint8_t stage = (uint8_t)(enose_heads_stage(heads) - 1);

    (void)unit, (void)pace, (void)stage;
    enose_scorer_stop(&heads->scorer);
    answer->gases = 0;
#if ENOSE_WITH_AMOUNTS
    enose_leeway_t leeway = {0, stage, pace, false};

    if (!answer->known || answer->best >= ENOSE_CLASSES) {
        return;
    }
#if ENOSE_WITH_SPACE
    leeway.correction = unit->corrections[answer->best][enose_image_window(heads->scorer.sections)];
    leeway.taught = answer->category == enose_venn_taught_category(ENOSE_SECTION(heads->scorer.sections, venn));
#endif
    enose_heads_estimate(heads, stage);
    enose_amounts_give(&heads->scorer, &leeway, answer);
#endif
}
