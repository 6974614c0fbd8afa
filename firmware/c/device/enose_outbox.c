#include "enose_outbox.h"

#include <string.h>

#include "enose_flash.h"

#define OVERFLOWED (ENOSE_OUTBOX_BYTES + 1)

static const uint8_t line_start[] ENOSE_FLASH = "{\"type\":\"";
static const uint8_t line_end[] ENOSE_FLASH = "}\r\n";

static void push(enose_outbox_t *outbox, uint8_t byte)
{
    const unsigned at = (unsigned)outbox->first + outbox->used;

    if (outbox->used >= ENOSE_OUTBOX_BYTES) {
        outbox->used = OVERFLOWED;
        return;
    }
    outbox->queue[at < ENOSE_OUTBOX_BYTES ? at : at - ENOSE_OUTBOX_BYTES] = byte;
    outbox->used++;
}

static ENOSE_APART uint8_t pop(enose_outbox_t *outbox)
{
    uint8_t byte = outbox->queue[outbox->first];

    if (++outbox->first == ENOSE_OUTBOX_BYTES) {
        outbox->first = 0;
    }
    outbox->used--;
    return byte;
}

void enose_outbox_begin(enose_outbox_t *outbox, enose_message_t message)
{
    outbox->used_before = outbox->used;
    push(outbox, message);
}

/* Seven bits a byte, lowest first, with the top bit set in all but the last. That one's bit 6 is the sign. */
void enose_outbox_put(enose_outbox_t *outbox, int32_t value)
{
    for (; value < -0x40 || value >= 0x40; value >>= 7) {
        push(outbox, (uint8_t)(value | 0x80));
    }
    push(outbox, (uint8_t)(value & 0x7F));
}

void enose_outbox_put_short(enose_outbox_t *outbox, int16_t value)
{
    enose_outbox_put(outbox, value);
}

ENOSE_APART void enose_outbox_put_byte(enose_outbox_t *outbox, uint8_t value)
{
    enose_outbox_put_short(outbox, value);
}

ENOSE_APART void enose_outbox_put_small(enose_outbox_t *outbox, int8_t value)
{
    enose_outbox_put_short(outbox, value);
}

ENOSE_APART void enose_outbox_put_from(enose_outbox_t *outbox, const int32_t *value)
{
    enose_outbox_put(outbox, *value);
}

static int32_t take(enose_outbox_t *outbox)
{
    const uint8_t byte = pop(outbox);

    if (byte & 0x80) {
        return take(outbox) * 0x80 + (byte & 0x7F);
    }
    return (int8_t)(byte & 0x40 ? byte | 0x80 : byte);
}

void enose_outbox_end(enose_outbox_t *outbox)
{
    if (outbox->used == OVERFLOWED) {
        outbox->used = outbox->used_before;
    }
}

static ENOSE_APART void add(enose_outbox_t *outbox, uint8_t byte)
{
    outbox->piece[outbox->piece_length++] = byte;
}

static void add_text(enose_outbox_t *outbox, const uint8_t *in_flash)
{
    for (uint8_t byte; (byte = enose_flash_byte(in_flash)) != 0; in_flash++) {
        add(outbox, byte);
    }
}

/* With a point before its last `decimals` digits. */
static void add_number(enose_outbox_t *outbox, int32_t value, uint8_t decimals)
{
    uint32_t size = (uint32_t)value;
    uint8_t digits[10], count = 0;

    if (value < 0) {
        add(outbox, '-');
        size = 0 - size;
    }
    do {
        digits[count++] = (uint8_t)('0' + size % 10);
        size /= 10;
    } while (size || count <= decimals);
    while (count) {
        if (count == decimals) {
            add(outbox, '.');
        }
        add(outbox, digits[--count]);
    }
}

static void add_word(enose_outbox_t *outbox, enose_word_t word)
{
    bool quoted = word < ENOSE_WORD_FALSE;

    if (quoted) {
        add(outbox, '"');
    }
    add_text(outbox, enose_word_text(word));
    if (quoted) {
        add(outbox, '"');
    }
}

static void open_label(enose_outbox_t *outbox, uint8_t index)
{
    add(outbox, '"');
    outbox->name = enose_flash_text(outbox->labels, index);
}

static void add_escaped(enose_outbox_t *outbox, uint8_t byte)
{
    if (byte < 0x20 || byte == '"' || byte == '\\') {
        add(outbox, '\\');
    }
    if (byte >= 0x20) {
        add(outbox, byte);
        return;
    }
    add(outbox, 'u');
    add(outbox, '0');
    add(outbox, '0');
    add(outbox, (uint8_t)('0' + byte / 16));
    add(outbox, (uint8_t)(byte % 16 < 10 ? '0' + byte % 16 : 'a' - 10 + byte % 16));
}

static void continue_label(enose_outbox_t *outbox)
{
    uint8_t byte = enose_flash_byte(outbox->name++);

    if (!byte) {
        add(outbox, '"');
        outbox->name = NULL;
        return;
    }
    if (ENOSE_PLAIN_LABELS) {
        add(outbox, byte);
    } else {
        add_escaped(outbox, byte);
    }
}

static ENOSE_APART uint8_t next_in_format(enose_outbox_t *outbox)
{
    return enose_flash_byte(outbox->format++);
}

static void start_list(enose_outbox_t *outbox)
{
    const int16_t count = (int16_t)take(outbox);

    if (count >= 0) {
        add(outbox, next_in_format(outbox));
    }
    if (count > 0) {
        outbox->list_count = (uint8_t)count;
        return;
    }
    while (next_in_format(outbox) != ENOSE_LIST_END) {
    }
    if (count < 0) {
        add_word(outbox, ENOSE_WORD_NULL);
        outbox->format++;
    }
}

static void end_list_item(enose_outbox_t *outbox)
{
    if (++outbox->list_next == outbox->list_count) {
        outbox->list_next = outbox->list_count = 0;
        return;
    }
    add(outbox, ',');
    while (enose_flash_byte(outbox->format - 2) != ENOSE_LIST_START) {
        outbox->format--;
    }
}

static void add_field(enose_outbox_t *outbox, uint8_t field)
{
    if (!outbox->list_count) {
        add(outbox, '"');
        add(outbox, ':');
    }
    const int32_t value = take(outbox);
    const uint8_t byte = (uint8_t)value;

    if (field != ENOSE_FIELD_NUMBER && value < 0) {
        const bool is_word = field == ENOSE_FIELD_LABEL && (int8_t)value >= -2;
        add_word(outbox, !is_word ? ENOSE_WORD_NULL : (int8_t)value == -1 ? ENOSE_WORD_UNKNOWN : ENOSE_WORD_AIR);
    } else if (field == ENOSE_FIELD_BOOL) {
        add_word(outbox, byte ? ENOSE_WORD_TRUE : ENOSE_WORD_FALSE);
    } else if (field == ENOSE_FIELD_WORD) {
        add_word(outbox, byte);
    } else if (field == ENOSE_FIELD_LABEL) {
        open_label(outbox, byte);
    } else {
        const uint8_t amount_decimals = field == ENOSE_FIELD_AMOUNT ? ENOSE_DECIMALS : 0;

        add_number(outbox, value, field == ENOSE_FIELD_THOUSANDTHS ? 3 : amount_decimals);
    }
}

/* Spells out the next few bytes, which may be none. False when all has been sent. */
static bool next_piece(enose_outbox_t *outbox)
{
    uint8_t byte;

    outbox->piece_length = outbox->piece_sent = 0;
    if (outbox->name) {
        continue_label(outbox);
        return true;
    }
    if (!outbox->format) {
        if (!outbox->used) {
            return false;
        }
        outbox->format = enose_message_format(pop(outbox));
        add_text(outbox, line_start);
    }
    byte = next_in_format(outbox);
    if (byte >= 0x20) {
        add(outbox, byte);
    } else if (!byte) {
        add_text(outbox, line_end);
        outbox->format = NULL;
    } else if (byte == ENOSE_MODEL_OR_NEXT) {
        if (!outbox->labels) {
            outbox->format = enose_flash_text(outbox->format, 1);
        }
    } else if (byte == ENOSE_KEY_START) {
        add(outbox, ',');
        add(outbox, '"');
    } else if (byte == ENOSE_LIST_START) {
        start_list(outbox);
    } else if (byte == ENOSE_LIST_END) {
        end_list_item(outbox);
    } else if (byte == ENOSE_FIELD_CLASS) {
        open_label(outbox, outbox->list_next);
    } else {
        add_field(outbox, byte);
    }
    return true;
}

void enose_outbox_send(enose_outbox_t *outbox, const enose_port_t *port)
{
    do {
        for (; outbox->piece_sent < outbox->piece_length; outbox->piece_sent++) {
            if (!ENOSE_CALL(port, serial_write, outbox->piece[outbox->piece_sent])) {
                return;
            }
        }
    } while (next_piece(outbox));
}
