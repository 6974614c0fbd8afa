#include "enose_weather.h"

#include "enose_integer.h"

#if ENOSE_WITH_WEATHER

#define COLDEST (-4000)
#define HOTTEST 8500
#define LEAST_FELT 100
#define WETTEST 10000
#define EFFECT_BITS 12
#define TERM_BITS 8
#define MOST_TERM 16383
/* Magnus's formula for the pressure of saturated vapour, from -40 C up and in 2048ths of an octave. */
#define MAGNUS_GAIN INT32_C(62313)
#define MAGNUS_KNEE INT32_C(20312)
/* A unit's sensors are taken to feel the weather within a quarter of what the trained ones did. */
#define OWN_SHIFT 2
/* Its clean air takes that in four times more slowly than the sensors settle, so it takes in little of their lag. */
#define KNOWN_SHIFT 2
/* Weather as large as the response, which the clean air has yet to take in, counts as a pace of eight 256ths. */
#define PACE_SHIFT 3

enum { DAMP, WARMTH, TERMS };

/* As much of each response as this unit's own measure may account for, and its measure and speed together. */
typedef struct {
    int16_t own[ENOSE_CHANNELS], whole[ENOSE_CHANNELS];
} excuses_t;

bool enose_weather_give(enose_weather_t *weather, int16_t centi_celsius, int16_t centi_percent)
{
    if (centi_celsius < COLDEST || centi_celsius > HOTTEST || centi_percent < 0 || centi_percent > WETTEST) {
        return false;
    }
    const int32_t warmth = centi_celsius - COLDEST, felt = centi_percent < LEAST_FELT ? LEAST_FELT : centi_percent;
    const int32_t damp = enose_log2((uint32_t)felt) + 2 * enose_divide(MAGNUS_GAIN * warmth, MAGNUS_KNEE + warmth);
    const int16_t warmth_centre = enose_weather_settings_warmth_centre_of(ENOSE_WEATHER_SECTION);

    weather->given[DAMP] = enose_clamp(damp - enose_weather_settings_damp_centre_of(ENOSE_WEATHER_SECTION), MOST_TERM);
    weather->given[WARMTH] = enose_clamp(enose_difference(centi_celsius, warmth_centre), MOST_TERM);
    weather->left = enose_weather_settings_patience_of(ENOSE_WEATHER_SECTION);
    return true;
}

void enose_weather_age(enose_weather_t *weather)
{
    weather->missing = !weather->left;
    if (weather->left) {
        weather->left--;
    }
}

static int16_t effect(uint8_t c, const int16_t *terms)
{
    const uint8_t *record = ENOSE_WEATHER_SECTION + ENOSE_WEATHER_EFFECTS_AT + (size_t)c * ENOSE_SIZEOF_EFFECT;
    int32_t sum = 0;

    enose_add_product(&sum, terms[DAMP], enose_effect_by_damp_of(record), EFFECT_BITS);
    enose_add_product(&sum, terms[WARMTH], enose_effect_by_warmth_of(record), EFFECT_BITS);
    return enose_saturate(sum);
}

static int32_t corrected(uint8_t c, int32_t level, const int16_t *terms)
{
    const int32_t rest = level - effect(c, terms);

    return rest > 0 ? rest : 0;
}

static int16_t since(const enose_weather_t *weather, uint8_t c, const int32_t *average)
{
    int16_t change[TERMS];

    for (uint8_t k = 0; k < TERMS; k++) {
        change[k] = (int16_t)(weather->terms[k] - enose_shift_down(average[k], TERM_BITS));
    }
    return effect(c, change);
}

static void follow_terms(const enose_weather_t *weather, int32_t *average, uint8_t shift)
{
    for (uint8_t k = 0; k < TERMS; k++) {
        enose_approach(&average[k], enose_times(weather->terms[k], 1 << TERM_BITS), shift);
    }
}

/* The part of `value` that lies between 0 and `end`. */
static int16_t towards(int16_t value, int16_t end)
{
    if ((value < 0) != (end < 0)) {
        return 0;
    }
    return enose_size(value) < enose_size(end) ? value : end;
}

static bool is_alarmed(const enose_clean_air_t *air)
{
    return enose_sliding_settings()->gated && air->gas;
}

/* The clean air may have followed any part of what the weather did meanwhile. */
static void rejoin(enose_weather_t *weather, enose_clean_air_t *air, const enose_glance_t *glance)
{
    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        const int32_t after = corrected(c, glance->levels[c], weather->given);
        const int16_t jump = enose_saturate(after - corrected(c, glance->levels[c], weather->terms));
        const int16_t response = enose_above(&after, &air->levels[c], ENOSE_AIR_BITS);

        enose_add_product(&air->levels[c], towards(response, jump), 1 << ENOSE_AIR_BITS, 0);
    }
    weather->blind = false;
}

void enose_weather_correct(enose_weather_t *weather, enose_clean_air_t *air, enose_glance_t *glance)
{
    /* Clean air that followed the weather unaided has no known place for a correction, until gas has left it. */
    const bool correcting = !weather->missing && !(weather->blind && is_alarmed(air));

    if (correcting) {
        if (weather->blind) {
            rejoin(weather, air, glance);
        }
        enose_copy(weather->terms, weather->given, sizeof weather->terms);
        if (!weather->correcting) {
            follow_terms(weather, weather->recent, 0);
            follow_terms(weather, weather->lagging, 0);
            follow_terms(weather, weather->known, 0);
        }
    }
    weather->correcting = correcting;
    follow_terms(weather, weather->recent, 1);
    follow_terms(weather, weather->lagging, enose_weather_settings_lag_shift_of(ENOSE_WEATHER_SECTION));
    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        glance->levels[c] = corrected(c, glance->levels[c], weather->terms);
    }
}

/* Also sets the pace. Returns how far off the sensors' speeds may have put the levels in all. */
static int32_t find_excuses(enose_weather_t *weather, const enose_glance_t *glance, excuses_t *excuses)
{
    const uint8_t lead = enose_weather_settings_lead_of(ENOSE_WEATHER_SECTION);
    int32_t unknown = 0, stir = 0;

    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        const int16_t response = glance->responses[c], fresh = (int16_t)enose_size(since(weather, c, weather->known));
        const int16_t behind = (int16_t)-since(weather, c, weather->lagging);
        const int16_t ahead = enose_saturate(enose_times(since(weather, c, weather->recent), lead));
        const int16_t low = behind < ahead ? behind : ahead, high = behind < ahead ? ahead : behind;
        const int16_t least = low < 0 ? low : 0, most = high > 0 ? high : 0;
        const int16_t own = enose_clamp(response, (int16_t)(fresh >> OWN_SHIFT)), rest = (int16_t)(response - own);

        excuses->own[c] = own;
        excuses->whole[c] = (int16_t)(own + towards(rest, rest < 0 ? least : most));
        if (enose_sliding_is_watched(enose_sliding_channel(c))) {
            unknown += fresh;
            stir += enose_difference(most, least);
        }
    }
    weather->pace = (uint8_t)enose_clamp(enose_divide(unknown << PACE_SHIFT, glance->excess + 1), UINT8_MAX);
    return stir;
}

static void add_excuses(enose_glance_t *glance, const excuses_t *excuses, int8_t sign)
{
    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        enose_add_product(&glance->levels[c], excuses->whole[c], sign, 0);
    }
}

void enose_weather_observe(enose_weather_t *weather, enose_clean_air_t *air, enose_glance_t *glance)
{
    const enose_sliding_settings_t *settings = enose_sliding_settings();
    excuses_t excuses;

    enose_clean_air_look(air, glance, 0);
    const int32_t size = glance->excess;
    const bool is_moving = 2 * find_excuses(weather, glance, &excuses) > settings->gas_excess;
    weather->explains = false;
    /* Until the sensors have caught up, a fall may be only their lag. */
    if (is_alarmed(air) && is_moving) {
        enose_clean_air_look(air, glance, settings->weather_limit);
        return;
    }
    weather->peak = !air->gas ? 0 : size > weather->peak ? size : weather->peak;
    const bool may_be_weather = !is_alarmed(air) || 2 * size < weather->peak;
    /* The correction under which an alarm was stored is gone, and dry air without it would hide the gas. */
    if (!may_be_weather && !weather->correcting && air->standing == ENOSE_AIR_WAITING) {
        enose_clean_air_look(air, glance, settings->weather_limit);
        return;
    }
    add_excuses(glance, &excuses, -1);
    if (!may_be_weather || !enose_clean_air_look(air, glance, settings->weather_limit)) {
        add_excuses(glance, &excuses, 1);
        enose_clean_air_observe(air, glance);
        return;
    }
    enose_clean_air_observe(air, glance);
    add_excuses(glance, &excuses, 1);
    if (!air->gas) {
        const uint8_t shift = (uint8_t)(enose_weather_settings_lag_shift_of(ENOSE_WEATHER_SECTION) + KNOWN_SHIFT);

        for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
            enose_add_product(&air->levels[c], excuses.own[c], 1 << ENOSE_AIR_BITS, shift);
        }
        follow_terms(weather, weather->known, shift);
        weather->blind = !weather->correcting;
        weather->explains = is_moving;
    }
}

#endif
