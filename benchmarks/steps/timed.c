/* Obeys one of a replay harness's records, which the host has put in `record`, and says what that came to. */
#include "enose_pipeline.h"

enum { STEP, TRIGGER_AND_STEP, RESET, ZERO, AMOUNT, TEACH, TEMPERATURE, HUMIDITY };
enum { WAS_OTHER, WAS_STEP, WAS_READING, WAS_ANSWER, WAS_TEACH, WAS_WEATHER };

int16_t record[1 + ENOSE_INPUTS];
static enose_pipeline_t pipeline;
/* Of a pair of records. */
static int16_t first;

uint8_t obey(void)
{
    switch (record[0]) {
    case RESET:
        enose_pipeline_start(&pipeline, NULL);
        return WAS_OTHER;
    case AMOUNT:
    case TEMPERATURE:
        first = record[1];
        return WAS_OTHER;
#if ENOSE_WITH_WEATHER
    case HUMIDITY:
        enose_weather_give(&pipeline.readings.weather, first, record[1]);
        return WAS_WEATHER;
#endif
    case TEACH:
        return enose_pipeline_teach_amount(&pipeline, (uint8_t)record[1], first) ? WAS_TEACH : WAS_OTHER;
    case TRIGGER_AND_STEP:
        enose_pipeline_trigger(&pipeline);
        break;
    }
    if (enose_pipeline_step(&pipeline, record + 1) == ENOSE_EVENT_ANSWER) {
        return WAS_ANSWER;
    }
    return pipeline.has_reading ? WAS_READING : WAS_STEP;
}

#ifdef __AVR__
#include <avr/io.h>

/* The host sets `waiting`, and reads the other two once it has been cleared. A count is 64 cycles. */
volatile uint8_t waiting, kind;
volatile uint16_t counts;

int main(void)
{
    TCCR1B = _BV(CS11) | _BV(CS10);
    for (;;) {
        while (!waiting) {
        }
        __asm__ volatile("" ::: "memory"); /* `record` has changed */
        const uint16_t began = TCNT1;
        kind = obey();
        counts = TCNT1 - began;
        waiting = 0;
    }
}
#endif
