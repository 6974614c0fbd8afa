#include "enose_classifier.h"

typedef char unit_bytes_is_right[sizeof(enose_unit_t) == ENOSE_UNIT_BYTES ? 1 : -1];

void enose_classifier_init(enose_classifier_t *classifier, const enose_port_t *port)
{
    enose_pipeline_t *pipeline = &classifier->pipeline;
    const enose_binding_t *binding = enose_binding_settings();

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
        enose_classifier_say_answer(classifier, outbox, step_us, fed);
    }
    return event == ENOSE_EVENT_ANSWER;
}

enose_word_t enose_classifier_state(const enose_classifier_t *classifier)
{
    return (enose_word_t)(ENOSE_WORD_WARMING + classifier->pipeline.state);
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

const uint8_t *enose_classifier_label(uint8_t index)
{
    return enose_image_class(index);
}

int16_t enose_classifier_find(const uint8_t *label, uint8_t length)
{
    for (uint8_t index = 0; index < ENOSE_CLASSES; index++) {
        if (enose_text_equals(enose_classifier_label(index), label, length)) {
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
    classifier->pipeline.unit_changed = false;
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
        if (!enose_pipeline_measures((uint8_t)index)) {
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
    if (pipeline->unit_changed) { /* the unit has changed under the save */
        pipeline->unit_changed = false;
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
    return classifier->pipeline.teaching.open | classifier->pipeline.unit_changed | classifier->keeper.lesson;
}
#endif
