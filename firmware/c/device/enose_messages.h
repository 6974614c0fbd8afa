/* The words and lines of the serial protocol. */
#ifndef ENOSE_MESSAGES_H
#define ENOSE_MESSAGES_H

#include <stdbool.h>
#include <stdint.h>

#include "enose_board.h"

#if ENOSE_HAS_MODEL
#include "enose_model.h"
#else
#define ENOSE_MODEL_NAME ""
#define ENOSE_PLAIN_LABELS 1
#define ENOSE_SCORES 0
#define ENOSE_GASES 0
#define ENOSE_DECIMALS 0
#define ENOSE_UNIT_BYTES 0
#define ENOSE_WITH_SPACE 0
#define ENOSE_WITH_AMOUNTS 0
#endif

/* Order matters. Commands from `trigger` on need a model, and those from `teach` on reply later. States,
 * faults and phases are in the order of what they name. */
#define ENOSE_WORDS(WORD)                                                                                    \
    WORD(INFO, "info") WORD(STREAM, "stream") WORD(RESET, "reset") WORD(SKIP, "skip") WORD(RUN, "run")       \
    WORD(LIVE, "live") WORD(FEED, "feed") WORD(PART, "part") WORD(TRIGGER, "trigger") WORD(BENCH, "bench")   \
    WORD(ZERO, "zero") WORD(ROUND, "round") WORD(TEACH, "teach") WORD(CONFIRM, "confirm")                    \
    WORD(UNTEACH, "unteach") WORD(COUNTS, "counts") WORD(FORGET, "forget")                                   \
                                                                                                             \
    WORD(ON, "on") WORD(OFF, "off") WORD(AIR, "air")                                                         \
                                                                                                             \
    WORD(UNKNOWN, "unknown") WORD(TOO_LONG, "too-long") WORD(ARGUMENT, "argument") WORD(BUSY, "busy")        \
    WORD(NO_MODEL, "no-model") WORD(NO_SEQUENCE, "no-sequence") WORD(NOT_FED, "not-fed")                     \
    WORD(NO_CLASS, "no-class") WORD(NO_ANSWER, "no-answer") WORD(STORAGE, "storage") WORD(NO_AIR, "no-air")  \
    WORD(NO_AMOUNT, "no-amount") WORD(NO_LESSON, "no-lesson")                                                \
                                                                                                             \
    WORD(WARMING, "warming") WORD(READY, "ready") WORD(MEASURING, "measuring")                               \
    WORD(RECOVERING, "recovering") WORD(FAULT, "fault")                                                      \
                                                                                                             \
    WORD(OPEN, "open") WORD(SHORT, "short") WORD(STUCK, "stuck") WORD(BUS, "bus") WORD(MISSED, "missed")     \
    WORD(MODEL, "model")                                                                                     \
                                                                                                             \
    WORD(PURGE, "purge") WORD(BASELINE, "baseline") WORD(EXPOSE, "expose") WORD(RECOVER, "recover")          \
    WORD(IDLE, "idle")                                                                                       \
                                                                                                             \
    WORD(FALSE, "false") WORD(TRUE, "true") WORD(NULL, "null")

/* One of ENOSE_WORD_*. */
typedef uint8_t enose_word_t;

#define ENOSE_WORD_ID(id, text) ENOSE_WORD_##id,
enum { ENOSE_WORDS(ENOSE_WORD_ID) ENOSE_WORD_NONE = ENOSE_WORD_NULL };

/* One of ENOSE_MESSAGE_*. */
typedef uint8_t enose_message_t;

enum {
    ENOSE_MESSAGE_HELLO,
    ENOSE_MESSAGE_STATE = ENOSE_MESSAGE_HELLO + 2, /* after hello's other ending */
    ENOSE_MESSAGE_SAMPLE,
    ENOSE_MESSAGE_PHASE,
    ENOSE_MESSAGE_ANSWER,
    ENOSE_MESSAGE_FAULT,
    ENOSE_MESSAGE_CLEAR,
    ENOSE_MESSAGE_COUNT,
    ENOSE_MESSAGE_OK,
    ENOSE_MESSAGE_ERROR,
    ENOSE_MESSAGE_READING,
    ENOSE_MESSAGE_EXAMPLE,
    ENOSE_MESSAGE_CORRECTION
};

/* A format is a line from its type's name to its last value. JSON text holds no byte below 0x20, so those stand for
 * the message's next value. One that is not in a list also stands for the quote and the colon that end its key. */
enum {
    ENOSE_FIELD_NUMBER = 1,
    ENOSE_FIELD_INDEX, /* a number, or null for -1 */
    ENOSE_FIELD_BOOL,
    ENOSE_FIELD_WORD,
    ENOSE_FIELD_THOUSANDTHS, /* or null for -1 */
    ENOSE_FIELD_LABEL,  /* a class's name, or "unknown", "air" or null for -1, -2 or -3 */
    ENOSE_FIELD_AMOUNT, /* in the model's steps, or null for -1 */
    ENOSE_FIELD_CLASS,  /* no value: the name of the class whose index is the place in the list */
    ENOSE_KEY_START,    /* no value, but the comma and the quote before a key */
    ENOSE_LIST_START,   /* how many times to repeat what lies between its brackets, or -1 for null in their place */
    ENOSE_LIST_END,     /* no value. The opening bracket follows the start, and the closing one follows this. */
    ENOSE_MODEL_OR_NEXT /* no value: with no model, the line goes on with the next format */
};

/* Both are in flash, and end with a zero. */
const uint8_t *enose_word_text(enose_word_t word);
const uint8_t *enose_message_format(uint8_t message);

bool enose_text_equals(const uint8_t *in_flash, const uint8_t *text, uint8_t length);

/* The word that `text` spells, or ENOSE_WORD_NONE. */
enose_word_t enose_word_find(const uint8_t *text, uint8_t length);

#endif
