#include "enose_naming.h"

#include "enose_unknown.h"
#include "enose_venn.h"

void enose_naming_open(enose_naming_t *naming, const enose_image_t *image, uint8_t window, int32_t *sums, int16_t *x)
{
    enose_scorer_open(&naming->scorer, image, window, sums, x);
    naming->venn = enose_image_find(image, window, ENOSE_TAG_VENN);
    naming->unknown = enose_image_find(image, window, ENOSE_TAG_UNKNOWN);
}

bool enose_naming_finish_stage(enose_naming_t *naming, bool lenient, enose_answer_t *answer)
{
    enose_scorer_t *scorer = &naming->scorer;
    const uint8_t stage = scorer->stage;

    enose_scorer_finish_stage(scorer, answer->scores);
    answer->outputs = enose_stages_outputs_of(scorer->section);
    answer->known = enose_venn_place(naming->venn, stage, answer) &&
                    enose_unknown_is_near(naming->unknown, stage, scorer, answer->best, lenient);
    naming->recognised |= answer->known;
    if (!answer->known && scorer->stage < scorer->stages) {
        return false;
    }
    enose_venn_count(naming->venn, answer);
    return true;
}

void enose_naming_refuse(const enose_naming_t *naming, enose_answer_t *answer)
{
    answer->known = 0;
    enose_venn_count(naming->venn, answer);
}
