/* Reads a row of comma-separated numbers a line, and prints each answer's label on a line. Faults go to standard
 * error. A line may also be `trigger`, `zero`, `teach LABEL` or `weather CELSIUS PERCENT`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "nose.h"

#define BLANKS " \t\r\n"

static nose_t nose;
static char line[256 + 64L * NOSE_INPUTS];
static long line_number, rows, triggers;

static void refuse(const char *why)
{
    fprintf(stderr, "line %ld: %s\n", line_number, why);
    exit(2);
}

static nose_value_t value_of(double number)
{
#if !NOSE_SCALED
    if (!(number >= INT16_MIN && number <= INT16_MAX) || (int16_t)number != number) {
        refuse("the model takes ADC codes, which are whole numbers of 16 bits.");
    }
#endif
    return (nose_value_t)number;
}

static void parse_row(const char *text, nose_value_t *row)
{
    for (size_t k = 0; k < NOSE_INPUTS; k++) {
        char *end;
        const double number = strtod(text, &end);
        const char *after = end + strspn(end, BLANKS);

        if (end == text || *after != (k + 1 < NOSE_INPUTS ? ',' : '\0')) {
            refuse("a row is a number for each input in nose_config.h, with commas between, and no time or header.");
        }
        row[k] = value_of(number);
        text = after + 1;
    }
}

static void trigger(void)
{
    nose_trigger(&nose);
    triggers++;
}

static void step(const nose_value_t *row)
{
#ifdef NOSE_TRAINED_ONSET_ROW
    if (rows == NOSE_TRAINED_ONSET_ROW && !triggers) {
        trigger();
    }
#endif
    const unsigned events = nose_step(&nose, row);

    rows++;
    if (events & NOSE_BAD_ROW) {
        refuse("a value is not finite.");
    }
    if (events & NOSE_FAULT) {
        uint8_t input = 0;
        const nose_fault_t fault = nose_fault(&nose, &input);
        const char *what = fault == NOSE_OPEN ? "open" : fault == NOSE_SHORT ? "shorted" : "stuck";

        if (fault == NOSE_NO_WEATHER) {
            fprintf(stderr, "line %ld: the weather is missing. Give a line such as `weather 21.5 48`.\n", line_number);
        } else {
            fprintf(stderr, "line %ld: input %d is %s.\n", line_number, input, what);
        }
    }
    if (events & NOSE_ANSWER) {
        nose_result_t answer;

        nose_answer(&nose, &answer);
        puts(nose_label(&nose, answer.label));
        fflush(stdout);
    }
}

static void teach(const char *name)
{
    const nose_error_t error = nose_teach(&nose, nose_find(&nose, name), 0);

    if (error) {
        refuse(error == NOSE_ERR_NO_CLASS ? "the model has no class of that name." : "there is no answer to teach.");
    }
}

static void give_weather(const char *text)
{
#if NOSE_USES_WEATHER
    double celsius, percent;

    if (sscanf(text, "%lf %lf", &celsius, &percent) != 2 || nose_weather(&nose, celsius, percent)) {
        refuse("the weather is degrees Celsius and per cent of humidity, as in `weather 21.5 48`.");
    }
#endif
    (void)text;
}

static void obey(const char *text)
{
    static nose_value_t row[NOSE_INPUTS];

    if (strcmp(text, "trigger") == 0) {
        trigger();
    } else if (strcmp(text, "zero") == 0) {
        if (nose_zero(&nose)) {
            refuse("the model knows no clean air.");
        }
    } else if (strncmp(text, "teach ", strlen("teach ")) == 0) {
        teach(text + strlen("teach "));
    } else if (strncmp(text, "weather ", strlen("weather ")) == 0) {
        give_weather(text + strlen("weather "));
    } else if (text[strspn(text, BLANKS)]) {
        parse_row(text, row);
        step(row);
    }
}

#if NOSE_UPDATABLE
/* The bytes are never freed, since the model runs from them. Returns why not, or NULL. */
static const char *load(const char *path)
{
    FILE *file = fopen(path, "rb");
    const long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    uint8_t *bytes = size < 0 ? NULL : (uint8_t *)malloc((size_t)size + 1);

    if (!bytes) {
        return "cannot be read.";
    }
    rewind(file);
    const size_t count = fread(bytes, 1, (size_t)size, file);
    fclose(file);
    const nose_error_t error = nose_load(&nose, bytes, count);
    if (!error) {
        return NULL;
    }
    free(bytes);
    return error == NOSE_ERR_OTHER_INPUTS ? "is for another board, other columns, another rate or other onsets."
           : error == NOSE_ERR_OTHER_KIND ? "is another kind of model. README.md has the limits."
           : error == NOSE_ERR_TOO_LARGE  ? "needs more room than this library has. README.md has the limits."
                                          : "is damaged, or is not the .bin of a library.";
}
#endif

int main(int argc, char **argv)
{
    if (argc > 1 + NOSE_UPDATABLE) {
        fprintf(stderr, "usage: %s %s< ROWS\n", argv[0], NOSE_UPDATABLE ? "[UPDATE] " : "");
        return 2;
    }
    if (nose_init(&nose)) {
        fputs("the model is damaged.\n", stderr);
        return 1;
    }
#if NOSE_UPDATABLE
    const char *why_not = argc > 1 ? load(argv[1]) : NULL;
    if (why_not) {
        fprintf(stderr, "%s: %s\n", argv[1], why_not);
        return 2;
    }
#endif
    while (fgets(line, sizeof line, stdin)) {
        line_number++;
        if (strlen(line) == sizeof line - 1) {
            refuse("it is too long for a row.");
        }
        line[strcspn(line, "\r\n")] = '\0';
        obey(line);
    }
    if (NOSE_ONSETS_ARE_GIVEN && rows && !triggers) {
        refuse("the rows ended with no onset. This model's are given: put the line `trigger` where gas arrives.");
    }
    return 0;
}
