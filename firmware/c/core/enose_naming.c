#include "enose_naming.h"

#include "enose_unknown.h"
#include "enose_venn.h"

bool enose_naming_finish_stage(enose_scorer_t *scorer, bool lenient, enose_answer_t *answer)
{
    const uint8_t *venn = ENOSE_SECTION(scorer->sections, venn);
    const uint8_t stage = scorer->stage;

    enose_scorer_finish_stage(scorer, answer->scores);
    answer->outputs = enose_stages_outputs_of(ENOSE_SECTION(scorer->sections, stages));
    answer->known =
        enose_venn_place(venn, stage, answer) && enose_unknown_is_near(scorer, stage, answer->best, lenient);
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
