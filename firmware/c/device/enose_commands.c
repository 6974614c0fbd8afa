#include "enose_commands.h"

#include "enose_flash.h"

#define OK ENOSE_WORD_NONE
#define BENCH_S 10
#define LONGEST_BENCH_S 3600
#define LEAST_STEPS 2
#define TOO_MANY_STEPS 0x40000000ul
#define LINE_END '\n'

static bool more(enose_device_t *device)
{
    const uint8_t *next = device->unread;

    while (*next == ' ') {
        next++;
    }
    device->unread = next;
    return *next != LINE_END;
}

static bool ends_word(uint8_t byte)
{
    return byte == ' ' || byte == LINE_END;
}

static enose_word_t take_word(enose_device_t *device)
{
    uint8_t length = 0;

    more(device);
    const uint8_t *first = device->unread;
    while (!ends_word(first[length])) {
        length++;
    }
    device->unread = first + length;
    return enose_word_find(first, length);
}

static bool take_number(enose_device_t *device, int16_t *number)
{
    more(device);
    const bool negative = *device->unread == '-';
    const uint8_t *next = device->unread + negative;
    uint16_t size = 0;

    do {
        const uint8_t digit = (uint8_t)(*next++ - '0');

        if (digit > 9 || size > INT16_MAX / 10) {
            return false;
        }
        size = (uint16_t)(size * 10u + digit);
    } while (!ends_word(*next));
    if (size > (unsigned)INT16_MAX + negative) {
        return false;
    }
    device->unread = next;
    *number = (int16_t)(negative ? -(int32_t)size : (int32_t)size);
    return true;
}

static ENOSE_ONE_COPY void append_digit(uint32_t *steps, uint8_t digit)
{
    *steps = *steps <= TOO_MANY_STEPS / 10 ? *steps * 10 + (uint8_t)(digit - '0') : TOO_MANY_STEPS;
}

static bool is_digit(uint8_t byte)
{
    return byte >= '0' && byte <= '9';
}

/* A number of ppm, such as 12.5, in the model's steps. Places beyond those are dropped. There must be two or more,
 * since the exponent of one stands for no amount. A model that gives no amounts takes any number for that least. */
static bool take_steps(enose_device_t *device, uint32_t *steps)
{
    const uint8_t *next = device->unread;
    uint8_t places = ENOSE_DECIMALS;
    bool after_point = false;

    if (!is_digit(*next)) {
        return false;
    }
    for (;; next++) {
        if (*next == '.' && !after_point && is_digit(next[1])) {
            after_point = true;
        } else if (!is_digit(*next)) {
            break;
        } else if (!after_point || places) {
            append_digit(steps, *next);
            places = (uint8_t)(places - after_point);
        }
    }
    for (; places; places--) {
        append_digit(steps, '0');
    }
    device->unread = next;
    if (!ENOSE_WITH_AMOUNTS) {
        *steps = LEAST_STEPS;
    }
    return *steps >= LEAST_STEPS && *steps < TOO_MANY_STEPS;
}

/* Each of these returns OK or the error's word. */

static enose_word_t stream(enose_device_t *device)
{
    enose_word_t word = take_word(device);

    if ((word != ENOSE_WORD_ON && word != ENOSE_WORD_OFF) || more(device)) {
        return ENOSE_WORD_ARGUMENT;
    }
    device->streaming = word == ENOSE_WORD_ON;
    return OK;
}

static enose_word_t bench(enose_device_t *device)
{
    int16_t seconds = BENCH_S;

    if (more(device) && (!take_number(device, &seconds) || seconds < 1 || seconds > LONGEST_BENCH_S || more(device))) {
        return ENOSE_WORD_ARGUMENT;
    }
    device->bench_s = (uint16_t)seconds;
    enose_control_set_fed(device, true);
    return OK;
}

static enose_word_t feed(enose_device_t *device, bool ends_row)
{
    uint8_t count = device->held_codes;

    if (!device->fed) {
        return ENOSE_WORD_NOT_FED;
    }
    device->held_codes = 0;
    do {
        if (count == ENOSE_ROW_CODES || !take_number(device, &device->codes[count++])) {
            return ENOSE_WORD_ARGUMENT;
        }
    } while (more(device));
    if (ends_row != (count == ENOSE_ROW_CODES)) {
        return ENOSE_WORD_ARGUMENT;
    }
    if (ends_row) {
        enose_control_step(device);
    } else {
        device->held_codes = count;
    }
    return OK;
}

static enose_word_t teach(enose_device_t *device, enose_word_t command)
{
    int16_t index;
    uint32_t steps = 0;

    if (command == ENOSE_WORD_TEACH) {
        const uint8_t left = (uint8_t)(device->line + device->line_length - device->unread);

        if (left < 2) {
            return ENOSE_WORD_ARGUMENT;
        }
        index = enose_classifier_find(device->unread + 1, (uint8_t)(left - 1));
    } else if (!take_number(device, &index) || index < 0) {
        return ENOSE_WORD_ARGUMENT;
    } else if (more(device) && (!take_steps(device, &steps) || more(device))) {
        return ENOSE_WORD_ARGUMENT;
    }
    return enose_classifier_teach(&device->classifier, index, steps, device->fed);
}

static enose_word_t forget(enose_device_t *device)
{
    if (!more(device)) {
        const enose_word_t error = enose_classifier_forget(&device->classifier);

        if (error == OK) {
            enose_control_await(device, ENOSE_WORD_FORGET);
        }
        return error;
    }
    return take_word(device) != ENOSE_WORD_AIR || more(device) ? ENOSE_WORD_ARGUMENT : enose_control_forget_air(device);
}

static enose_word_t run(enose_device_t *device)
{
    if (!ENOSE_HAS_SEQUENCE) {
        return ENOSE_WORD_NO_SEQUENCE;
    }
    if (device->fed || device->warmup_ticks) {
        return ENOSE_WORD_BUSY;
    }
    enose_control_measure(device);
    return OK;
}

static enose_word_t obey_plain(enose_device_t *device, enose_word_t command)
{
    if (command == ENOSE_WORD_INFO) {
        enose_control_hello(device, false);
    } else if (command == ENOSE_WORD_TRIGGER) {
        enose_classifier_trigger(&device->classifier);
    } else if (command == ENOSE_WORD_RESET) {
        enose_classifier_reset(&device->classifier);
        enose_control_report(device);
    } else if (command == ENOSE_WORD_SKIP) {
        enose_control_skip_warmup(device);
    } else if (command == ENOSE_WORD_RUN) {
        return run(device);
    } else if (command == ENOSE_WORD_LIVE && device->fed) {
        enose_control_set_fed(device, false);
    } else if (command == ENOSE_WORD_ZERO) {
        return enose_control_zero(device);
    } else if (command == ENOSE_WORD_ROUND) {
        return enose_control_start_round(device);
    } else if (command == ENOSE_WORD_UNTEACH) {
        return enose_classifier_unteach(&device->classifier, device->fed);
    }
    return OK;
}

static enose_word_t obey(enose_device_t *device, enose_word_t command)
{
    if (command >= ENOSE_WORD_TRIGGER && !device->classifier.usable) {
        return ENOSE_WORD_NO_MODEL;
    }
    switch (command) {
    case ENOSE_WORD_STREAM:
        return stream(device);
    case ENOSE_WORD_BENCH:
        return bench(device);
    case ENOSE_WORD_FEED:
    case ENOSE_WORD_PART:
        return feed(device, command == ENOSE_WORD_FEED);
    case ENOSE_WORD_TEACH:
    case ENOSE_WORD_CONFIRM:
        return teach(device, command);
    case ENOSE_WORD_FORGET:
        return forget(device);
    default:
        return more(device) ? ENOSE_WORD_ARGUMENT : obey_plain(device, command);
    }
}

static void reply(enose_device_t *device, enose_word_t command, enose_word_t error)
{
    enose_control_say_reply(device, command, error);
    if (error == OK) {
        device->silent_s = device->silent_ticks = 0;
    }
    device->unfinished = ENOSE_WORD_NONE;
}

static void obey_line(enose_device_t *device)
{
    device->unread = device->line;
    enose_word_t command = take_word(device), error;

    if (command > ENOSE_WORD_FORGET) {
        reply(device, ENOSE_WORD_NONE, ENOSE_WORD_UNKNOWN);
        return;
    }
    error = obey(device, command);
    if (error == OK && command >= ENOSE_WORD_TEACH && command != ENOSE_WORD_FORGET) {
        enose_control_await(device, command);
    }
    if (device->unfinished == ENOSE_WORD_NONE) {
        reply(device, command, error);
    }
}

static void finish_save(enose_device_t *device)
{
    const enose_store_status_t status = enose_classifier_save(&device->classifier);
    const enose_word_t error = status == ENOSE_STORE_SAVED ? OK : ENOSE_WORD_STORAGE;

    device->was_busy = true;
    if (status == ENOSE_STORE_SAVING) {
        return;
    }
#if ENOSE_WITH_SPACE
    if (error != OK && device->unfinished == ENOSE_UNASKED) {
        enose_round_stop(&device->round);
    }
    enose_control_report(device);
#endif
    if (device->unfinished != ENOSE_UNASKED) {
        reply(device, device->unfinished, error);
    } else if (error != OK) {
        reply(device, ENOSE_WORD_NONE, error);
    }
    device->unfinished = ENOSE_WORD_NONE;
}

/* `counts` goes out a line at a time, and the others wait for the store. */
static void finish(enose_device_t *device, bool talks)
{
    if (!talks || device->unfinished != ENOSE_WORD_COUNTS) {
        finish_save(device);
    } else if (!enose_classifier_say_taught(&device->classifier, &device->outbox, device->next_item++)) {
        reply(device, ENOSE_WORD_COUNTS, OK);
    }
}

void enose_commands_poll(enose_device_t *device, bool talks)
{
    const enose_port_t *port = ENOSE_PORT_OF(device);
    int byte;

    if (!enose_outbox_has_room(&device->outbox)) {
        return;
    }
    if (device->unfinished != ENOSE_WORD_NONE) {
        finish(device, talks);
        return;
    }
    /* Bounded, so that endless input cannot hold up sampling. */
    for (uint8_t read = 0; talks && read < 64 && (byte = ENOSE_ASK(port, serial_read)) >= 0; read++) {
        if (byte != '\n' && byte != '\r') {
            if (device->line_length < ENOSE_LINE_BYTES) {
                device->line[device->line_length++] = (uint8_t)byte;
            } else {
                device->line_length = ENOSE_LINE_BYTES + 1;
            }
        } else if (device->line_length) {
            if (device->line_length > ENOSE_LINE_BYTES) {
                device->held_codes = 0;
                reply(device, ENOSE_WORD_NONE, ENOSE_WORD_TOO_LONG);
            } else {
                device->line[device->line_length] = LINE_END;
                obey_line(device);
            }
            device->line_length = 0;
            return;
        }
    }
}

ENOSE_ONE_COPY void enose_commands_tick(enose_device_t *device)
{
#if ENOSE_HAS_MODEL
    enose_store_tick(&device->classifier.store);
#endif
    if (device->unfinished != ENOSE_WORD_NONE && device->reply_ticks_left) {
        device->reply_ticks_left--;
    } else if (device->fed && device->silent_s == device->bench_s) {
        enose_control_set_fed(device, false);
    } else if (++device->silent_ticks == ENOSE_TICKS_PER_S) {
        device->silent_ticks = 0;
        device->silent_s++;
    }
}
