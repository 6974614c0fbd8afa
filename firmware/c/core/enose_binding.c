#include "enose_binding.h"

#if ENOSE_WITH_BINDING

const uint8_t *enose_binding_wire(uint8_t channel)
{
    return enose_model + ENOSE_PLACE_OF_BINDING + ENOSE_BINDING_WIRES_AT + (size_t)channel * ENOSE_SIZEOF_WIRE;
}

#endif
