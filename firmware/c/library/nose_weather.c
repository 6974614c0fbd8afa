/* The caller's temperature and humidity. */
#include "nose_private.h"

/* Air this much warmer than the training's is likelier to be given in Fahrenheit, and air this dry a fraction. */
#define MOST_WARMER_CELSIUS 25
#define DRIEST_PERCENT 1
#define FAR_BEYOND_ANY 200

static int16_t hundredths(double value)
{
    const double raised = value * 100 + 0.5;
    const int16_t whole = (int16_t)raised;

    return (int16_t)(whole - (whole > raised));
}

nose_error_t nose_weather(nose_t *nose, double celsius, double percent)
{
    enose_weather_t *weather = &nose->pipeline.readings.weather;

    nose_select(nose);
    const double warmest =
        enose_weather_settings_warmth_centre_of(ENOSE_WEATHER_SECTION) / 100.0 + MOST_WARMER_CELSIUS;
    /* Each of these is false for a NaN. */
    const bool is_likely =
        celsius > -FAR_BEYOND_ANY && celsius <= warmest && percent > DRIEST_PERCENT && percent < FAR_BEYOND_ANY;
    const bool is_taken = is_likely && enose_weather_give(weather, hundredths(celsius), hundredths(percent));

    return is_taken ? NOSE_OK : NOSE_ERR_WEATHER;
}
