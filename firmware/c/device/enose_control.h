/* The device's state, and the changes to it that both the clock and the commands make. Each says what it changed. */
#ifndef ENOSE_CONTROL_H
#define ENOSE_CONTROL_H

#include "enose_classifier.h"
#include "enose_cycle.h"
#include "enose_heaters.h"
#include "enose_outbox.h"
#include "enose_panel.h"
#include "enose_port.h"
#include "enose_round.h"
#include "enose_sequence.h"

#define ENOSE_LINE_BYTES 62
/* In place of a command's word, for a change that a sketch or a teaching round made. Only its failure is reported. */
#define ENOSE_UNASKED ENOSE_WORD_UNKNOWN

#if ENOSE_WARMUP_TICKS + ENOSE_TICKS_PER_S <= UINT16_MAX
typedef uint16_t enose_warmup_t;
#else
typedef uint32_t enose_warmup_t;
#endif

/* A caller may read the first four members and the last two, and is to write none.
 * The small ones come first, since an AVR's pointer reaches 63 bytes in one instruction. */
typedef struct {
    enose_word_t state;   /* ENOSE_WORD_WARMING, _READY, _MEASURING, _RECOVERING or _FAULT */
    enose_word_t fault;   /* ENOSE_WORD_OPEN, _SHORT, _STUCK, _BUS, _MISSED, _MODEL, or _NONE */
    int8_t fault_channel; /* the sensor, or -1 */
    bool fed;             /* a bench stands in for the ADC */

#if !ENOSE_PORT_IS_FIXED
    const enose_port_t *port;
#endif
    uint32_t now_us, tick_began_us, period_began_us, scan_began_us;
    uint32_t next_sample; /* periods since the start, modulo 2^30 */
    enose_warmup_t warmup_ticks;
    uint8_t heartbeat_ticks;
#if ENOSE_WITH_KEEPING
    uint8_t second_ticks;
    uint16_t button_ticks; /* for which it has been held */
#endif
    uint8_t bus_samples, missed_samples; /* good samples still needed to end that fault */
    bool scanning, streaming, button_was_down, told_fed;
#if ENOSE_WITH_SPACE
    bool told_stale, told_learning;
    int8_t told_expects;
#endif
    bool was_busy; /* answering or storing, in this period */

    uint8_t line_length; /* one more than fits: too long */
    const uint8_t *unread; /* what is left of the line */
    uint8_t held_codes;
    enose_word_t unfinished; /* the command whose reply is still to come, ENOSE_UNASKED or ENOSE_WORD_NONE */
    uint16_t bench_s, next_item;
    uint16_t reply_ticks_left; /* for which a bench's wait for that reply does not count as its silence */
    uint16_t silent_s;         /* that silence, with its ticks */
    uint8_t silent_ticks;

#if ENOSE_WITH_SPACE
    enose_round_t round;
#endif
    enose_sequence_t sequence;
    enose_panel_t panel;
    enose_heaters_t heaters;
#if ENOSE_HAS_CYCLE
    enose_cycle_t cycle;
#endif
    enose_outbox_t outbox;
    uint8_t line[ENOSE_LINE_BYTES + 1]; /* with a newline after it */

    int16_t codes[ENOSE_ROW_CODES];
    enose_classifier_t classifier;
} enose_device_t;

void enose_control_hello(enose_device_t *device, bool boot);
void enose_control_say_state(enose_device_t *device);
void enose_control_say_phase(enose_device_t *device);
void enose_control_say_sample(enose_device_t *device);

/* `error` is ENOSE_WORD_NONE for `ok`. */
void enose_control_say_reply(enose_device_t *device, enose_word_t command, enose_word_t error);

/* Brings `fault` and `state` up to date. */
void enose_control_report(enose_device_t *device);

/* Runs `codes` through the pipeline. True if that gave an answer. */
bool enose_control_step(enose_device_t *device);

/* Raises the fault that `samples_needed` belongs to, and drops the measurement under way. */
void enose_control_lose_sample(enose_device_t *device, uint8_t *samples_needed);

void enose_control_set_fed(enose_device_t *device, bool fed);
void enose_control_skip_warmup(enose_device_t *device);
void enose_control_measure(enose_device_t *device);

/* Take the next two seconds as clean air, or go back to the training data's. ENOSE_WORD_NONE, or the error. */
enose_word_t enose_control_zero(enose_device_t *device);
enose_word_t enose_control_forget_air(enose_device_t *device);

/* Takes no more commands until this one's reply has gone, or its change has been saved. */
void enose_control_await(enose_device_t *device, enose_word_t command);

/* As `confirm` and `unteach` do, but with no reply. `steps` is how much gas there was, or 0. False if nothing was done,
 * as while the last change is still being saved. */
bool enose_control_teach(enose_device_t *device, int16_t index, uint32_t steps);
bool enose_control_unteach(enose_device_t *device);

/* ENOSE_WORD_NONE, or the error. */
enose_word_t enose_control_start_round(enose_device_t *device);

/* The unit is stale, or its latest reading is. */
static inline bool enose_control_is_stale(const enose_device_t *device)
{
#if ENOSE_HAS_READINGS
    if (device->classifier.pipeline.reading.stale) {
        return true;
    }
#endif
#if ENOSE_WITH_SPACE
    return enose_pipeline_is_stale(&device->classifier.pipeline);
#else
    (void)device;
    return false;
#endif
}

/* The class that a teaching round is waiting for, or -1. */
static inline int8_t enose_control_expects(const enose_device_t *device)
{
#if ENOSE_WITH_SPACE
    return enose_round_expects(&device->round);
#else
    (void)device;
    return -1;
#endif
}

static inline bool enose_control_has_hole(const enose_device_t *device)
{
    return device->bus_samples | device->missed_samples;
}

#endif
