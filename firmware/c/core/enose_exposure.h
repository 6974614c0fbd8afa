/* The window that follows an onset: a puff of gas against the baseline that came just before it. */
#ifndef ENOSE_EXPOSURE_H
#define ENOSE_EXPOSURE_H

#include "enose_baseline.h"
#include "enose_features.h"
#include "enose_health.h"
#include "enose_signal.h"
#include "enose_window.h"

#if ENOSE_WITH_EXPOSURE

/* Rows since an onset. The count stops at ENOSE_LONG_AGO, which is beyond every setting. */
#ifdef ENOSE_UPDATABLE
#define ENOSE_MOST_ROWS INT32_MAX
#else
#define ENOSE_MOST_ROWS (ENOSE_EXPOSURE_RECOVER_ROWS | ENOSE_EXPOSURE_REST_ROWS | ENOSE_EXPOSURE_ROWS)
#endif
#if ENOSE_MOST_ROWS < UINT16_MAX
typedef uint_fast16_t enose_since_t;
#define ENOSE_LONG_AGO UINT16_MAX
#else
typedef uint32_t enose_since_t;
#define ENOSE_LONG_AGO ((uint32_t)ENOSE_LARGEST)
#endif

typedef struct {
    enose_since_t since;
    int32_t peak;     /* furthest that the signal has been from clean air */
    uint16_t settled; /* healthy rows, up to what the averages need */
    uint16_t in_step; /* rows since the last columns */
    uint8_t state, triggered, armed;
    enose_baseline_t baselines[ENOSE_CHANNELS];
    enose_features_t features[ENOSE_CHANNELS];
} enose_exposure_t;

/* Constants, so that the compiler leaves out what this model does not use. */
static inline const enose_exposure_settings_t *enose_exposure_settings(void)
{
#ifdef ENOSE_UPDATABLE
    return &enose_loaded->exposure;
#else
    static const enose_exposure_settings_t settings = ENOSE_EXPOSURE_RECORD;
    return &settings;
#endif
}

/* A channel's `channel` record in flash. */
ENOSE_API const uint8_t *enose_exposure_channel(uint8_t c);

/* To start with, and for a row at fault: drops the window and the averages. */
ENOSE_API void enose_exposure_interrupt(enose_exposure_t *exposure);

/* After ENOSE_WINDOW_OPENED, once the last window's columns are no longer needed. */
ENOSE_API void enose_exposure_open(enose_exposure_t *exposure, enose_heads_t *heads);

/* After ENOSE_WINDOW_STAGE, if the heads answered: they finish no more stages. */
static inline void enose_exposure_answered(enose_exposure_t *exposure)
{
    exposure->state = ENOSE_STATE_RECOVERING;
}

/* Whether the window has rows to come, and whether the last step gave it its last. */
static inline bool enose_exposure_is_open(const enose_exposure_t *exposure)
{
    return exposure->since < enose_exposure_settings()->rows;
}

static inline bool enose_exposure_is_whole(const enose_exposure_t *exposure)
{
    return exposure->since == enose_exposure_settings()->rows;
}

ENOSE_API enose_progress_t enose_exposure_step(enose_exposure_t *exposure, const enose_frame_t *frame,
                                               enose_health_t *health, enose_heads_t *heads);

#endif

#endif
