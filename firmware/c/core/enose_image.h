/* The packed model: check it, and find its sections. enose_layout.h declares what they hold. */
#ifndef ENOSE_IMAGE_H
#define ENOSE_IMAGE_H

#include "enose_fields.h"

#ifdef __cplusplus
extern "C" {
#endif

#if ENOSE_MODEL_VERSION != ENOSE_IMAGE_VERSION
#error "enose_model.h was generated for another version of this runtime: run enose build again"
#endif

/* A library that takes updates has another enose_model.h, which defines ENOSE_UPDATABLE. There, most of a model's
 * numbers are variables: only ENOSE_WITH_ parts, counts of inputs and the lengths of buffers may size an array or
 * stand in an #if. */

#define ENOSE_ERR_DAMAGED (-1) /* not a model, or its CRC is wrong */
#define ENOSE_ERR_VERSION (-2) /* packed for another runtime */
#define ENOSE_ERR_OTHER (-3)   /* not the model that enose_model.h describes */
#define ENOSE_ERR_LACKING (-4) /* it needs a part that this runtime was compiled without */

typedef struct {
    const uint8_t *data; /* in flash, on AVR too */
} enose_image_t;

/* Returns 0, or a negative ENOSE_ERR code. Reads the whole image. */
int enose_image_open(enose_image_t *image, const uint8_t *data);

/* The section with this tag, or NULL. `window` is the tag of the window that it belongs to, or 0. */
const uint8_t *enose_image_find(const enose_image_t *image, uint8_t window, uint8_t tag);

/* A class's name: UTF-8, ended by a zero byte, in flash (on AVR, read it with pgm_read_byte). */
const uint8_t *enose_image_class(const enose_image_t *image, uint8_t index);

#ifdef __cplusplus
}
#endif

#endif
