/* What the board contributes: which of its sensors are the model's channels, and what their codes mean. */
#ifndef ENOSE_BINDING_H
#define ENOSE_BINDING_H

#include "enose_image.h"

#if ENOSE_WITH_BINDING

static inline const enose_binding_t *enose_binding_settings(void)
{
#ifdef ENOSE_UPDATABLE
    return &enose_loaded->binding;
#else
    static const enose_binding_t settings = ENOSE_BINDING_RECORD;
    return &settings;
#endif
}

/* A channel's `wire` record in flash. */
ENOSE_API const uint8_t *enose_binding_wire(uint8_t channel);

static inline uint8_t enose_binding_input(const uint8_t *wire)
{
    return enose_wire_input_of(wire);
}

#endif

#endif
