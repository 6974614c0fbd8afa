/* ADC codes as the 16-bit signal that the model was trained on. */
#ifndef ENOSE_SIGNAL_H
#define ENOSE_SIGNAL_H

#include "enose_binding.h"

#if ENOSE_WITH_BINDING

/* One row's signal. */
typedef struct {
    int16_t signal[ENOSE_CHANNELS];
} enose_frame_t;

ENOSE_API void enose_signal_convert(enose_frame_t *frame, const int16_t *codes);

#endif

#endif
