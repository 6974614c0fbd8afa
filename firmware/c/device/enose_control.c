#include "enose_control.h"

#include "enose_flash.h"

#define SAMPLE_MASK 0x3FFFFFFFul

static ENOSE_APART bool is_warming(const enose_device_t *device)
{
    return device->warmup_ticks && !device->fed;
}

void enose_control_say_state(enose_device_t *device)
{
    enose_outbox_t *outbox = &device->outbox;
    const enose_warmup_t ticks = device->fed ? 0 : device->warmup_ticks;

    enose_outbox_begin(outbox, ENOSE_MESSAGE_STATE);
    enose_outbox_put_byte(outbox, device->state);
    enose_outbox_put(outbox, (int32_t)((ticks + ENOSE_TICKS_PER_S - 1u) / ENOSE_TICKS_PER_S));
    enose_outbox_put_byte(outbox, device->sequence.phase);
    enose_outbox_put_byte(outbox, device->fault);
    enose_outbox_put_small(outbox, device->fault_channel);
#if ENOSE_WITH_SPACE
    enose_outbox_put_byte(outbox, device->told_stale);
    enose_outbox_put_byte(outbox, device->told_learning);
    enose_outbox_put_small(outbox, device->told_expects);
#endif
    enose_outbox_put_byte(outbox, device->fed);
    enose_outbox_end(outbox);
    device->told_fed = device->fed;
    device->heartbeat_ticks = 0;
}

/* The period that is under way. */
static int32_t sample_number(const enose_device_t *device)
{
    return (int32_t)((device->next_sample - 1) & SAMPLE_MASK);
}

void enose_control_say_phase(enose_device_t *device)
{
    enose_outbox_begin(&device->outbox, ENOSE_MESSAGE_PHASE);
    enose_outbox_put_byte(&device->outbox, device->sequence.phase);
    enose_outbox_put(&device->outbox, sample_number(device));
    enose_outbox_end(&device->outbox);
}

void enose_control_say_sample(enose_device_t *device)
{
    enose_outbox_begin(&device->outbox, ENOSE_MESSAGE_SAMPLE);
    enose_outbox_put(&device->outbox, sample_number(device));
    enose_outbox_put_byte(&device->outbox, ENOSE_ROW_CODES);
    for (uint8_t i = 0; i < ENOSE_ROW_CODES; i++) {
        enose_outbox_put_short(&device->outbox, device->codes[i]);
    }
    enose_outbox_end(&device->outbox);
}

void enose_control_say_reply(enose_device_t *device, enose_word_t command, enose_word_t error)
{
    enose_outbox_begin(&device->outbox, error == ENOSE_WORD_NONE ? ENOSE_MESSAGE_OK : ENOSE_MESSAGE_ERROR);
    enose_outbox_put_byte(&device->outbox, command);
    if (error != ENOSE_WORD_NONE) {
        enose_outbox_put_byte(&device->outbox, error);
    }
    enose_outbox_end(&device->outbox);
}

/* Brings what a `state` message says of teaching up to date. True if that has changed. */
static bool note_teaching(enose_device_t *device)
{
#if ENOSE_WITH_SPACE
    if (device->fault != ENOSE_WORD_NONE || device->fed) {
        enose_round_stop(&device->round);
    }
    const bool stale = enose_pipeline_is_stale(&device->classifier.pipeline);
    const bool learning = enose_classifier_is_learning(&device->classifier);
    const int8_t expects = enose_control_expects(device);

    if (stale == device->told_stale && learning == device->told_learning && expects == device->told_expects) {
        return false;
    }
    device->told_stale = stale;
    device->told_learning = learning;
    device->told_expects = expects;
    return true;
#else
    (void)device;
    return false;
#endif
}

static void change_fault(enose_device_t *device, enose_word_t fault, int8_t channel)
{
    enose_outbox_t *outbox = &device->outbox;

    if (device->fault != ENOSE_WORD_NONE) {
        enose_outbox_begin(outbox, ENOSE_MESSAGE_CLEAR);
        enose_outbox_put_byte(outbox, device->fault);
        enose_outbox_put_byte(outbox, device->told_fed);
        enose_outbox_end(outbox);
    }
    device->fault = fault;
    device->fault_channel = channel;
    if (fault != ENOSE_WORD_NONE) {
        enose_outbox_begin(outbox, ENOSE_MESSAGE_FAULT);
        enose_outbox_put_byte(outbox, fault);
        enose_outbox_put_small(outbox, channel);
        enose_classifier_put_row(&device->classifier, outbox, channel >= 0);
        enose_outbox_put_byte(outbox, device->fed);
        enose_outbox_end(outbox);
    }
}

void enose_control_report(enose_device_t *device)
{
    int8_t channel;
    enose_word_t fault = enose_classifier_fault(&device->classifier, &channel), state;

    if (fault != ENOSE_WORD_MODEL && enose_control_has_hole(device)) {
        fault = device->bus_samples ? ENOSE_WORD_BUS : ENOSE_WORD_MISSED;
        channel = -1;
    }
    if (fault != device->fault || channel != device->fault_channel) {
        change_fault(device, fault, channel);
    }
    if (fault != ENOSE_WORD_NONE) {
        state = ENOSE_WORD_FAULT;
    } else if (is_warming(device)) {
        state = ENOSE_WORD_WARMING;
    } else {
        state = enose_classifier_state(&device->classifier);
    }
    if (note_teaching(device) || state != device->state || device->fed != device->told_fed) {
        device->state = state;
        enose_control_say_state(device);
    }
}

void enose_control_hello(enose_device_t *device, bool boot)
{
    enose_classifier_say_hello(&device->classifier, &device->outbox, boot);
    if (!boot) {
        enose_control_say_state(device);
    }
}

bool enose_control_step(enose_device_t *device)
{
#if ENOSE_HAS_READINGS
    /* Before this row's answer is queued. On a slow port, each reading would cost a recording some samples. */
    const bool costs_samples = ENOSE_READING_OUTLASTS_A_PERIOD && device->streaming && !device->fed;
    const bool has_room = !costs_samples && enose_outbox_has_room_for_reading(&device->outbox);
#endif
    bool answered =
        enose_classifier_step(&device->classifier, ENOSE_PORT_OF(device), device->codes, &device->outbox, device->fed);

    device->was_busy |= answered;
#if ENOSE_WITH_SPACE
    enose_round_hear(&device->round, &device->classifier.pipeline, (enose_event_t)device->classifier.event);
#endif
    enose_control_report(device);
#if ENOSE_HAS_READINGS
    if (device->classifier.pipeline.has_reading && has_room) {
        enose_classifier_say_reading(&device->classifier, &device->outbox, device->fault, false, device->fed);
    }
#endif
    return answered;
}

/* A window with a hole in it must not give an answer. */
static void abandon_measurement(enose_device_t *device)
{
    enose_classifier_reset(&device->classifier);
    if (ENOSE_HAS_SEQUENCE && enose_sequence_stop(&device->sequence, ENOSE_PORT_OF(device))) {
        enose_control_say_phase(device);
    }
}

void enose_control_lose_sample(enose_device_t *device, uint8_t *samples_needed)
{
    *samples_needed = ENOSE_PERIODS_PER_S;
    abandon_measurement(device);
    enose_control_report(device);
}

void enose_control_set_fed(enose_device_t *device, bool fed)
{
#if ENOSE_WITH_KEEPING
    /* A bench gets a new unit's clean air and no doubt, and this one's wait in `unit`. */
    enose_classifier_t *classifier = &device->classifier;
    if (!device->fed && enose_pipeline_unkept(&classifier->pipeline) != ENOSE_UNKEPT_NOTHING) {
        enose_keeper_save(&classifier->keeper, &classifier->pipeline, &classifier->store);
    }
#endif
    abandon_measurement(device);
    enose_classifier_start(&device->classifier, !fed);
    device->fed = fed;
    device->held_codes = device->bus_samples = device->missed_samples = 0;
    enose_control_report(device);
}

void enose_control_skip_warmup(enose_device_t *device)
{
    /* A trigger given to cold sensors is not kept for later. */
    if (is_warming(device)) {
        enose_classifier_reset(&device->classifier);
    }
    device->warmup_ticks = 0;
    enose_control_report(device);
}

ENOSE_APART void enose_control_measure(enose_device_t *device)
{
    if (device->fed || device->warmup_ticks) {
        return;
    }
    if (ENOSE_HAS_SEQUENCE) {
        device->sequence.starting = true;
    } else {
        enose_classifier_trigger(&device->classifier);
    }
}

#if ENOSE_HAS_READINGS
enose_word_t enose_control_zero(enose_device_t *device)
{
    if (device->fault != ENOSE_WORD_NONE || is_warming(device)) {
        return ENOSE_WORD_BUSY;
    }
    if (!enose_pipeline_zero(&device->classifier.pipeline)) {
        return ENOSE_WORD_NO_AIR;
    }
    if (!device->fed) {
        device->classifier.keeper.asked = true;
    }
    return ENOSE_WORD_NONE;
}
#else
/* With no readings, all that the device knows of the air is whether its alarm stands. */
enose_word_t enose_control_zero(enose_device_t *device)
{
    return enose_control_forget_air(device);
}
#endif

enose_word_t enose_control_forget_air(enose_device_t *device)
{
    abandon_measurement(device);
    enose_classifier_forget_air(&device->classifier);
#if ENOSE_HAS_READINGS
    if (!device->fed) {
        device->classifier.keeper.asked = true;
    }
#endif
    enose_control_report(device);
    return ENOSE_WORD_NONE;
}

ENOSE_APART void enose_control_await(enose_device_t *device, enose_word_t command)
{
    device->unfinished = command;
    device->reply_ticks_left = ENOSE_STORE_PATIENCE_TICKS;
    device->next_item = 0;
}

static bool can_change_unasked(const enose_device_t *device)
{
    return device->classifier.usable && !device->fed && device->unfinished == ENOSE_WORD_NONE;
}

bool enose_control_teach(enose_device_t *device, int16_t index, uint32_t steps)
{
    if (!can_change_unasked(device) ||
        enose_classifier_teach(&device->classifier, index, steps, false) != ENOSE_WORD_NONE) {
        return false;
    }
    enose_control_await(device, ENOSE_UNASKED);
    return true;
}

bool enose_control_unteach(enose_device_t *device)
{
    if (!can_change_unasked(device) || enose_classifier_unteach(&device->classifier, false) != ENOSE_WORD_NONE) {
        return false;
    }
    enose_control_await(device, ENOSE_UNASKED);
    return true;
}

enose_word_t enose_control_start_round(enose_device_t *device)
{
#if ENOSE_WITH_SPACE
    if (device->fed || device->state == ENOSE_WORD_FAULT || device->state == ENOSE_WORD_WARMING) {
        return ENOSE_WORD_BUSY;
    }
    enose_round_start(&device->round);
    enose_control_report(device);
    return ENOSE_WORD_NONE;
#else
    (void)device;
    return ENOSE_WORD_NO_LESSON;
#endif
}
