#include "enose_scorer.h"

#include <stdbool.h>

#include "enose_projections.h"
#include "enose_trees.h"

ENOSE_APART void enose_scorer_start(enose_scorer_t *scorer)
{
    const uint8_t *projections = ENOSE_SECTION(scorer->sections, projections);

    scorer->column = scorer->kept = 0;
    scorer->stage = 0;
    scorer->recognised = false;
    if (ENOSE_WITH_PROJECTIONS && projections) {
        enose_projections_start(projections, scorer->sums, scorer->stages);
    }
}

static size_t kept_column(const enose_scorer_t *scorer, size_t slot)
{
    return enose_index_at(ENOSE_SECTION(scorer->sections, stages) + ENOSE_STAGES_KEPT_AT(scorer->stages), slot);
}

/* Into the stages from the present one to just before `end`. */
static ENOSE_ONE_COPY void project(const enose_scorer_t *scorer, uint16_t column, int16_t value, uint8_t end)
{
    const uint8_t *projections = ENOSE_SECTION(scorer->sections, projections);

    if (ENOSE_WITH_PROJECTIONS && projections && scorer->stage < scorer->stages) {
        enose_projections_add(projections, scorer->sums, scorer->stage, end, column, value);
    }
}

/* A column that is kept need not be projected for a later stage, which may never be wanted. */
void enose_scorer_take(enose_scorer_t *scorer, int16_t value)
{
    const uint16_t column = scorer->column++;
    const bool has_room = scorer->kept < enose_stages_kept_of(ENOSE_SECTION(scorer->sections, stages));
    uint8_t end = scorer->stages;

    if (has_room && kept_column(scorer, scorer->kept) == column) {
        scorer->x[scorer->kept++] = value;
        end = (uint8_t)(scorer->stage + 1);
    }
    project(scorer, column, value, end);
}

void enose_scorer_go_on(enose_scorer_t *scorer)
{
    for (size_t slot = 0; slot < scorer->kept; slot++) {
        project(scorer, (uint16_t)kept_column(scorer, slot), scorer->x[slot], (uint8_t)(scorer->stage + 1));
    }
}

uint16_t enose_scorer_stage_rows(const enose_scorer_t *scorer)
{
    const uint8_t *stages = ENOSE_SECTION(scorer->sections, stages) + ENOSE_STAGES_STAGES_AT;

    return enose_stage_rows_of(stages + (size_t)scorer->stage * ENOSE_SIZEOF_STAGE);
}

size_t enose_scorer_features_at(const enose_sections_t *sections, uint8_t stage)
{
    const uint8_t *section = ENOSE_SECTION(sections, stages);

    return enose_stages_kept_of(section) + (size_t)stage * enose_stages_classes_of(section);
}

void enose_scorer_finish_stage(enose_scorer_t *scorer, int32_t *scores)
{
    const uint8_t *section = ENOSE_SECTION(scorer->sections, stages);
    const uint8_t *projections = ENOSE_SECTION(scorer->sections, projections);
    const uint8_t outputs = enose_stages_outputs_of(section);

    if (ENOSE_WITH_PROJECTIONS && projections) {
        enose_projections_finish(projections, scorer->sums, scorer->stage, enose_stages_classes_of(section),
                                 scorer->x + enose_scorer_features_at(scorer->sections, scorer->stage));
    }
    if (scorer->stage == 0) {
        enose_clear(scores, outputs * sizeof *scores);
    }
    const uint8_t *trees = enose_trees_find(ENOSE_SECTION(scorer->sections, trees), (size_t)scorer->stage++ * outputs);
    enose_trees_add(trees, scorer->x, scores, outputs);
}
