/* A unit's clean air, which follows weather and ageing but not gas, and whether the air is far from it now. */
#ifndef ENOSE_CLEAN_AIR_H
#define ENOSE_CLEAN_AIR_H

#include <stdbool.h>

#include "enose_sliding.h"

#if ENOSE_WITH_SLIDING

#define ENOSE_AIR_BITS 12
#define ENOSE_AIR_ONE ((int32_t)1 << ENOSE_AIR_BITS)

enum {
    ENOSE_AIR_CONFIRMED,
    ENOSE_AIR_ADOPTING, /* since power-on; the first air that is near enough takes its place */
    ENOSE_AIR_WAITING   /* since power-on, when the alarm stood; nothing is adopted until the gas has gone */
};

typedef struct {
    bool gas;
    bool own;                       /* measured by this unit, and not the training data's */
    uint8_t standing;               /* one of ENOSE_AIR_ */
    uint8_t doubts;                 /* readings in a row that disagree with `gas` */
    int16_t vouched;                /* half the peak of the common move since an onset was named, or 0 */
    int32_t lasting;                /* the excess in 16ths, averaged over about a thousand readings of gas */
    int32_t followed;               /* how far the levels have gone together towards gas, since they were cleanest */
    int32_t levels[ENOSE_CHANNELS]; /* times 4096 */
} enose_clean_air_t;

ENOSE_API void enose_clean_air_zero(enose_clean_air_t *air, const enose_glance_t *glance);

/* An onset was named. A weak gas's level may look like weather, but the way that it came does not. */
static inline void enose_clean_air_vouch(enose_clean_air_t *air)
{
    air->vouched = enose_sliding_settings()->cleaner;
}

/* Takes one reading's levels, and fills in its responses and its excess. */
ENOSE_API void enose_clean_air_observe(enose_clean_air_t *air, enose_glance_t *glance);

#if ENOSE_WITH_WEATHER
/* The same, with so much weather allowed, but the clean air stays as it is. Returns whether the levels are near it. */
ENOSE_API bool enose_clean_air_look(const enose_clean_air_t *air, enose_glance_t *glance, int16_t weather_limit);
#endif

#endif

#endif
