/* An exposure's columns, computed as rows arrive and handed straight to the heads. */
#ifndef ENOSE_FEATURES_H
#define ENOSE_FEATURES_H

#include "enose_heads.h"

#define ENOSE_TAUS 3

/* One channel's running values. All are zero at an onset. */
typedef struct {
    int32_t sum; /* of the response */
#if ENOSE_WITH_SUMMARY
    int32_t lagged[ENOSE_TAUS];
    int16_t peak, least[ENOSE_TAUS], most[ENOSE_TAUS];
#endif
} enose_features_t;

ENOSE_API int16_t enose_features_response(const enose_exposure_settings_t *settings, const uint8_t *channel,
                                          int16_t baseline, int16_t signal);

#if ENOSE_WITH_SUMMARY
ENOSE_API void enose_features_summarise(enose_features_t *features, int16_t response);
#endif

/* At the end of a step, `since` rows after the onset. */
ENOSE_API void enose_features_give(enose_features_t *features, enose_heads_t *heads, uint16_t since,
                                   uint16_t rows_in_step);

#endif
