/* What the classifier says: its answers and readings, its greeting, and what the unit has been taught. */
#include "enose_classifier.h"

ENOSE_APART void enose_classifier_put_row(const enose_classifier_t *classifier, enose_outbox_t *outbox, bool has_row)
{
    if (has_row) {
        enose_outbox_put_from(outbox, &classifier->pipeline.row);
    } else {
        enose_outbox_put_small(outbox, -1);
    }
}

static ENOSE_ONE_COPY int32_t per_case(int32_t value, const enose_answer_t *answer)
{
    return enose_divide(value, (int32_t)answer->total + 1);
}

static void put_interval(enose_outbox_t *outbox, const enose_answer_t *answer)
{
    const int32_t scaled = (int32_t)((uint32_t)answer->right * 1000u);

    enose_outbox_put(outbox, per_case(scaled, answer));
    enose_outbox_put(outbox, per_case(scaled + 999, answer) + 1); /* one more is right, rounded up */
}

static void put_counts(enose_outbox_t *outbox, uint16_t right, uint16_t total)
{
    enose_outbox_put(outbox, right);
    enose_outbox_put(outbox, total);
}

static void put_amounts(enose_outbox_t *outbox, const enose_answer_t *answer)
{
#if ENOSE_WITH_AMOUNTS
    enose_outbox_put_byte(outbox, answer->gases);
    for (uint8_t k = 0; k < ENOSE_GASES && k < answer->gases; k++) {
        enose_outbox_put_byte(outbox, answer->gas[k]);
        enose_outbox_put_from(outbox, &answer->amounts[k].value);
    }
    enose_outbox_put_byte(outbox, answer->gases);
    for (uint8_t k = 0; k < ENOSE_GASES && k < answer->gases; k++) {
        enose_outbox_put_byte(outbox, answer->gas[k]);
        enose_outbox_put_from(outbox, &answer->amounts[k].low);
        enose_outbox_put(outbox, answer->amounts[k].high == ENOSE_ENDLESS ? -1 : answer->amounts[k].high);
    }
#else
    (void)outbox, (void)answer;
#endif
}

#if ENOSE_HAS_READINGS
void enose_classifier_say_reading(const enose_classifier_t *classifier, enose_outbox_t *outbox, enose_word_t fault,
                                  bool paused, bool fed)
{
    const enose_reading_t *reading = &classifier->pipeline.reading;

    enose_outbox_begin(outbox, ENOSE_MESSAGE_READING);
    enose_outbox_put_small(outbox, reading->label);
    enose_outbox_put_small(outbox, (int8_t)(reading->has_best ? reading->naming.best : -1));
    if (reading->label == ENOSE_LABEL_NONE) {
        enose_outbox_put_small(outbox, -1);
        enose_outbox_put_small(outbox, -1);
    } else {
        put_interval(outbox, &reading->naming);
    }
    enose_outbox_put_byte(outbox, fault);
    enose_outbox_put_byte(outbox, classifier->pipeline.alarm);
    enose_outbox_put_byte(outbox, reading->stale);
    put_counts(outbox, reading->naming.right, reading->naming.total);
    enose_outbox_put_from(outbox, &reading->excess);
    enose_classifier_put_row(classifier, outbox, !paused);
    put_amounts(outbox, &reading->naming);
    enose_outbox_put_byte(outbox, fed);
    enose_outbox_end(outbox);
}
#endif

void enose_classifier_say_answer(const enose_classifier_t *classifier, enose_outbox_t *outbox, uint32_t step_us,
                                 bool fed)
{
    const enose_answer_t *answer = &classifier->pipeline.answer;

    enose_outbox_begin(outbox, ENOSE_MESSAGE_ANSWER);
    enose_outbox_put_short(outbox, classifier->named);
    put_interval(outbox, answer);
    enose_outbox_put_byte(outbox, answer->best);
    enose_outbox_put_byte(outbox, answer->known);
    put_counts(outbox, answer->right, answer->total);
    enose_outbox_put_byte(outbox, answer->category);
    enose_outbox_put_byte(outbox, answer->outputs);
    for (uint8_t i = 0; i < answer->outputs; i++) {
        enose_outbox_put_from(outbox, &answer->scores[i]);
    }
    enose_outbox_put_from(outbox, &answer->onset);
    enose_outbox_put_from(outbox, &classifier->pipeline.row);
    enose_outbox_put(outbox, (int32_t)step_us);
    enose_outbox_put_from(outbox, (const int32_t *)&classifier->longest_step_us);
    enose_outbox_put_byte(outbox, answer->slow);
    enose_outbox_put_byte(outbox, answer->stale);
    put_amounts(outbox, answer);
    enose_outbox_put_byte(outbox, fed);
    enose_outbox_end(outbox);
}

void enose_classifier_say_hello(const enose_classifier_t *classifier, enose_outbox_t *outbox, bool boot)
{
    enose_outbox_begin(outbox, ENOSE_MESSAGE_HELLO);
    enose_outbox_put_byte(outbox, boot);
    if (classifier->usable) {
        enose_outbox_put_byte(outbox, ENOSE_CLASSES);
    }
    enose_outbox_end(outbox);
}

static void say_count(const enose_unit_t *unit, enose_outbox_t *outbox, uint8_t category)
{
    const enose_counts_t counts = unit->taught[category];

    if (counts.total) {
        enose_outbox_begin(outbox, ENOSE_MESSAGE_COUNT);
        enose_outbox_put_byte(outbox, category);
        put_counts(outbox, counts.right, counts.total);
        enose_outbox_end(outbox);
    }
}

#if ENOSE_WITH_SPACE
static ENOSE_APART void put_point(enose_outbox_t *outbox, const enose_sections_t *sections, const int8_t *point,
                                  bool seen)
{
    uint8_t left = seen ? enose_examples_dimensions(sections) : 0;

    enose_outbox_put_small(outbox, (int8_t)(seen ? left : -1));
    for (; left; left--) {
        enose_outbox_put_small(outbox, *point++);
    }
}

static ENOSE_APART void say_example(enose_outbox_t *outbox, const enose_example_t *example)
{
    enose_outbox_begin(outbox, ENOSE_MESSAGE_EXAMPLE);
    enose_outbox_put_byte(outbox, example->label);
    for (uint8_t window = 0; window < ENOSE_WINDOWS; window++) {
        put_point(outbox, &enose_sections[window], example->points[window],
                  example->flags & ENOSE_EXAMPLE_SEEN << window);
    }
    enose_outbox_put_byte(outbox, example->flags & ENOSE_EXAMPLE_OVERRULES);
    enose_outbox_put_byte(outbox, example->flags & ENOSE_EXAMPLE_DISPUTED);
    enose_outbox_end(outbox);
}
#endif

#if ENOSE_WITH_SPACE && ENOSE_WITH_AMOUNTS
static void say_correction(const enose_unit_t *unit, enose_outbox_t *outbox, uint8_t index)
{
    const uint8_t window = index / ENOSE_CLASSES, label = index % ENOSE_CLASSES;
    const int16_t correction = unit->corrections[label][window];

    if (correction) {
        enose_outbox_begin(outbox, ENOSE_MESSAGE_CORRECTION);
        enose_outbox_put_byte(outbox, window);
        enose_outbox_put_byte(outbox, label);
        enose_outbox_put_short(outbox, correction);
        enose_outbox_end(outbox);
    }
}
#endif

bool enose_classifier_say_taught(const enose_classifier_t *classifier, enose_outbox_t *outbox, uint16_t item)
{
    const enose_unit_t *unit = &classifier->pipeline.unit;

    if (item < ENOSE_CATEGORIES) {
        say_count(unit, outbox, (uint8_t)item);
        return true;
    }
#if ENOSE_WITH_SPACE
    item = (uint16_t)(item - ENOSE_CATEGORIES);
    if (item < unit->example_count) {
        say_example(outbox, &unit->examples[item]);
        return true;
    }
#if ENOSE_WITH_AMOUNTS
    item = (uint16_t)(item - unit->example_count);
    if (item < ENOSE_WINDOWS * ENOSE_CLASSES) {
        say_correction(unit, outbox, (uint8_t)item);
        return true;
    }
#endif
#endif
    return false;
}
