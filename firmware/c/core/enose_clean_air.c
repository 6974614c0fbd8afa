#include "enose_clean_air.h"

#include "enose_integer.h"
#include "enose_linear_map.h"

#if ENOSE_WITH_SLIDING

#define WEATHER_BITS 8
/* Within its limits of speed, the clean air closes a 64th of the gap at each reading. */
#define FOLLOW_ONE ((1 << ENOSE_AIR_BITS) / 64)
#define CONFIRM 2
#define MOST_DEVIATION 4095
#define LASTING_BITS 4
#define LASTING_SHIFT 10
/* Weather turns back before it has taken a quarter off the resistance, so a common move that goes on is a leak. What has
 * been followed is forgotten at an eighth of the ageing rate, which is under 2 % a day. */
#define MOST_FOLLOWED (1792 * ENOSE_AIR_ONE)
#define FORGETTING_SHIFT 3

ENOSE_APART ENOSE_THUMB_APART void enose_clean_air_zero(enose_clean_air_t *air, const enose_glance_t *glance)
{
    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        air->levels[c] = glance->levels[c] * ENOSE_AIR_ONE;
    }
    air->standing = ENOSE_AIR_CONFIRMED;
    air->vouched = 0;
    air->doubts = 0;
    air->own = true;
    air->gas = false;
}

static int32_t weather_part(int16_t common, const uint8_t *channel)
{
    const int16_t weather = enose_level_weather_of(channel);

    return enose_shift_down(enose_times(common, weather), WEATHER_BITS);
}

/* Sets the responses. Returns how far the channels have gone together, the way that gas moves them. */
static int16_t respond(const enose_clean_air_t *air, enose_glance_t *glance)
{
    int32_t forward = 0;
    uint8_t moving = 0;

    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        const int16_t response = enose_above(&glance->levels[c], &air->levels[c], ENOSE_AIR_BITS);
        glance->responses[c] = response;
        const uint8_t *channel = enose_sliding_channel(c);
        const int8_t direction = enose_level_direction_of(channel);
        if (direction) {
            enose_add_product(&forward, response, direction, 0);
            moving++;
        }
    }
    return moving ? (int16_t)enose_divide(forward, moving) : 0;
}

/* Sets the responses and the excess. Returns the channels' common move. */
static int16_t depart(const enose_clean_air_t *air, enose_glance_t *glance, int16_t weather_limit)
{
    const int16_t common = respond(air, glance), weather = enose_clamp(common, weather_limit);
    int32_t excess = 0;

    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        const uint8_t *channel = enose_sliding_channel(c);
        if (enose_sliding_is_watched(channel)) {
            excess += enose_abs(glance->responses[c] - weather_part(weather, channel));
        }
    }
    glance->excess = excess;
    return common;
}

/* How far to follow the common move, which is also counted. */
static int32_t common_step(enose_clean_air_t *air, int16_t common, bool cleaner)
{
    const enose_sliding_settings_t *settings = enose_sliding_settings();
    int32_t step = enose_times(common, FOLLOW_ONE);

    if (!cleaner) {
        step = common > 0 && air->followed >= MOST_FOLLOWED ? 0 : enose_clamp(step, settings->weather_rate);
    }
    enose_add(&air->followed, step - (settings->ageing_rate >> FORGETTING_SHIFT));
    if (air->followed < 0) {
        air->followed = 0;
    }
    return step;
}

/* Weather moves the channels together within hours. Anything else is ageing, which takes days, or gas. */
static void follow(enose_clean_air_t *air, const enose_glance_t *glance, int16_t common, bool cleaner)
{
    const enose_sliding_settings_t *settings = enose_sliding_settings();
    const int16_t weather = (int16_t)common_step(air, common, cleaner); /* it fits unless `cleaner` */

    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        const uint8_t *channel = enose_sliding_channel(c);
        int32_t step = enose_times(glance->responses[c], FOLLOW_ONE);

        if (!cleaner) {
            step = enose_clamp(step - weather_part(common, channel) * FOLLOW_ONE, settings->ageing_rate);
            step += weather_part(weather, channel);
        }
        enose_add(&air->levels[c], step);
    }
}

#if ENOSE_DAYS
static ENOSE_APART bool is_clean(const enose_glance_t *glance, int16_t common)
{
    const enose_sliding_settings_t *settings = enose_sliding_settings();

    return glance->excess < settings->gas_excess || common < -settings->cleaner;
}

/* Whether this could be the clean air of another day. Gas must fall well within that before it is. */
static bool is_another_day(const enose_glance_t *glance, bool gas)
{
    const int32_t limit = enose_sliding_settings()->adopt_distance;
    int32_t *const deviations = glance->deviations;
    int32_t distance = 0;

    const uint8_t *days = enose_model + ENOSE_PLACE_OF_DAYS_MAP;
    const uint8_t count = enose_linear_map_apply(days, glance->responses, deviations, ENOSE_ALL_OUTPUTS);
    for (uint8_t k = 0; k < count; k++) {
        const int16_t deviation = enose_clamp(deviations[k], MOST_DEVIATION);

        enose_add_product(&distance, deviation, deviation, 0);
    }
    return distance < (gas ? limit >> 1 : limit);
}

/* Whether to take the levels as clean air. It leaves the glance's excess undefined. */
static bool adopts(const enose_clean_air_t *air, enose_glance_t *glance)
{
    const enose_sliding_settings_t *settings = enose_sliding_settings();
    const int16_t common = depart(air, glance, settings->weather_limit);

    if (air->standing == ENOSE_AIR_ADOPTING &&
        (is_clean(glance, common) || is_another_day(glance, air->gas))) {
        return true;
    }
    /* Weather goes on under a long gas. So once that is down to a quarter, any weather may explain the rest. */
    return air->gas && glance->excess < enose_shift_down_from(&air->lasting, LASTING_BITS + 2) &&
           is_clean(glance, depart(air, glance, settings->wide_weather));
}
#endif

/* Until the common move has fallen by a quarter. */
static bool is_vouched_for(enose_clean_air_t *air, int16_t common)
{
    const int16_t half = (int16_t)(common >> 1), peak = air->vouched;

    if (!peak || half < peak - (peak >> 2)) {
        air->vouched = 0;
        return false;
    }
    if (half > peak) {
        air->vouched = half;
    }
    return true;
}

/* Whatever has been followed towards gas may go again at once. */
static ENOSE_IN_PLACE bool is_cleaner(const enose_clean_air_t *air, const enose_sliding_settings_t *settings,
                                      int16_t common)
{
    return common < -settings->cleaner &&
           common + (int16_t)enose_shift_down_from(&air->followed, ENOSE_AIR_BITS) >= -settings->most_cleaner;
}

static ENOSE_IN_PLACE bool is_within(const enose_clean_air_t *air, const enose_sliding_settings_t *settings,
                                     const enose_glance_t *glance)
{
    return glance->excess < (air->gas ? settings->clear_excess : settings->gas_excess);
}

#if ENOSE_WITH_WEATHER
bool enose_clean_air_look(const enose_clean_air_t *air, enose_glance_t *glance, int16_t weather_limit)
{
    const enose_sliding_settings_t *settings = enose_sliding_settings();

    return is_cleaner(air, settings, depart(air, glance, weather_limit)) || is_within(air, settings, glance);
}
#endif

void enose_clean_air_observe(enose_clean_air_t *air, enose_glance_t *glance)
{
    const enose_sliding_settings_t *settings = enose_sliding_settings();

#if ENOSE_DAYS
    if (adopts(air, glance)) {
        enose_clean_air_zero(air, glance);
    }
#endif
    const int16_t common = depart(air, glance, settings->weather_limit);
    if (air->gas) {
        enose_approach(&air->lasting, glance->excess << LASTING_BITS, LASTING_SHIFT);
    } else {
        air->lasting = 0;
    }
    const bool cleaner = is_cleaner(air, settings, common);
    const bool near = cleaner || is_within(air, settings, glance);
    const bool quiet = !is_vouched_for(air, common) && near;
    /* One reading alone changes nothing, so that a glitch neither raises the alarm nor drops it. */
    air->doubts = quiet == air->gas ? (uint8_t)(air->doubts + 1) : 0;
    if (air->doubts == CONFIRM) {
        air->gas = !air->gas;
        air->doubts = 0;
    }
    if (quiet && !air->gas) {
        follow(air, glance, common, cleaner);
        if (air->standing == ENOSE_AIR_WAITING) {
            air->standing = ENOSE_AIR_ADOPTING;
        }
    }
}

#endif
