#include "enose_scorer.h"

#include <stdbool.h>
#include <string.h>

#include "enose_trees.h"

/* A constant where the model has none, so that their code is left out. */
#define has_projections(scorer) (ENOSE_WITH_PROJECTIONS && (scorer)->projections.at)

void enose_scorer_open(enose_scorer_t *scorer, const enose_image_t *image, uint8_t window, int32_t *sums, int16_t *x)
{
    scorer->section = enose_image_find(image, window, ENOSE_TAG_STAGES);
    scorer->trees = enose_image_find(image, window, ENOSE_TAG_TREES) + ENOSE_TREES_TABLE_AT;
    scorer->projections.at = enose_image_find(image, window, ENOSE_TAG_PROJECTIONS);
    scorer->projections.sums = sums;
    scorer->x = x;
    scorer->stages = enose_stages_count_of(scorer->section);
}

ENOSE_APART void enose_scorer_start(enose_scorer_t *scorer)
{
    scorer->column = scorer->kept = 0;
    scorer->stage = 0;
    if (has_projections(scorer)) {
        enose_projections_start(scorer->projections, scorer->stages);
    }
}

void enose_scorer_take(enose_scorer_t *scorer, int16_t column)
{
    const uint8_t *kept = scorer->section + ENOSE_STAGES_KEPT_AT(scorer->stages);
    const bool has_room = scorer->kept < enose_stages_kept_of(scorer->section);

    if (has_room && enose_flash_word(kept, scorer->kept) == scorer->column) {
        scorer->x[scorer->kept++] = column;
    }
    if (has_projections(scorer) && scorer->stage < scorer->stages) {
        enose_projections_add(scorer->projections, scorer->stages, scorer->column, column);
    }
    scorer->column++;
}

uint16_t enose_scorer_stage_rows(const enose_scorer_t *scorer)
{
    const uint8_t *stage = scorer->section + ENOSE_STAGES_STAGES_AT + (size_t)scorer->stage * ENOSE_SIZEOF_STAGE;

    return enose_stage_rows_of(stage);
}

int16_t *enose_scorer_features(const enose_scorer_t *scorer, uint8_t stage)
{
    const uint8_t *section = scorer->section;

    return scorer->x + enose_stages_kept_of(section) + (size_t)stage * enose_stages_classes_of(section);
}

void enose_scorer_finish_stage(enose_scorer_t *scorer, int32_t *scores)
{
    if (has_projections(scorer)) {
        enose_projections_finish(scorer->projections, scorer->stage, enose_stages_classes_of(scorer->section),
                                 enose_scorer_features(scorer, scorer->stage));
    }
    if (scorer->stage == 0) {
        memset(scores, 0, enose_stages_outputs_of(scorer->section) * sizeof *scores);
    }
    enose_trees_add(scorer->trees, scorer->stage++, scorer->x, scores);
}
