/* Temperature and humidity: what they do to each level, and how far from that this unit's sensors may be. */
#ifndef ENOSE_WEATHER_H
#define ENOSE_WEATHER_H

#include "enose_clean_air.h"

#if ENOSE_WITH_WEATHER

#define ENOSE_WEATHER_SECTION (enose_model + ENOSE_PLACE_OF_WEATHER)

/* Each pair is of the two terms, damp and warmth. */
typedef struct {
    /* Averages of the terms, times 256: over a moment, over the sensors' lag, and as far as the clean air has taken
     * them in. */
    int32_t recent[2], lagging[2], known[2];
    int32_t peak; /* of the responses' size, in this gas */
    int16_t given[2], terms[2];
    uint8_t left;   /* readings for which what was given still counts */
    uint8_t pace;   /* that gives an amount's range room for this unit's own sensors */
    bool missing;   /* the fault */
    bool correcting; /* `terms` are following the weather */
    bool blind;     /* the clean air has followed the weather unaided */
    bool explains;  /* the weather is moving, and accounts for the last reading */
} enose_weather_t;

/* In hundredths of a degree Celsius and of a per cent. False, and nothing changes, if no air is like that. */
ENOSE_API bool enose_weather_give(enose_weather_t *weather, int16_t centi_celsius, int16_t centi_percent);

/* At the end of every reading. */
ENOSE_API void enose_weather_age(enose_weather_t *weather);

/* Corrects the glance's levels. While the weather is lost the last correction stands, so that nothing jumps. */
ENOSE_API void enose_weather_correct(enose_weather_t *weather, enose_clean_air_t *air, enose_glance_t *glance);

/* In place of enose_clean_air_observe(). */
ENOSE_API void enose_weather_observe(enose_weather_t *weather, enose_clean_air_t *air, enose_glance_t *glance);

#endif

#endif
