/* From scores to a class, its category by the gap to the runner-up, and that category's counts. */
#ifndef ENOSE_VENN_H
#define ENOSE_VENN_H

#include <stdbool.h>

#include "enose_answer.h"

/* Sets `best`, and returns its gap. One score stands for the second of two classes. */
ENOSE_API int32_t enose_venn_rank(const int32_t *scores, uint8_t count, enose_answer_t *answer);

/* Sets `category`. False if the gap reaches none of the stage's categories. */
ENOSE_API bool enose_venn_place(const uint8_t *section, uint8_t stage, int32_t gap, enose_answer_t *answer);

/* That of names from taught examples, in a model with a space. */
ENOSE_API uint8_t enose_venn_taught_category(const uint8_t *section);

/* Sets `right` and `total`. An answer that is not `known` moves to the category of its kind first. */
ENOSE_API void enose_venn_count(const uint8_t *section, enose_answer_t *answer);

#endif
