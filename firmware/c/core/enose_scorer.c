#include "enose_scorer.h"

#include <stdbool.h>
#include <string.h>

#include "enose_projections.h"
#include "enose_trees.h"

ENOSE_APART void enose_scorer_start(enose_scorer_t *scorer)
{
    const uint8_t *projections = ENOSE_SECTION(scorer->sections, projections);

    scorer->column = scorer->kept = 0;
    scorer->stage = 0;
    if (ENOSE_WITH_PROJECTIONS && projections) {
        enose_projections_start(projections, scorer->sums, scorer->stages);
    }
}

void enose_scorer_take(enose_scorer_t *scorer, int16_t column)
{
    const uint8_t *section = ENOSE_SECTION(scorer->sections, stages);
    const uint8_t *projections = ENOSE_SECTION(scorer->sections, projections);
    const uint8_t *kept = section + ENOSE_STAGES_KEPT_AT(scorer->stages);
    const bool has_room = scorer->kept < enose_stages_kept_of(section);

    if (has_room && enose_index_at(kept, scorer->kept) == scorer->column) {
        scorer->x[scorer->kept++] = column;
    }
    if (ENOSE_WITH_PROJECTIONS && projections && scorer->stage < scorer->stages) {
        enose_projections_add(projections, scorer->sums, scorer->stages, scorer->column, column);
    }
    scorer->column++;
}

uint16_t enose_scorer_stage_rows(const enose_scorer_t *scorer)
{
    const uint8_t *stages = ENOSE_SECTION(scorer->sections, stages) + ENOSE_STAGES_STAGES_AT;

    return enose_stage_rows_of(stages + (size_t)scorer->stage * ENOSE_SIZEOF_STAGE);
}

int16_t *enose_scorer_features(const enose_scorer_t *scorer, uint8_t stage)
{
    const uint8_t *section = ENOSE_SECTION(scorer->sections, stages);

    return scorer->x + enose_stages_kept_of(section) + (size_t)stage * enose_stages_classes_of(section);
}

void enose_scorer_finish_stage(enose_scorer_t *scorer, int32_t *scores)
{
    const uint8_t *section = ENOSE_SECTION(scorer->sections, stages);
    const uint8_t *projections = ENOSE_SECTION(scorer->sections, projections);

    if (ENOSE_WITH_PROJECTIONS && projections) {
        enose_projections_finish(projections, scorer->sums, scorer->stage, enose_stages_classes_of(section),
                                 enose_scorer_features(scorer, scorer->stage));
    }
    if (scorer->stage == 0) {
        memset(scores, 0, enose_stages_outputs_of(section) * sizeof *scores);
    }
    enose_trees_add(ENOSE_SECTION(scorer->sections, trees) + ENOSE_TREES_TABLE_AT, scorer->stage++, scorer->x, scores);
}
