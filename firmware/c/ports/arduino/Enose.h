/* The enose runtime as an Arduino library. */
#ifndef ENOSE_H
#define ENOSE_H

#include <Arduino.h>

extern "C" {
#include "enose_avr.h"
#include "enose_device.h"
}

/* In steps of 10^-ENOSE_DECIMALS ppm, with a 90 % range. */
struct enose_amount_t {
    int32_t value, low, high;
    uint8_t gas; /* the class that is named after it */
};

class Enose {
public:
    /* Starts the heaters, and a 2 s watchdog that poll() feeds. `serial` carries the protocol; it must
     * report availableForWrite(), as every hardware port does. Without one the device runs silently, and most
     * of the protocol's code is left out. */
    void begin(Stream *serial);
    void begin();

    /* Call from loop() every few milliseconds; it never waits. True when the sensors have just given an
     * answer. */
    bool poll();

    /* Sleeps until the next interrupt: at most a millisecond. */
    void sleep() { enose_avr_sleep(); }

    /* As the board's button does: runs the valve sequence, or marks the next sample as an onset. */
    void measure() { enose_device_measure(&device_); }

    /* As holding the button does: takes the next 2 s as clean air, and stores that. False if it cannot: while
     * warming, at fault or fed, or with a model that knows no clean air. With no readings, it ends the alarm. */
    bool zero() { return isOnSensors() && enose_control_zero(&device_) == ENOSE_WORD_NONE; }

    /* There is gas, and if the board gives alarm levels, enough of it. It holds through a fault, and the alarm pin
     * follows it. */
    bool alarm() const;

    /* ENOSE_WORD_WARMING, _READY, _MEASURING, _RECOVERING or _FAULT. */
    enose_word_t state() const { return device_.state; }

    /* ENOSE_WORD_OPEN, _SHORT, _STUCK, _BUS, _MISSED, _MODEL, or _NONE. */
    enose_word_t fault() const { return device_.fault; }

    /* While this is true the ADC is in use, so analogRead() must wait. Only poll() changes it. */
    bool scanning() const { return device_.scanning; }

    /* A sensor's latest ADC code. With a heater cycle, each of its steps counts as a sensor. */
    int16_t code(uint8_t sensor) const { return device_.codes[sensor]; }

    /* The last answer's class, or -1 for `unknown`. */
    int16_t named() const { return device_.classifier.named; }

    /* Prints the last answer's label. */
    void printLabel(Print &out) const;

#if ENOSE_HAS_MODEL
    /* The Venn interval for the last answer being right. */
    float lower() const { return lowerOf(answer()); }
    float upper() const { return upperOf(answer()); }

    const enose_answer_t &answer() const { return device_.classifier.pipeline.answer; }

    /* What the air holds now, renewed each second: a class, ENOSE_LABEL_AIR or ENOSE_LABEL_UNKNOWN. It is
     * ENOSE_LABEL_NONE while warming, zeroing, at fault or fed, and always with a model that gives no readings. */
    int8_t reading() const;

    /* Prints its label, or `none`. */
    void printReading(Print &out) const;

    /* The Venn interval for that reading being right; 0 to 1 if there is none. */
    float readingLower() const;
    float readingUpper() const;

    /* The unit cannot be believed: it must be taught or, if the air has been unlike clean air since power-on and is
     * clean, zeroed. */
    bool stale() const { return isOnSensors() && enose_control_is_stale(&device_); }

    /* Says that the last answer was really this class, and how many ppm of it there were. With no onsets it is about
     * the latest reading. poll() then stores the lesson, and takes it back if it cannot. False if nothing was done:
     * there is no such class, answer or amount, the unit is fed, or the last change is still being stored. */
    bool teach(int label) { return enose_control_teach(&device_, label, 0); }
    bool teach(int label, float ppm);
    bool teach(const char *label) { return teach(find(label)); }
    bool teach(const char *label, float ppm) { return teach(find(label), ppm); }

    /* Takes the last lesson back, in the same way. */
    bool unteach() { return enose_control_unteach(&device_); }

    /* A lesson is not over yet: keep the gas there, and the power on. */
    bool learning() const;

    /* How many gases the last answer has an amount of: 0 if it has none, and more than 1 for a mixture. */
    uint8_t gases() const { return answer().gases; }

    /* One of them. Its `value`, `low` and `high` are in steps of 10^-ENOSE_DECIMALS ppm, and `high` is ENOSE_ENDLESS
     * where the range is open. One that there is not is 0, from 0 to ENOSE_ENDLESS. */
    enose_amount_t amount(uint8_t index = 0) const { return amountOf(answer(), index); }

    /* The same of the latest reading. */
    uint8_t readingGases() const;
    enose_amount_t readingAmount(uint8_t index = 0) const;

    /* Prints the name of an amount's gas. */
    void printGas(Print &out, const enose_amount_t &amount) const;

    /* Prints so many steps as ppm, such as `212.5`, or `inf` for ENOSE_ENDLESS. */
    static void printPpm(Print &out, int32_t steps);
#endif

private:
#if ENOSE_HAS_MODEL
    int find(const char *label) const;
    static enose_amount_t amountOf(const enose_answer_t &named, uint8_t index);
    static float lowerOf(const enose_answer_t &named) { return named.right / (named.total + 1.0f); }
    static float upperOf(const enose_answer_t &named) { return (named.right + 1.0f) / (named.total + 1.0f); }
#endif
    bool isOnSensors() const { return device_.classifier.usable && !device_.fed; }

    enose_device_t device_;
};

#endif
