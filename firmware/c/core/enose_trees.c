#include "enose_trees.h"

#include "enose_fields.h"
#include "enose_integer.h"

typedef const uint8_t *enose_address_t;
#define ENOSE_FLASH_BYTE enose_flash_byte
static ENOSE_APART int32_t enose_rules_sum(enose_address_t rule, uint16_t count, const int16_t *x);
#include "enose_rules.h"

static ENOSE_IN_PLACE const uint8_t *next_output(const uint8_t *output)
{
    return output + ENOSE_SIZEOF_OUTPUT + (size_t)enose_output_rules_of(output) * ENOSE_RULE_BYTES;
}

ENOSE_ONE_COPY ENOSE_THUMB_APART const uint8_t *enose_trees_find(const uint8_t *table, size_t number)
{
    const uint8_t *output = table + ENOSE_SIZEOF_FOREST;

    for (; number; number--) {
        output = next_output(output);
    }
    return output;
}

void enose_trees_add(const uint8_t *output, const int16_t *x, int32_t *scores, uint8_t count)
{
    for (; count; count--, output = next_output(output)) {
        const int32_t sum = enose_rules_sum(output + ENOSE_SIZEOF_OUTPUT, enose_output_rules_of(output), x);

        enose_add(scores++, sum + enose_output_bias_of(output));
    }
}
