/* Open, shorted and stuck sensors. */
#ifndef ENOSE_HEALTH_H
#define ENOSE_HEALTH_H

#include <stdbool.h>

#include "enose_binding.h"

/* Readings go on through the last. */
enum { ENOSE_FAULT_NONE, ENOSE_FAULT_OPEN, ENOSE_FAULT_SHORT, ENOSE_FAULT_STUCK, ENOSE_FAULT_WEATHER };

#if ENOSE_WITH_BINDING

typedef struct {
    int16_t code;  /* the last one, */
    uint16_t held; /* and for how many rows it has repeated */
} enose_repeats_t;

typedef struct {
    enose_repeats_t repeats[ENOSE_CHANNELS];
    uint8_t channel; /* at fault */
} enose_health_t;

/* The first channel's fault, or ENOSE_FAULT_NONE. */
ENOSE_API uint8_t enose_health_check(enose_health_t *health, const int16_t *codes);

/* For a channel that should have moved, and has not: it is stuck until its code changes. */
ENOSE_API void enose_health_condemn(enose_health_t *health, uint8_t channel);

#endif

#endif
