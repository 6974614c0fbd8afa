#include "enose_heads.h"

#include "enose_venn.h"

ENOSE_ONE_COPY void enose_heads_open(enose_heads_t *heads, uint8_t window, int32_t *sums, int16_t *x)
{
    heads->scorer.sections = &enose_sections[window];
    heads->scorer.sums = sums;
    heads->scorer.x = x;
    heads->scorer.stages = enose_stages_count_of(ENOSE_SECTION(heads->scorer.sections, stages));
}

void enose_heads_take_plain(enose_heads_t *heads, int16_t column)
{
#if ENOSE_WITH_LOGARITHMS
    column = enose_logarithm_of_column(column, ENOSE_LOGARITHMS_KNEE, ENOSE_LOG_OF_KNEE);
#endif
    enose_heads_take(heads, column);
}

#if ENOSE_WITH_SPACE
static bool is_adapted(const enose_heads_t *heads)
{
    return enose_space_adapted_of(ENOSE_SECTION(heads->scorer.sections, space));
}

/* The trained answer stands if it is the nearest class's, or if that class has not been taught. A few examples cannot
 * show how widely a class now varies, so it is given room, and strangers get in. A name that needs that room is vague. */
static void name_as_taught(const enose_heads_t *heads, const enose_unit_t *unit, enose_answer_t *answer)
{
    const enose_sections_t *sections = heads->scorer.sections;
    int8_t point[ENOSE_DIMENSIONS];
    enose_likeness_t nearest;
    const bool within = enose_examples_locate(sections, heads->scorer.x, point);

    nearest.point = point;
    nearest.asked = answer->best;
    enose_examples_nearest(sections, unit->examples, unit->example_count, &nearest);
    if (nearest.taught && !(answer->known && answer->best == nearest.label)) {
        answer->best = nearest.label;
        answer->known = within && nearest.nearness != ENOSE_BEYOND;
        answer->category = enose_venn_taught_category(ENOSE_SECTION(sections, venn));
        enose_venn_count(ENOSE_SECTION(sections, venn), answer);
    } else if (!is_adapted(heads)) {
        return;
    }
    if (nearest.nearness != ENOSE_CLOSE) {
        answer->vague = true;
    }
}
#endif

/* Once a name has been overruled, only a whole window is trusted. */
static bool needs_whole_window(const enose_unit_t *unit)
{
#if ENOSE_WITH_SPACE
    return enose_examples_overrule(unit);
#else
    (void)unit;
    return false;
#endif
}

ENOSE_APART bool enose_heads_finish_stage(enose_heads_t *heads, const enose_unit_t *unit, bool lenient,
                                          enose_answer_t *answer)
{
    enose_scorer_t *scorer = &heads->scorer;
    const bool sure = enose_naming_finish_stage(scorer, lenient, answer);

    if (answer->known) {
        scorer->recognised = true;
    }
    if (scorer->stage < scorer->stages) {
        if (sure && !needs_whole_window(unit)) {
            return true;
        }
        enose_scorer_go_on(scorer);
        return false;
    }
#if ENOSE_WITH_SPACE
    if (unit->example_count || is_adapted(heads)) {
        name_as_taught(heads, unit, answer);
    }
#endif
    return true;
}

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
    enose_amounts_give(&heads->scorer, &leeway, answer);
#endif
}
