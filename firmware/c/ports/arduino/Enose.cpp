#include "Enose.h"

extern "C" {
#include "enose_sketch.h"
}

namespace {

Stream *stream;

void printFromFlash(Print &out, const uint8_t *text)
{
    out.print(reinterpret_cast<const __FlashStringHelper *>(text));
}

void printClass(Print &out, int16_t index)
{
    printFromFlash(out, index < 0 ? enose_word_text(ENOSE_WORD_UNKNOWN) : enose_classifier_label(index));
}

#if ENOSE_EXTERNAL_AREF
/* Otherwise the sketch's own analogRead() would join the supply to the driven AREF pin. This runs before
 * setup(), which may read a pin before it calls begin(). */
__attribute__((constructor)) void protectAref()
{
    analogReference(EXTERNAL);
}
#endif

#if ENOSE_HAS_MODEL
constexpr int32_t stepsInOnePpm(uint8_t decimals = ENOSE_DECIMALS)
{
    return decimals ? 10 * stepsInOnePpm(decimals - 1) : 1;
}
#endif

} // namespace

uint32_t enose_avr_micros(void *)
{
    return micros();
}

int enose_avr_serial_read(void *)
{
    return stream->read();
}

bool enose_avr_serial_write(void *, uint8_t byte)
{
    return stream->availableForWrite() > 0 && stream->write(byte);
}

void Enose::begin(Stream *serial)
{
    stream = serial;
    enose_sketch_set_talks(serial != nullptr);
    begin();
}

void Enose::begin()
{
    enose_avr_init();
    enose_device_init(&device_, &enose_avr_port);
}

bool Enose::poll()
{
    enose_avr_feed_watchdog();
    return enose_sketch_poll(&device_);
}

bool Enose::alarm() const
{
#if ENOSE_HAS_MODEL
    /* The pin is up to a tick behind the reading, but a bench's rows leave it alone. */
    return isOnSensors() ? device_.classifier.pipeline.alarm : device_.panel.alarm;
#else
    return false;
#endif
}

void Enose::printLabel(Print &out) const
{
    printClass(out, named());
}

#if ENOSE_HAS_MODEL
void Enose::printReading(Print &out) const
{
    if (reading() == ENOSE_LABEL_NONE) {
        out.print(F("none"));
    } else if (reading() == ENOSE_LABEL_AIR) {
        printFromFlash(out, enose_word_text(ENOSE_WORD_AIR));
    } else {
        printClass(out, reading());
    }
}

int Enose::find(const char *label) const
{
    const size_t length = strlen(label);

    if (!device_.classifier.usable || length > UINT8_MAX) {
        return -1;
    }
    return enose_classifier_find(reinterpret_cast<const uint8_t *>(label), length);
}

bool Enose::teach(int label, float ppm)
{
    const float steps = ppm * stepsInOnePpm() + 0.5f;

    return steps >= 2 && steps < ENOSE_ENDLESS && enose_control_teach(&device_, label, steps);
}

bool Enose::learning() const
{
#if ENOSE_WITH_SPACE
    if (enose_classifier_is_learning(&device_.classifier)) {
        return true;
    }
#endif
    return device_.unfinished == ENOSE_UNASKED;
}

enose_amount_t Enose::amountOf(const enose_answer_t &named, uint8_t index)
{
#if ENOSE_WITH_AMOUNTS
    if (index < named.gases) {
        const enose_range_t &range = named.amounts[index];
        return {range.value, range.low, range.high, named.gas[index]};
    }
#endif
    (void)named, (void)index;
    return {0, 0, ENOSE_ENDLESS, 0};
}

void Enose::printGas(Print &out, const enose_amount_t &amount) const
{
    printClass(out, amount.gas);
}

void Enose::printPpm(Print &out, int32_t steps)
{
    if (steps == ENOSE_ENDLESS) {
        out.print(F("inf"));
        return;
    }
    out.print(steps / stepsInOnePpm());
    if (ENOSE_DECIMALS) {
        out.print('.');
    }
    for (int32_t place = stepsInOnePpm() / 10; place; place /= 10) {
        out.print(static_cast<char>('0' + steps / place % 10));
    }
}
#endif

#if ENOSE_HAS_READINGS
int8_t Enose::reading() const
{
    const bool is_current = isOnSensors() && fault() == ENOSE_WORD_NONE;

    return is_current ? device_.classifier.pipeline.reading.label : static_cast<int8_t>(ENOSE_LABEL_NONE);
}

float Enose::readingLower() const
{
    return reading() == ENOSE_LABEL_NONE ? 0 : lowerOf(device_.classifier.pipeline.reading.naming);
}

float Enose::readingUpper() const
{
    return reading() == ENOSE_LABEL_NONE ? 1 : upperOf(device_.classifier.pipeline.reading.naming);
}

uint8_t Enose::readingGases() const
{
    return reading() == ENOSE_LABEL_NONE ? 0 : device_.classifier.pipeline.reading.naming.gases;
}

enose_amount_t Enose::readingAmount(uint8_t index) const
{
    return amountOf(device_.classifier.pipeline.reading.naming, index < readingGases() ? index : UINT8_MAX);
}
#elif ENOSE_HAS_MODEL
int8_t Enose::reading() const
{
    return ENOSE_LABEL_NONE;
}

float Enose::readingLower() const
{
    return 0;
}

float Enose::readingUpper() const
{
    return 1;
}

uint8_t Enose::readingGases() const
{
    return 0;
}

enose_amount_t Enose::readingAmount(uint8_t) const
{
    return amountOf(answer(), UINT8_MAX);
}
#endif
