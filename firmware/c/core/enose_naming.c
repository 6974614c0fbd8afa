#include "enose_naming.h"

#include "enose_unknown.h"
#include "enose_venn.h"

ENOSE_THUMB_APART bool enose_naming_finish_stage(enose_scorer_t *scorer, bool lenient, enose_answer_t *answer)
{
    const uint8_t *venn = ENOSE_SECTION(scorer->sections, venn);
    const uint8_t stage = scorer->stage;
    const uint8_t outputs = enose_stages_outputs_of(ENOSE_SECTION(scorer->sections, stages));
#if ENOSE_TRACES
    int32_t *scores = answer->scores;
    answer->outputs = outputs;
#else
    int32_t *scores = scorer->sums; /* those of the first stage are done with by the time that there are scores */
#endif

    enose_scorer_finish_stage(scorer, scores);
    const bool is_placed = enose_venn_place(venn, stage, enose_venn_rank(scores, outputs, answer), answer);
    answer->known = enose_unknown_is_near(scorer, stage, answer->best, lenient) && is_placed;
    if (!answer->known && scorer->stage < scorer->stages) {
        return false;
    }
    enose_venn_count(venn, answer);
    return true;
}

void enose_naming_refuse(const enose_scorer_t *scorer, enose_answer_t *answer)
{
    answer->known = 0;
    enose_venn_count(ENOSE_SECTION(scorer->sections, venn), answer);
}
