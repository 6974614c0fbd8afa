#include "enose_device.h"

#include <stdlib.h>
#include <string.h>

#include "enose_commands.h"
#include "enose_flash.h"

/* The button, held this long, says that the air is clean, and then starts a teaching round. */
#define ZERO_TICKS (3 * ENOSE_TICKS_PER_S)
#define ROUND_TICKS (8 * ENOSE_TICKS_PER_S)
/* Anything shorter is its contacts bouncing. */
#define PRESS_TICKS 3
#define SCAN_DEADLINE_US (ENOSE_PERIOD_US < 50000ul ? ENOSE_PERIOD_US - 1 : 50000ul)

static uint32_t clock_us(const enose_device_t *device)
{
    return ENOSE_ASK(ENOSE_PORT_OF(device), micros);
}

/* True if a span has ended, and then the next has begun. It begins when it was due, so lateness never adds up. */
static ENOSE_ONE_COPY bool has_ended(const enose_device_t *device, uint32_t *began_us, uint32_t span_us)
{
    if (device->now_us - *began_us < span_us) {
        return false;
    }
    *began_us += span_us;
    return true;
}

static inline bool is_button_down(const enose_device_t *device)
{
    return ENOSE_ASK(ENOSE_PORT_OF(device), button_down);
}

/* Whether samples are kept from the pipeline. */
static bool is_paused(const enose_device_t *device)
{
    const bool purging = ENOSE_HAS_SEQUENCE && device->sequence.phase == ENOSE_WORD_PURGE;

    return device->warmup_ticks || enose_control_has_hole(device) || purging;
}

#if ENOSE_WITH_KEEPING
static void watch_button(enose_device_t *device)
{
    if (!is_button_down(device)) {
#if ENOSE_WITH_SPACE
        if (device->button_ticks >= PRESS_TICKS && device->button_ticks < ZERO_TICKS) {
            enose_round_press(&device->round);
        }
#endif
        device->button_ticks = 0;
    } else if (device->button_ticks < ROUND_TICKS) {
        device->button_ticks++;
        if (ENOSE_HAS_READINGS && device->button_ticks == ZERO_TICKS && !device->fed) {
            enose_control_zero(device);
        } else if (device->button_ticks == ROUND_TICKS) {
            enose_control_start_round(device);
        }
    }
}

#if ENOSE_WITH_SPACE
static void tick_round(enose_device_t *device)
{
    enose_round_t *round = &device->round;
    const bool idle = device->unfinished == ENOSE_WORD_NONE;
    const bool gas_has_gone = !ENOSE_WITH_EXPOSURE || device->state == ENOSE_WORD_READY;

    if (!round->ticks_left) {
        return;
    }
    enose_round_tick(round, idle && gas_has_gone && !enose_classifier_is_learning(&device->classifier));
    if (round->due && idle) {
        round->due = false;
        if (enose_control_teach(device, round->label, 0)) {
            enose_round_advance(round);
        }
    }
    enose_control_report(device);
}
#endif

static void tick_keeping(enose_device_t *device)
{
    enose_classifier_t *classifier = &device->classifier;

    watch_button(device);
#if ENOSE_WITH_SPACE
    tick_round(device);
#endif
    if (++device->second_ticks < ENOSE_TICKS_PER_S) {
        return;
    }
    device->second_ticks = 0;
#if ENOSE_HAS_READINGS
    if (!device->fed && is_paused(device)) {
        enose_pipeline_miss_reading(&classifier->pipeline);
        if (enose_outbox_has_room_for_reading(&device->outbox)) {
            enose_classifier_say_reading(classifier, &device->outbox, device->fault, true, false);
        }
    }
#endif
    const bool busy = device->fed || device->unfinished != ENOSE_WORD_NONE || device->state == ENOSE_WORD_MEASURING;
    enose_keeper_second(&classifier->keeper, &classifier->pipeline, &classifier->store, busy);
}
#endif

static ENOSE_APART void tick(enose_device_t *device)
{
    enose_heaters_tick(&device->heaters, ENOSE_PORT_OF(device));
#if ENOSE_HAS_CYCLE
    enose_cycle_tick(&device->cycle);
#endif
    enose_panel_tick(&device->panel, ENOSE_PORT_OF(device), device->state, enose_control_is_stale(device),
                     enose_control_expects(device));
    if (device->warmup_ticks > 1) {
        device->warmup_ticks--;
    } else if (device->warmup_ticks) {
        enose_control_skip_warmup(device);
    }
    enose_commands_tick(device);
    if (!device->fed) {
        enose_classifier_show(&device->classifier, &device->panel, ENOSE_PORT_OF(device));
        enose_panel_show_fault(&device->panel, ENOSE_PORT_OF(device), device->fault != ENOSE_WORD_NONE);
    }
#if ENOSE_WITH_KEEPING
    if (device->classifier.usable) {
        tick_keeping(device);
    }
#endif
    if (device->heartbeat_ticks < ENOSE_TICKS_PER_S) {
        device->heartbeat_ticks++;
    }
}

static void start_scan(enose_device_t *device)
{
    ENOSE_ASK(ENOSE_PORT_OF(device), scan_start);
    device->scan_began_us = clock_us(device); /* not now_us, which catching up may have left behind */
    device->scanning = true;
}

static void stream_sample(enose_device_t *device)
{
    if (device->streaming && enose_outbox_has_room(&device->outbox)) {
        enose_control_say_sample(device);
    }
}

#if ENOSE_HAS_CYCLE

/* The heaters are kept in a step until it has been read. */
static bool holds_ticks(const enose_device_t *device)
{
    return enose_cycle_is_due(&device->cycle);
}

/* `lost` is the count of the fault that has spoilt the step, or NULL. The first whole cycle ends that fault. */
static bool end_step(enose_device_t *device, uint8_t *lost)
{
    const bool is_last = enose_cycle_end_step(&device->cycle, !lost);

    device->scanning = false;
    device->next_sample += is_last;
    if (device->fed) {
        return false;
    }
    if (lost) {
        enose_control_lose_sample(device, lost);
    }
    if (!is_last || !device->cycle.is_whole) {
        return false;
    }
    memcpy(device->codes, device->cycle.row, sizeof device->codes);
    device->bus_samples = device->missed_samples = 0;
    stream_sample(device);
    if (is_paused(device)) {
        enose_control_report(device);
        return false;
    }
    return enose_control_step(device);
}

static void begin_scan_if_due(enose_device_t *device)
{
    device->was_busy = false;
    if (!enose_cycle_is_due(&device->cycle)) {
        return;
    }
    if (enose_cycle_is_on_time(&device->cycle, clock_us(device) - device->tick_began_us)) {
        start_scan(device);
    } else {
        end_step(device, &device->missed_samples);
    }
}

static bool end_scan(enose_device_t *device)
{
    if (ENOSE_CALL(ENOSE_PORT_OF(device), scan_read, device->cycle.scan)) {
        return end_step(device, NULL);
    }
    return has_ended(device, &device->scan_began_us, SCAN_DEADLINE_US + 1) && end_step(device, &device->bus_samples);
}

#else

static bool holds_ticks(const enose_device_t *device)
{
    (void)device;
    return false;
}

static void step_sequence(enose_device_t *device)
{
    if (ENOSE_REPEAT_SEQUENCE && device->sequence.phase == ENOSE_WORD_IDLE && !enose_control_has_hole(device)) {
        enose_control_measure(device);
    }
    if (enose_sequence_step(&device->sequence, ENOSE_PORT_OF(device))) {
        enose_control_say_phase(device);
        if (device->sequence.phase == ENOSE_WORD_BASELINE) {
            enose_classifier_reset(&device->classifier);
            if (!ENOSE_HAS_READINGS) {
                enose_classifier_forget_air(&device->classifier); /* clean air is in, so the latch lets go */
            }
        } else if (device->sequence.phase == ENOSE_WORD_EXPOSE) {
            enose_classifier_trigger(&device->classifier);
        }
    }
}

static void begin_scan_if_due(enose_device_t *device)
{
    bool is_due = false, is_late = false;

    while (has_ended(device, &device->period_began_us, ENOSE_PERIOD_US)) {
        device->next_sample++;
        is_late = is_due;
        is_due = true;
    }
    if (!is_due) {
        return;
    }
    /* A flash erase or a large forest can outlast a period. Outside a window that spoils nothing. */
    const bool missed = is_late && !(device->was_busy && device->state != ENOSE_WORD_MEASURING);
    const bool button_down = is_button_down(device), pressed = button_down && !device->button_was_down;

    device->button_was_down = button_down;
    device->was_busy = false;
    if (device->fed) {
        return;
    }
    if (missed) {
        enose_control_lose_sample(device, &device->missed_samples);
    }
    if (pressed) {
        enose_control_measure(device);
    }
    if (ENOSE_HAS_SEQUENCE) {
        step_sequence(device);
    }
    start_scan(device);
}

static void count_down(uint8_t *samples)
{
    if (*samples) {
        --*samples;
    }
}

static bool end_scan(enose_device_t *device)
{
    if (!ENOSE_CALL(ENOSE_PORT_OF(device), scan_read, device->codes)) {
        if (has_ended(device, &device->scan_began_us, SCAN_DEADLINE_US + 1)) {
            device->scanning = false;
            enose_control_lose_sample(device, &device->bus_samples);
        }
        return false;
    }
    device->scanning = false;
    stream_sample(device);
    if (enose_control_has_hole(device)) {
        count_down(&device->bus_samples);
        count_down(&device->missed_samples);
        enose_control_report(device);
        return false;
    }
    return !is_paused(device) && enose_control_step(device);
}

#endif

void enose_device_init(enose_device_t *device, const enose_port_t *port)
{
    memset(device, 0, sizeof *device);
#if ENOSE_PORT_IS_FIXED
    if (port != &enose_avr_port) {
        abort(); /* it would be ignored: see enose_port.h */
    }
#else
    device->port = port;
#endif
    device->state = device->fault = device->unfinished = ENOSE_WORD_NONE;
    device->fault_channel = -1;
    device->sequence.phase = ENOSE_WORD_IDLE;
    device->warmup_ticks = ENOSE_WARMUP_TICKS;
    device->button_was_down = true;
#if ENOSE_WITH_KEEPING
    device->button_ticks = ROUND_TICKS; /* one that is held from power-on may be stuck */
#endif
    enose_heaters_init(&device->heaters);
#if ENOSE_HAS_CYCLE
    enose_cycle_init(&device->cycle);
#endif
    enose_classifier_init(&device->classifier, ENOSE_PORT_OF(device));
    if (device->classifier.usable) {
        device->outbox.labels = enose_classifier_label(0);
    }
    enose_control_hello(device, true);
    enose_control_report(device);
    device->tick_began_us = clock_us(device);
    device->period_began_us = (uint32_t)(device->tick_began_us - ENOSE_PERIOD_US);
}

static void keep_time(enose_device_t *device)
{
    device->now_us = clock_us(device);
    while (!holds_ticks(device) && has_ended(device, &device->tick_began_us, ENOSE_TICK_US)) {
        tick(device);
    }
}

static void keep_unit(enose_device_t *device)
{
    const bool measuring = device->state == ENOSE_WORD_MEASURING && !device->fed;
    const enose_store_status_t status = enose_classifier_keep(&device->classifier, measuring);

    if (status == ENOSE_STORE_IDLE) {
        return;
    }
    device->was_busy = true;
    if (ENOSE_WITH_SPACE && status != ENOSE_STORE_SAVING) {
        if (status == ENOSE_STORE_FAILED) {
            enose_control_say_reply(device, ENOSE_WORD_NONE, ENOSE_WORD_STORAGE);
        }
        enose_control_report(device);
    }
}

bool enose_device_serve(enose_device_t *device, bool talks)
{
    const enose_port_t *port = ENOSE_PORT_OF(device);
    bool answered = false;

    keep_time(device);
    if (device->scanning) {
        answered = end_scan(device);
    }
    /* Commands share `codes` with a scan. And one could reset the answer before the caller has seen it. */
    if (!device->scanning && !answered) {
        enose_commands_poll(device, talks);
    }
    if (!device->scanning && (device->unfinished == ENOSE_WORD_NONE || device->unfinished == ENOSE_WORD_COUNTS)) {
        keep_unit(device);
    }
    if (device->was_busy && !answered) {
        keep_time(device); /* so that what an erase has taken counts against the period that made it */
    }
    if (!device->scanning && !answered) {
        begin_scan_if_due(device);
    }
    if (device->heartbeat_ticks == ENOSE_TICKS_PER_S && enose_outbox_has_room(&device->outbox)) {
        enose_control_say_state(device);
    }
    if (talks) {
        enose_outbox_send(&device->outbox, port);
    } else {
        enose_outbox_drop(&device->outbox);
    }
    return answered;
}

bool enose_device_poll(enose_device_t *device)
{
    return enose_device_serve(device, true);
}
