#include "enose_classifier.h"

#include <string.h>

typedef char unit_bytes_is_right[sizeof(enose_unit_t) == ENOSE_UNIT_BYTES ? 1 : -1];

void enose_classifier_init(enose_classifier_t *classifier, const enose_port_t *port)
{
    enose_pipeline_t *pipeline = &classifier->pipeline;
    const enose_binding_t *binding = enose_binding_settings(&pipeline->wiring);

    classifier->named = -1;
    if (enose_pipeline_init(pipeline, enose_model) != 0) {
        return;
    }
    if (binding->signature == ENOSE_BOARD_SIGNATURE) {
        classifier->usable = true;
        enose_store_load(&classifier->store, port, binding->former_hash, &pipeline->unit);
        enose_classifier_start(classifier, true);
    }
}

void enose_classifier_reset(enose_classifier_t *classifier)
{
    if (classifier->usable) {
        enose_pipeline_reset(&classifier->pipeline);
    }
    classifier->longest_step_us = 0;
    classifier->same_answer = false;
}

void enose_classifier_start(enose_classifier_t *classifier, bool stored)
{
    if (classifier->usable) {
        enose_pipeline_start(&classifier->pipeline, stored ? &classifier->pipeline.unit : NULL);
    }
}

void enose_classifier_forget_air(enose_classifier_t *classifier)
{
#if ENOSE_WITH_SPACE
    const enose_staleness_t staleness = classifier->pipeline.staleness;
#endif
    enose_classifier_start(classifier, false);
#if ENOSE_WITH_SPACE
    classifier->pipeline.staleness = staleness;
#endif
}

void enose_classifier_show(const enose_classifier_t *classifier, enose_panel_t *panel, const enose_port_t *port)
{
    enose_panel_show(panel, port, classifier->pipeline.alarm, classifier->pipeline.named);
}

ENOSE_APART void enose_classifier_trigger(enose_classifier_t *classifier)
{
    if (classifier->usable) {
        enose_pipeline_trigger(&classifier->pipeline);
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
    const enose_amount_t *const end = answer->amounts + answer->gases;

    enose_outbox_put_byte(outbox, answer->gases);
    for (const enose_amount_t *amount = answer->amounts; amount != end; amount++) {
        enose_outbox_put_byte(outbox, amount->gas);
        enose_outbox_put_from(outbox, &amount->value);
    }
    enose_outbox_put_byte(outbox, answer->gases);
    for (const enose_amount_t *amount = answer->amounts; amount != end; amount++) {
        enose_outbox_put_byte(outbox, amount->gas);
        enose_outbox_put_from(outbox, &amount->low);
        enose_outbox_put(outbox, amount->high == ENOSE_ENDLESS ? -1 : amount->high);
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

static void say_answer(const enose_classifier_t *classifier, enose_outbox_t *outbox, uint32_t step_us, bool fed)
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

bool enose_classifier_step(enose_classifier_t *classifier, const enose_port_t *port, const int16_t *codes,
                           enose_outbox_t *outbox, bool fed)
{
    const enose_answer_t *answer = &classifier->pipeline.answer;
    enose_event_t event;

    if (!classifier->usable) {
        return false;
    }
    const uint32_t began_us = ENOSE_ASK(port, micros);
    event = enose_pipeline_step(&classifier->pipeline, codes);
    const uint32_t step_us = ENOSE_ASK(port, micros) - began_us;
    if (step_us > classifier->longest_step_us) {
        classifier->longest_step_us = step_us;
    }
    classifier->event = (uint8_t)event;
    if (event != ENOSE_EVENT_NONE) {
        classifier->same_answer = false;
    }
    if (event == ENOSE_EVENT_ANSWER) {
        classifier->named = (int16_t)(answer->known ? answer->best : -1);
        say_answer(classifier, outbox, step_us, fed);
    }
    return event == ENOSE_EVENT_ANSWER;
}

enose_word_t enose_classifier_state(const enose_classifier_t *classifier)
{
    return (enose_word_t)(ENOSE_WORD_WARMING + classifier->pipeline.state);
}

ENOSE_APART void enose_classifier_put_row(const enose_classifier_t *classifier, enose_outbox_t *outbox, bool has_row)
{
    if (has_row) {
        enose_outbox_put_from(outbox, &classifier->pipeline.row);
    } else {
        enose_outbox_put_small(outbox, -1);
    }
}

enose_word_t enose_classifier_fault(const enose_classifier_t *classifier, int8_t *channel)
{
    const enose_pipeline_t *pipeline = &classifier->pipeline;

    *channel = -1;
    if (!classifier->usable) {
        return ENOSE_WORD_MODEL;
    }
    if (pipeline->fault == ENOSE_FAULT_NONE) {
        return ENOSE_WORD_NONE;
    }
    *channel = (int8_t)pipeline->fault_channel;
    return (enose_word_t)(ENOSE_WORD_OPEN + pipeline->fault - ENOSE_FAULT_OPEN);
}

const uint8_t *enose_classifier_label(const enose_classifier_t *classifier, uint8_t index)
{
    return enose_image_class(&classifier->pipeline.image, index);
}

int16_t enose_classifier_find(const enose_classifier_t *classifier, const uint8_t *label, uint8_t length)
{
    for (uint8_t index = 0; index < ENOSE_CLASSES; index++) {
        if (enose_text_equals(enose_classifier_label(classifier, index), label, length)) {
            return index;
        }
    }
    return -1;
}

/* False if the last change has yet to be taken back. */
static ENOSE_APART bool begin_change(enose_classifier_t *classifier)
{
#if ENOSE_WITH_SPACE
    classifier->before = classifier->pipeline.staleness;
#endif
    classifier->same_answer = false;
    return !classifier->reverting;
}

/* This save takes the place of any that the keeper has begun or owes, and holds all that it would. */
static ENOSE_APART enose_word_t save_change(enose_classifier_t *classifier, bool fed)
{
#if ENOSE_WITH_KEEPING
    classifier->keeper.saving = false;
#endif
#if ENOSE_WITH_SPACE
    classifier->keeper.lesson = false;
    classifier->pipeline.lesson_closed = false;
    if (!fed) { /* a bench's doubt is not this unit's */
        classifier->pipeline.unit.staleness = classifier->pipeline.staleness;
    }
#else
    (void)fed;
#endif
    enose_store_begin(&classifier->store);
    return ENOSE_WORD_NONE;
}

ENOSE_APART enose_word_t enose_classifier_teach(enose_classifier_t *classifier, int16_t index, uint32_t steps, bool fed)
{
    enose_pipeline_t *pipeline = &classifier->pipeline;
    int16_t exponent = 0;

    if (index < 0 || index >= ENOSE_CLASSES) {
        return ENOSE_WORD_NO_CLASS;
    }
    if (steps) {
        if (!enose_pipeline_measures(pipeline, (uint8_t)index)) {
            return ENOSE_WORD_NO_AMOUNT;
        }
        exponent = enose_exponent(steps);
    }
    if (!begin_change(classifier)) {
        return ENOSE_WORD_STORAGE;
    }
    if (!enose_pipeline_teach_amount(pipeline, (uint8_t)index, exponent)) {
        return ENOSE_WORD_NO_ANSWER;
    }
    classifier->same_answer = true;
    return save_change(classifier, fed);
}

enose_word_t enose_classifier_unteach(enose_classifier_t *classifier, bool fed)
{
    if (ENOSE_WITH_SPACE && !begin_change(classifier)) {
        return ENOSE_WORD_STORAGE;
    }
    return enose_pipeline_unteach(&classifier->pipeline) ? save_change(classifier, fed) : ENOSE_WORD_NO_LESSON;
}

enose_word_t enose_classifier_forget(enose_classifier_t *classifier)
{
    if (!begin_change(classifier)) {
        return ENOSE_WORD_STORAGE;
    }
    enose_pipeline_forget(&classifier->pipeline);
    return save_change(classifier, false);
}

/* An Uno has no RAM for a second copy of the unit, so a change is taken back from the last record. */
static ENOSE_APART void revert(enose_classifier_t *classifier)
{
    classifier->reverting = !enose_store_reload(&classifier->store, ENOSE_UNIT_LESSON_BYTES);
}

enose_store_status_t enose_classifier_save(enose_classifier_t *classifier)
{
    enose_pipeline_t *pipeline = &classifier->pipeline;

#if ENOSE_WITH_SPACE
    if (pipeline->lesson_closed) { /* the unit has changed under the save */
        pipeline->lesson_closed = false;
        enose_store_begin(&classifier->store);
    }
#endif
    const enose_store_status_t status = enose_store_continue(&classifier->store);
    if (status == ENOSE_STORE_FAILED) {
        revert(classifier);
#if ENOSE_WITH_SPACE
        pipeline->staleness = classifier->before;
        pipeline->teaching.open = false;
#endif
        if (classifier->same_answer) {
            pipeline->teachable = true;
        }
    }
    return status;
}

enose_store_status_t enose_classifier_keep(enose_classifier_t *classifier, bool measuring)
{
    if (classifier->reverting) {
        revert(classifier);
        return ENOSE_STORE_IDLE;
    }
#if ENOSE_WITH_KEEPING
    return enose_keeper_poll(&classifier->keeper, &classifier->pipeline, &classifier->store, measuring);
#else
    (void)measuring;
    return ENOSE_STORE_IDLE;
#endif
}

#if ENOSE_WITH_SPACE
ENOSE_APART bool enose_classifier_is_learning(const enose_classifier_t *classifier)
{
    return classifier->pipeline.teaching.open | classifier->pipeline.lesson_closed | classifier->keeper.lesson;
}
#endif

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
static ENOSE_APART void put_point(enose_outbox_t *outbox, const enose_example_space_t *space, const int8_t *point,
                                  bool seen)
{
    uint8_t left = seen ? enose_examples_dimensions(space) : 0;

    enose_outbox_put_small(outbox, (int8_t)(seen ? left : -1));
    for (; left; left--) {
        enose_outbox_put_small(outbox, *point++);
    }
}

static ENOSE_APART void say_example(const enose_pipeline_t *pipeline, enose_outbox_t *outbox,
                                    const enose_example_t *example)
{
    enose_outbox_begin(outbox, ENOSE_MESSAGE_EXAMPLE);
    enose_outbox_put_byte(outbox, example->label);
    for (uint8_t window = 0; window < ENOSE_WINDOWS; window++) {
        put_point(outbox, &pipeline->heads[window].space, example->points[window],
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
        say_example(&classifier->pipeline, outbox, &unit->examples[item]);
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
