#include "enose_trees.h"

#include "enose_flash.h"
#include "enose_integer.h"
#include "enose_model.h"

typedef const uint8_t *enose_address_t;
#define ENOSE_FLASH_BYTE enose_flash_byte
#include "enose_rules.h"

/* The table's header repeats the widths that enose_model.h gives at compile time. After it, each output of
 * each stage has an int32 bias, a uint16 count, and that many rules. */
#define OUTPUTS_AT 6
#define HEADER_BYTES 8
#define COUNT_AT 4
#define OUTPUT_HEADER_BYTES 6

void enose_trees_add(const uint8_t *table, uint8_t stage, const int16_t *x, int32_t *scores)
{
    const uint8_t *output = table + HEADER_BYTES;
    const uint8_t outputs = enose_flash_byte(table + OUTPUTS_AT); /* its high byte is 0: a class's number is a byte */

    for (int index = -(int)stage * outputs; index < outputs; index++) {
        const uint8_t *rules = output + OUTPUT_HEADER_BYTES;
        const uint16_t count = enose_flash_word(output + COUNT_AT, 0);

        if (index >= 0) { /* the earlier stages' are passed over */
            enose_add(scores, (int32_t)enose_flash_long(output));
            enose_add(scores++, enose_rules_sum(rules, count, x));
        }
        output = rules + (size_t)count * ENOSE_RULE_BYTES;
    }
}
