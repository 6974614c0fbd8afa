/* Makes a call of the library for each command on standard input, and prints what came of it as lines of JSON.
 * driver.py is its twin. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "nose.h"

static nose_t units[2], *nose = units;
static char word[4096];

static void print_label(int label)
{
    if (label == NOSE_NONE) {
        printf("null, ");
    } else {
        printf("\"%s\", ", nose_label(nose, label));
    }
}

static void print_result(const char *kind, const nose_result_t *result)
{
    const double steps = nose_steps_per_ppm(nose);

    printf("[\"%s\", ", kind);
    print_label(result->label);
    print_label(result->best);
    printf("%d, %d, %d, %d, %d, {", result->lower, result->upper, result->stale, result->slow, nose_alarm(nose));
    for (const nose_amount_t *each = result->amounts; each < result->amounts + result->gases; each++) {
        printf("%s\"%s\": [%.17g, %.17g, %.17g]", each == result->amounts ? "" : ", ", nose_label(nose, each->gas),
               each->value / steps, each->low / steps, each->high == NOSE_ENDLESS ? -1 : each->high / steps);
    }
    puts("}]");
}

static const char *next(void)
{
    return scanf("%4095s", word) == 1 ? word : NULL;
}

static void step(void)
{
    nose_value_t row[NOSE_INPUTS];
    nose_result_t result;
    uint8_t input = 0;

    for (int k = 0; k < NOSE_INPUTS; k++) {
        row[k] = (nose_value_t)strtod(next(), NULL);
    }
    const unsigned events = nose_step(nose, row);
    if (events & NOSE_BAD_ROW) {
        puts("[\"error\", \"row\"]");
    }
    if (events & NOSE_FAULT) {
        static const char *const names[] = {"", "open", "short", "stuck", "weather"};
        const nose_fault_t fault = nose_fault(nose, &input);
        printf("[\"fault\", \"%s\", %d]\n", names[fault], input);
    }
    if (events & NOSE_ANSWER) {
        nose_answer(nose, &result);
        print_result("answer", &result);
    }
    nose_reading(nose, &result);
    if (events & NOSE_READING && result.label != NOSE_NONE) {
        print_result("reading", &result);
    }
}

/* On the heap, at an odd address and of just that size, so that the sanitizers see a read that they should not. */
static const uint8_t *read_file(const char *path, size_t *size)
{
    static uint8_t whole[1 << 20], *kept[4096], **free_place = kept;
    FILE *file = fopen(path, "rb");

    *size = fread(whole, 1, sizeof whole, file);
    fclose(file);
    *free_place = malloc(*size + 1);
    return memcpy(*free_place++ + 1, whole, *size);
}

static void save(const char *path)
{
    uint8_t state[NOSE_STATE_BYTES];
    FILE *file = fopen(path, "wb");

    nose_save(nose, state);
    fwrite(state, 1, sizeof state, file);
    fclose(file);
}

static nose_error_t teach(void)
{
    const int label = nose_find(nose, next());

    return nose_teach(nose, label, (uint32_t)(strtod(next(), NULL) * nose_steps_per_ppm(nose) + 0.5));
}

#define IS(command) (strcmp(word, command) == 0)

static nose_error_t obey(void)
{
    size_t size;

    if (IS("row")) {
        step();
    } else if (IS("other")) {
        nose = &units[nose == units];
    } else if (IS("trigger")) {
        nose_trigger(nose);
    } else if (IS("reset")) {
        nose_reset(nose);
    } else if (IS("forget")) {
        nose_forget(nose);
    } else if (IS("save")) {
        save(next());
    } else if (IS("unsaved")) {
        printf("[\"unsaved\", %d]\n", nose_unsaved(nose));
    } else if (IS("restore")) {
        const uint8_t *state = read_file(next(), &size);
        return nose_restore(nose, state, size);
#if NOSE_UPDATABLE
    } else if (IS("load")) {
        const uint8_t *file = read_file(next(), &size);
        return nose_load(nose, file, size);
#endif
#if NOSE_USES_WEATHER
    } else if (IS("weather")) {
        const double celsius = strtod(next(), NULL);
        return nose_weather(nose, celsius, strtod(next(), NULL));
#endif
    } else if (IS("zero")) {
        return nose_zero(nose);
    } else if (IS("teach")) {
        return teach();
    } else if (IS("unteach")) {
        return nose_unteach(nose);
    } else {
        return nose_init(nose);
    }
    return NOSE_OK;
}

int main(void)
{
    while (next()) {
        const nose_error_t error = obey();
        if (error) {
            printf("[\"error\", %d]\n", error);
        }
    }
    return 0;
}
