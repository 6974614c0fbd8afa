#include "enose_heads.h"

#include "enose_linear_map.h"
#include "enose_venn.h"

ENOSE_APART void enose_heads_open(enose_heads_t *heads, const enose_image_t *image, uint8_t window, int32_t *sums,
                                  int16_t *x)
{
    enose_naming_open(&heads->naming, image, window, sums, x);
#if ENOSE_WITH_LOGARITHMS
    heads->knee = enose_knee(ENOSE_LOGARITHMS_KNEE);
#endif
#if ENOSE_WITH_SPACE || ENOSE_WITH_AMOUNTS
    const enose_scorer_t *scorer = &heads->naming.scorer;
    const bool slides = window == ENOSE_TAG_SLIDING;
    const uint8_t *maps = enose_linear_map_after(enose_image_find(image, window, ENOSE_TAG_MAPS), ENOSE_DAYS && slides);
#endif
#if ENOSE_WITH_SPACE
    heads->space.section = enose_image_find(image, window, ENOSE_TAG_SPACE);
    heads->space.map = maps;
    heads->space.window = slides ? ENOSE_WINDOWS - 1 : 0;
    heads->space.classes = enose_stages_classes_of(scorer->section);
#endif
#if ENOSE_WITH_AMOUNTS
    heads->measuring.section = enose_image_find(image, window, ENOSE_TAG_AMOUNTS);
    heads->measuring.maps = enose_linear_map_after(maps, ENOSE_WITH_SPACE);
    heads->measuring.trees = enose_image_find(image, window, ENOSE_TAG_AMOUNT_TREES);
    heads->measuring.exponents = enose_scorer_features(scorer, scorer->stages);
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
    int8_t point[ENOSE_DIMENSIONS];
    enose_likeness_t nearest;
    const bool within = enose_examples_locate(&heads->space, heads->naming.scorer.x, point);

    enose_examples_nearest(&heads->space, unit->examples, unit->example_count, point, answer->best, &nearest);
    if (nearest.taught && !(answer->known && answer->best == nearest.label)) {
        answer->best = nearest.label;
        answer->known = within && nearest.reached;
        answer->category = enose_venn_taught_category(heads->naming.venn);
        enose_venn_count(heads->naming.venn, answer);
    }
}

ENOSE_APART bool enose_heads_finish_stage(enose_heads_t *heads, const enose_unit_t *unit, bool lenient,
                                          enose_answer_t *answer)
{
    const enose_scorer_t *scorer = &heads->naming.scorer;
    const bool sure = enose_naming_finish_stage(&heads->naming, lenient, answer);

    if (scorer->stage < scorer->stages) {
        return sure && !enose_examples_overrule(unit); /* once a name has been, only a whole window is trusted */
    }
    if (unit->example_count) {
        name_as_taught(heads, unit, answer);
    }
    return true;
}
#else
ENOSE_APART bool enose_heads_finish_stage(enose_heads_t *heads, const enose_unit_t *unit, bool lenient,
                                          enose_answer_t *answer)
{
    (void)unit;
    return enose_naming_finish_stage(&heads->naming, lenient, answer);
}
#endif

void enose_heads_measure(enose_heads_t *heads, const enose_unit_t *unit, uint8_t pace, enose_answer_t *answer)
{
    const uint8_t stage = (uint8_t)(enose_heads_stage(heads) - 1);

    (void)unit, (void)pace, (void)stage;
    enose_scorer_stop(&heads->naming.scorer);
    answer->gases = 0;
#if ENOSE_WITH_AMOUNTS
    enose_leeway_t leeway = {0, pace, false};

    if (!answer->known || answer->best >= ENOSE_CLASSES) {
        return;
    }
#if ENOSE_WITH_SPACE
    leeway.correction = unit->corrections[answer->best][heads->space.window];
    leeway.taught = answer->category == enose_venn_taught_category(heads->naming.venn);
#endif
    enose_amounts_estimate(&heads->measuring, stage, heads->naming.scorer.x);
    enose_amounts_give(&heads->measuring, &leeway, answer);
#endif
}
