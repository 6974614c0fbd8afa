#include "enose_readings.h"

#include "enose_integer.h"
#include "enose_teaching.h"

#if ENOSE_WITH_SLIDING

/* The training data's clean air is off by about the alarm level, which spoils the shape of a response under this many
 * times that. */
#define CLEAR_OF_A_GUESS 4
/* About 0.4 %. */
#define WORTH_STORING 24

static ENOSE_APART int32_t trained_air(uint8_t c)
{
    return enose_level_air_of(enose_sliding_channel(c));
}

static int16_t air_offset(const enose_readings_t *readings, uint8_t c)
{
    return enose_saturate(enose_shift_down_from(&readings->air.levels[c], ENOSE_AIR_BITS) - trained_air(c));
}

void enose_readings_restore(enose_readings_t *readings, const enose_unit_t *unit)
{
    enose_clean_air_t *air = &readings->air;

    enose_clear(readings, sizeof *readings);
    readings->label = readings->told = ENOSE_LABEL_NONE;
    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        air->levels[c] = trained_air(c) * ENOSE_AIR_ONE;
        if (unit) {
            enose_add_product(&air->levels[c], unit->air[c], ENOSE_AIR_ONE, 0);
        }
    }
    if (unit) {
        air->own = unit->own_air;
        air->gas = readings->gas = unit->alarm & ENOSE_UNIT_GAS;
#if ENOSE_WITH_ALARM_LEVELS
        readings->over.on = unit->alarm & ENOSE_UNIT_OVER;
#endif
    }
    if (ENOSE_DAYS) {
        air->standing = air->own && air->gas ? ENOSE_AIR_WAITING : ENOSE_AIR_ADOPTING;
    }
}

void enose_readings_keep(const enose_readings_t *readings, enose_unit_t *unit)
{
    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        unit->air[c] = air_offset(readings, c);
    }
    unit->own_air = readings->air.own;
    unit->alarm = enose_readings_alarm_bits(readings);
}

bool enose_readings_have_drifted(const enose_readings_t *readings, const enose_unit_t *unit)
{
    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        if (enose_abs(enose_difference(air_offset(readings, c), unit->air[c])) > WORTH_STORING) {
            return true;
        }
    }
    return false;
}

enose_motion_t enose_readings_observe(enose_readings_t *readings, const enose_sliding_t *sliding,
                                      enose_glance_t *glance)
{
    if (readings->zeroing) {
        enose_clean_air_zero(&readings->air, glance);
        readings->air.followed = 0;
        readings->zeroing = false;
    }
#if ENOSE_WITH_WEATHER
    enose_weather_observe(&readings->weather, &readings->air, glance);
#else
    enose_clean_air_observe(&readings->air, glance);
#endif
    enose_motion_t motion = enose_sliding_motion(sliding, glance);
    if (ENOSE_DAYS && !readings->air.own &&
        glance->excess < CLEAR_OF_A_GUESS * enose_sliding_settings()->gas_excess) {
        motion.steady = false; /* so it gets no new name */
    }
    /* A model of continuous air sees one gas turn into another, and has no measure of what is steady. */
    if (enose_sliding_settings()->steady_share) {
        enose_standing_read(&readings->standing, readings->air.gas, motion.pace);
    }
    return motion;
}

/* The pace that gives an amount's range room for the weather. */
static ENOSE_IN_PLACE uint8_t widened(const enose_readings_t *readings, uint8_t pace)
{
#if ENOSE_WITH_WEATHER
    if (readings->weather.correcting) {
        return pace > readings->weather.pace ? pace : readings->weather.pace;
    }
#endif
    return enose_standing_widened(&readings->standing, pace);
}

/* A name may stand, but no new one is given, where the level's shape cannot be relied on. That of a moving level depends
 * on the sensors' speeds, and that of a faint or a long-standing one on the weather. */
void enose_readings_name(enose_readings_t *readings, const enose_motion_t *motion, enose_heads_t *heads,
                         const enose_unit_t *unit, enose_reading_t *reading)
{
    enose_answer_t *naming = &reading->naming;

    enose_heads_finish_stage(heads, unit, readings->air.standing != ENOSE_AIR_CONFIRMED, naming);
    const int8_t best = (int8_t)naming->best;
    bool is_new = !motion->steady && best != readings->label;
    if (readings->told >= 0) {
        const bool keeps_name = enose_standing_keeps_name(&readings->standing);
        if (best != readings->told) {
            is_new = is_new || motion->faint || keeps_name;
        } else if (keeps_name) {
            naming->known = true;
        }
    }
    if (readings->told != ENOSE_LABEL_UNKNOWN) {
        enose_refusal_end(&readings->refusal);
    }
    if (is_new || enose_refusal_bars(&readings->refusal, best, reading->excess)) {
        enose_naming_refuse(&heads->scorer, naming);
    }
    enose_heads_measure(heads, unit, widened(readings, motion->pace), naming);
    naming->category = (uint8_t)(naming->category + ENOSE_READING_FIRST_CATEGORY);
    enose_teaching_apply(unit, naming);
}

static ENOSE_THUMB_APART void decide(enose_readings_t *readings, const enose_sliding_settings_t *settings, bool asked,
                                     enose_reading_t *reading)
{
    enose_answer_t *naming = &reading->naming;
    /* Settings are tested first, so that the compiler leaves out what this model has no use for. */
    const bool nearest_air = !asked || (settings->air_class != UINT8_MAX && naming->best == settings->air_class);
    const bool is_weak = settings->strong_excess && reading->excess < settings->strong_excess;
    const bool is_air = !asked || (nearest_air && (naming->known || is_weak));

    readings->doubts = is_air == readings->gas ? (uint8_t)(readings->doubts + 1) : 0;
    if (readings->doubts == settings->confirm) {
        readings->gas = !readings->gas;
        readings->doubts = 0;
    }
    if (settings->gated && !readings->gas) {
        reading->label = ENOSE_LABEL_AIR;
        naming->right = settings->air_right;
        naming->total = settings->air_total;
        naming->gases = 0;
    } else if (settings->gated && nearest_air) {
        reading->label = ENOSE_LABEL_UNKNOWN;
        naming->right = naming->total = naming->gases = 0;
    } else {
        reading->label = (int8_t)(naming->known ? naming->best : ENOSE_LABEL_UNKNOWN);
        reading->has_best = true;
    }
}

/* Gas that has had no answer gets a while to settle and be named. Any longer, and a short one would get none. */
static uint8_t readings_needed(const enose_sliding_settings_t *settings, bool first, bool unknown)
{
    if (!first) {
        return settings->patience;
    }
    return (uint8_t)(!settings->gated ? 1 : unknown ? settings->patience >> 1 : 2);
}

static bool is_news(enose_readings_t *readings, const enose_reading_t *reading,
                    const enose_sliding_settings_t *settings, bool cleared, bool measuring)
{
    const int8_t label = reading->label;
    const bool after_air = !settings->gated && readings->gas && readings->told == settings->air_class;
    const bool first = readings->told == ENOSE_LABEL_NONE || after_air, unknown = label == ENOSE_LABEL_UNKNOWN;

    if (label != readings->label) {
        readings->label = label;
        readings->run = 0;
    }
    if (readings->run < settings->patience) {
        readings->run++;
    }
    if (label == ENOSE_LABEL_AIR && (cleared || readings->run == settings->patience)) {
        readings->told = ENOSE_LABEL_NONE;
    }
    if (measuring || !reading->has_best || label == readings->told || (unknown && !first)) {
        return false;
    }
    if (readings->run < readings_needed(settings, first, unknown)) {
        return false;
    }
    readings->told = label;
    return true;
}

bool enose_readings_decide(enose_readings_t *readings, bool asked, bool measuring, enose_reading_t *reading)
{
    const enose_sliding_settings_t *settings = enose_sliding_settings();
    const bool had_gas = readings->gas;

    decide(readings, settings, asked, reading);
    return is_news(readings, reading, settings, had_gas && !readings->gas, measuring);
}

#endif
