#include "enose_messages.h"

#include "enose_flash.h"

#if ENOSE_HAS_READINGS
#define READINGS "true"
#else
#define READINGS "false"
#endif

#define NUMBER "\1"
#define INDEX "\2"
#define BOOL "\3"
#define WORD "\4"
#define THOUSANDTHS "\5"
#define LABEL "\6"
#define AMOUNT "\7"
#define CLASS "\10"
#define LIST(open, item, close) "\12" open item "\13" close
#define NUMBERS LIST("[", NUMBER, "]")

#define OR_NEXT "\14"
#define KEY(name) "\11" name
#define IS(text) "\":" text
#define LINE(type, fields) type "\"" fields "\0"

#if ENOSE_WITH_AMOUNTS
#define SPELT(number) #number
#define SPELT_OUT(name) SPELT(name)
#define DECIMALS SPELT_OUT(ENOSE_DECIMALS)
#define AMOUNTS KEY("ppm") IS(LIST("{", LABEL ":" AMOUNT, "}")) \
                KEY("ppm_range") IS(LIST("{", LABEL ":[" AMOUNT "," AMOUNT "]", "}"))
#else
#define DECIMALS "null"
#define AMOUNTS KEY("ppm") IS("null") KEY("ppm_range") IS("null")
#endif

#if ENOSE_WITH_SPACE
#define TEACHING KEY("stale") BOOL KEY("learning") BOOL KEY("expects") INDEX
#else
#define TEACHING KEY("stale") IS("false") KEY("learning") IS("false") KEY("expects") IS("null")
#endif

#if ENOSE_WITH_SPACE && ENOSE_WINDOWS == 2
#define POINTS NUMBERS "," NUMBERS
#else
#define POINTS NUMBERS
#endif

/* Firmware keeps only the place of a line that it never sends. */
#if ENOSE_HAS_MODEL
#define IF_MODEL(line) line
#else
#define IF_MODEL(line) "\0"
#endif

/* In the order of enose_message_t. */
static const uint8_t formats[] ENOSE_FLASH =
    LINE("hello", KEY("protocol") IS("1") KEY("boot") BOOL KEY("runtime") IS("\"c\",") ENOSE_BOARD_JSON
                  KEY("model") OR_NEXT IS("\"" ENOSE_MODEL_NAME "\"") KEY("classes") IS(LIST("[", CLASS, "]"))
                  KEY("readings") IS(READINGS) KEY("decimals") IS(DECIMALS))
    IS("null") "\0"
    LINE("state", KEY("state") WORD KEY("warmup_s") NUMBER KEY("phase") WORD KEY("fault") WORD
                  KEY("channel") INDEX TEACHING KEY("fed") BOOL)
    LINE("sample", KEY("n") NUMBER KEY("codes") IS(NUMBERS))
    LINE("phase", KEY("phase") WORD KEY("n") NUMBER)
    IF_MODEL(LINE("answer", KEY("label") LABEL KEY("lower") THOUSANDTHS KEY("upper") THOUSANDTHS KEY("best") NUMBER
                   KEY("known") BOOL KEY("right") NUMBER KEY("total") NUMBER KEY("category") NUMBER
                   KEY("scores") IS(NUMBERS) KEY("onset") NUMBER KEY("at") NUMBER KEY("us") NUMBER
                   KEY("max_us") NUMBER KEY("slow") BOOL KEY("stale") BOOL AMOUNTS KEY("fed") BOOL))
    LINE("fault", KEY("fault") WORD KEY("channel") INDEX KEY("at") INDEX KEY("fed") BOOL)
    LINE("clear", KEY("fault") WORD KEY("fed") BOOL)
    IF_MODEL(LINE("count", KEY("category") NUMBER KEY("right") NUMBER KEY("total") NUMBER))
    LINE("ok", KEY("cmd") WORD)
    LINE("error", KEY("cmd") WORD KEY("error") WORD)
#if ENOSE_HAS_READINGS
    LINE("reading", KEY("label") LABEL KEY("best") INDEX KEY("lower") THOUSANDTHS KEY("upper") THOUSANDTHS
                    KEY("fault") WORD KEY("alarm") BOOL KEY("stale") BOOL KEY("right") NUMBER KEY("total") NUMBER
                    KEY("excess") NUMBER KEY("at") INDEX AMOUNTS KEY("fed") BOOL)
#else
    "\0"
#endif
#if ENOSE_WITH_SPACE
    LINE("example", KEY("label") NUMBER KEY("points") IS("[" POINTS "]") KEY("overrules") BOOL KEY("disputed") BOOL)
#endif
#if ENOSE_WITH_SPACE && ENOSE_WITH_AMOUNTS
    LINE("correction", KEY("window") NUMBER KEY("label") NUMBER KEY("by") NUMBER)
#endif
    ;

#define WORD_TEXT(id, text) text "\0"
static const uint8_t words[] ENOSE_FLASH = ENOSE_WORDS(WORD_TEXT);

const uint8_t *enose_word_text(enose_word_t word)
{
    return enose_flash_text(words, word);
}

const uint8_t *enose_message_format(uint8_t message)
{
    return enose_flash_text(formats, message);
}

bool enose_text_equals(const uint8_t *in_flash, const uint8_t *text, uint8_t length)
{
    for (; length && *text && *text == enose_flash_byte(in_flash); length--) {
        text++, in_flash++;
    }
    return !length && !enose_flash_byte(in_flash);
}

enose_word_t enose_word_find(const uint8_t *text, uint8_t length)
{
    const uint8_t *known = words;
    enose_word_t word = 0;

    for (; word < ENOSE_WORD_NONE && !enose_text_equals(known, text, length); word++) {
        known = enose_flash_text(known, 1);
    }
    return word;
}
