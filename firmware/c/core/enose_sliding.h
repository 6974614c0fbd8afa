/* The window that is always open: about once a second, each channel's level against the unit's clean air. */
#ifndef ENOSE_SLIDING_H
#define ENOSE_SLIDING_H

#include <stdbool.h>

#include "enose_heads.h"
#include "enose_signal.h"

#if ENOSE_WITH_SLIDING

/* One reading, before it is named. */
typedef struct {
    int32_t levels[ENOSE_CHANNELS];
    int32_t excess; /* how far they are from clean air, less what weather could explain */
    int16_t responses[ENOSE_CHANNELS];
    int32_t *deviations; /* room for ENOSE_DAYS, which the caller lends */
} enose_glance_t;

/* How its levels are moving. */
typedef struct {
    uint8_t pace; /* by how many 256ths the response grows or fades */
    bool steady;
    bool faint; /* too near clean air to count as gas by itself */
} enose_motion_t;

typedef struct {
    int32_t sum;
    int32_t short_average; /* of the level, times 256 */
#if ENOSE_SLIDING_TREND
    int32_t long_average;
#endif
} enose_trend_t;

typedef struct {
    uint16_t row;    /* within the reading */
    uint8_t warming; /* readings that the first level still needs */
    bool averaging;
    enose_trend_t trends[ENOSE_CHANNELS];
} enose_sliding_t;

/* Constants, so that the compiler leaves out what this model does not use. */
static inline const enose_sliding_settings_t *enose_sliding_settings(void)
{
#ifdef ENOSE_UPDATABLE
    return &enose_loaded->sliding;
#else
    static const enose_sliding_settings_t settings = ENOSE_SLIDING_RECORD;
    return &settings;
#endif
}

ENOSE_API void enose_sliding_start(enose_sliding_t *sliding);

/* A channel's `level` record in flash. */
ENOSE_API const uint8_t *enose_sliding_channel(uint8_t c);

static inline bool enose_sliding_is_watched(const uint8_t *channel)
{
    return enose_level_watched_of(channel);
}

/* For each row that is not at fault. */
ENOSE_API void enose_sliding_add(enose_sliding_t *sliding, const enose_frame_t *frame);

/* After that, for every row. True if it ends a reading. */
ENOSE_API bool enose_sliding_step(enose_sliding_t *sliding);

/* At the end of a reading. False, with no levels, while warming or `at_fault`. */
ENOSE_API bool enose_sliding_glance(enose_sliding_t *sliding, bool at_fault, enose_glance_t *glance);

#if ENOSE_WITH_WEATHER
/* Once the levels have been corrected. Without that step, the glance does this as it goes. */
ENOSE_API void enose_sliding_average(enose_sliding_t *sliding, const enose_glance_t *glance);
#endif

/* Once the responses are known: how the levels are moving, and their columns. */
ENOSE_API enose_motion_t enose_sliding_motion(const enose_sliding_t *sliding, const enose_glance_t *glance);
ENOSE_API void enose_sliding_give(const enose_sliding_t *sliding, const enose_glance_t *glance, enose_heads_t *heads);

#endif

#endif
