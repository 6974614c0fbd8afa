/* Answers, readings and faults, and the names of labels. */
#include "nose_private.h"

#define THOUSAND 1000

/* The chance lies between right/(total+1) and (right+1)/(total+1), which are rounded outwards. */
static void describe(const enose_answer_t *naming, nose_result_t *result)
{
    const int32_t right = naming->right, cases = (int32_t)naming->total + 1;

    result->lower = (uint16_t)enose_divide(right * THOUSAND, cases);
    result->upper = (uint16_t)enose_divide((right + 1) * THOUSAND + cases - 1, cases);
#if ENOSE_WITH_AMOUNTS
    result->gases = naming->gases;
    for (uint8_t k = 0; k < naming->gases; k++) {
        const enose_range_t *amount = &naming->amounts[k];

        result->amounts[k].value = amount->value;
        result->amounts[k].low = amount->low;
        result->amounts[k].high = amount->high;
        result->amounts[k].gas = (int8_t)naming->gas[k];
    }
#endif
}

static void clear(nose_result_t *result)
{
    enose_clear(result, sizeof *result);
    result->label = result->best = NOSE_NONE;
}

void nose_answer(const nose_t *nose, nose_result_t *answer)
{
    const enose_answer_t *naming = &nose->pipeline.answer;

    clear(answer);
    if (nose->pipeline.has_answer) {
        answer->best = (int8_t)naming->best;
        answer->label = (int8_t)(naming->known ? answer->best : NOSE_UNKNOWN);
        answer->stale = naming->stale;
        answer->slow = naming->slow;
        describe(naming, answer);
    }
}

void nose_reading(const nose_t *nose, nose_result_t *reading)
{
    clear(reading);
#if ENOSE_WITH_SLIDING
    const enose_reading_t *own = &nose->pipeline.reading;

    reading->label = own->label;
    reading->stale = own->stale;
    if (own->has_best) {
        reading->best = (int8_t)own->naming.best;
    } else if (own->label == NOSE_AIR) {
        reading->best = NOSE_AIR;
    }
    if (own->label != NOSE_NONE) {
        describe(&own->naming, reading);
    }
#else
    (void)nose;
#endif
}

bool nose_alarm(const nose_t *nose)
{
    return nose->pipeline.alarm;
}

nose_status_t nose_status(const nose_t *nose)
{
    return ENOSE_WITH_ROW ? NOSE_READY : (nose_status_t)nose->pipeline.state;
}

nose_fault_t nose_fault(const nose_t *nose, uint8_t *input)
{
    if (nose->pipeline.fault && input) {
        *input = nose->pipeline.fault_channel;
    }
    return (nose_fault_t)enose_pipeline_fault(&nose->pipeline);
}

const char *nose_label(const nose_t *nose, int label)
{
    static const char unknown[] ENOSE_FLASH = "unknown", air[] ENOSE_FLASH = "air", none[] ENOSE_FLASH = "";

    nose_select(nose);
    if (label >= 0 && label < ENOSE_CLASSES) {
        return (const char *)enose_image_class((uint8_t)label);
    }
    return label == NOSE_UNKNOWN ? unknown : label == NOSE_AIR ? air : none;
}

static bool is_named(const uint8_t *in_flash, const char *name)
{
    for (; enose_flash_byte(in_flash) == (uint8_t)*name; in_flash++, name++) {
        if (!*name) {
            return true;
        }
    }
    return false;
}

int nose_find(const nose_t *nose, const char *name)
{
    nose_select(nose);
    for (uint8_t label = 0; label < ENOSE_CLASSES; label++) {
        if (is_named(enose_image_class(label), name)) {
            return label;
        }
    }
    return NOSE_NONE;
}

int32_t nose_steps_per_ppm(const nose_t *nose)
{
    int32_t steps = 1;

    nose_select(nose);
    for (int32_t left = ENOSE_DECIMALS; left; left--) {
        steps *= 10;
    }
    return steps;
}
