/* What the board contributes: which of its sensors are the model's channels, and what their codes mean. */
#ifndef ENOSE_BINDING_H
#define ENOSE_BINDING_H

#include "enose_image.h"

#if ENOSE_WITH_BINDING

typedef struct {
    const uint8_t *wires;
} enose_wiring_t;

static inline const enose_binding_t *enose_binding_settings(const enose_wiring_t *wiring)
{
    (void)wiring;
#ifdef ENOSE_UPDATABLE
    return &enose_loaded->binding;
#else
    static const enose_binding_t settings = ENOSE_BINDING_RECORD;
    return &settings;
#endif
}

/* A channel's enose_wire_t in flash. */
const uint8_t *enose_binding_wire(const enose_wiring_t *wiring, uint8_t channel);

static inline uint8_t enose_binding_input(const uint8_t *wire)
{
    return enose_wire_input_of(wire);
}

static inline void enose_binding_open(enose_wiring_t *wiring, const enose_image_t *image)
{
    wiring->wires = enose_image_find(image, 0, ENOSE_TAG_BINDING) + ENOSE_BINDING_WIRES_AT;
}

#endif

#endif
