#include "enose_venn.h"

#include "enose_fields.h"
#include "enose_integer.h"

int32_t enose_venn_rank(const int32_t *scores, uint8_t count, enose_answer_t *answer)
{
    if (ENOSE_CLASSES <= 2 && count == 1) {
        answer->best = *scores > 0;
        return enose_abs(*scores);
    }
    const int32_t *first = enose_highest(scores, count, NULL), *second = enose_highest(scores, count, first);
    answer->best = (uint8_t)(first - scores);
    return enose_lead(first, second);
}

static uint8_t count_categories(const uint8_t *section)
{
    return enose_venn_categories_of(section);
}

static ENOSE_APART const uint8_t *category_at(const uint8_t *section, uint8_t index)
{
    return section + ENOSE_VENN_CATEGORIES_AT + (size_t)index * ENOSE_SIZEOF_CATEGORY;
}

bool enose_venn_place(const uint8_t *section, uint8_t stage, int32_t gap, enose_answer_t *answer)
{
    uint8_t first = 0, reached = 0;

    const uint8_t *count = section + ENOSE_VENN_COUNTS_AT(count_categories(section));
    for (; stage > 0; stage--, count++) {
        first = (uint8_t)(first + enose_flash_byte(count));
    }
    for (; reached < enose_flash_byte(count); reached++) {
        const uint8_t *category = category_at(section, (uint8_t)(first + reached));

        if (gap < enose_category_least_gap_of(category)) {
            break;
        }
    }
    answer->category = (uint8_t)(first + reached - 1);
    return reached > 0;
}

uint8_t enose_venn_taught_category(const uint8_t *section)
{
    return (uint8_t)(count_categories(section) - 2);
}

void enose_venn_count(const uint8_t *section, enose_answer_t *answer)
{
    answer->vague = !answer->known;
    if (answer->vague) {
        answer->category = (uint8_t)(count_categories(section) - 1);
    }
    const uint8_t *category = category_at(section, answer->category);
    answer->right = enose_category_right_of(category);
    answer->total = enose_category_total_of(category);
}
