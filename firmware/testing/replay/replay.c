/* Runs the pipeline on the host, for `enose predict --on c`.
 * Input: records of int16, a command and then ENOSE_INPUTS codes. Output: a line for each reset and outcome. */
#include <stdio.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include "enose_pipeline.h"

enum { STEP, TRIGGER_AND_STEP, RESET, ZERO, AMOUNT, TEACH, TEMPERATURE, HUMIDITY };

static enose_pipeline_t pipeline;

static void print_amounts(const enose_answer_t *answer)
{
    printf(" %d", answer->gases);
#if ENOSE_WITH_AMOUNTS
    for (uint8_t k = 0; k < answer->gases; k++) {
        const enose_range_t *each = &answer->amounts[k];
        printf(" %d %ld %ld %ld", answer->gas[k], (long)each->value, (long)each->low, (long)each->high);
    }
#endif
}

static void print_answer(void)
{
    const enose_answer_t *answer = &pipeline.answer;
    printf("answer %ld %ld %d %d %u %u %d %d %d", (long)pipeline.row, (long)answer->onset, answer->best, answer->known,
           (unsigned)answer->right, (unsigned)answer->total, answer->category, answer->slow, answer->stale);
    print_amounts(answer);
    for (int k = 0; k < answer->outputs; k++) {
        printf(" %ld", (long)answer->scores[k]);
    }
    putchar('\n');
}

static void step(const int16_t *codes)
{
    const enose_event_t event = enose_pipeline_step(&pipeline, codes);
    if (event == ENOSE_EVENT_ANSWER) {
        print_answer();
    } else if (event == ENOSE_EVENT_FAULT) {
        printf("fault %ld %d %d\n", (long)pipeline.row, pipeline.fault, pipeline.fault_channel);
    }
#if ENOSE_WITH_SLIDING
    if (pipeline.has_reading) {
        const enose_reading_t *reading = &pipeline.reading;
        printf("reading %ld %d %d %u %u %d %d %d %ld", (long)pipeline.row, reading->label,
               reading->has_best ? reading->naming.best : -1, (unsigned)reading->naming.right,
               (unsigned)reading->naming.total, enose_pipeline_fault(&pipeline), pipeline.alarm, reading->stale,
               (long)reading->excess);
        print_amounts(&reading->naming);
        putchar('\n');
    }
#endif
}

int main(void)
{
    static int16_t record[1 + ENOSE_INPUTS];
    int16_t first = 0; /* of a lesson's or the weather's two numbers */
    const int error = enose_pipeline_init(&pipeline, enose_model);
    if (error) {
        fprintf(stderr, "the runtime refused the model (error %d)\n", error);
        return 1;
    }
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY); /* as text, the input would end at a 0x1A and lose each CR before an LF */
#endif
    while (fread(record, sizeof record, 1, stdin) == 1) {
        if (record[0] == RESET) {
            enose_pipeline_start(&pipeline, NULL);
            puts("reset");
#if ENOSE_WITH_SLIDING
        } else if (record[0] == ZERO) {
            enose_pipeline_zero(&pipeline);
#endif
        } else if (record[0] == AMOUNT || record[0] == TEMPERATURE) {
            first = record[1];
        } else if (record[0] == HUMIDITY) {
#if ENOSE_WITH_WEATHER
            enose_weather_give(&pipeline.readings.weather, first, record[1]);
#endif
        } else if (record[0] == TEACH) {
            enose_pipeline_teach_amount(&pipeline, (uint8_t)record[1], first);
        } else {
            if (record[0] == TRIGGER_AND_STEP) {
                enose_pipeline_trigger(&pipeline);
            }
            step(record + 1);
        }
    }
    return 0;
}
