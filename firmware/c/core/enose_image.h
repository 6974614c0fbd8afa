/* The packed model: its check, and its sections. enose_fields.h reads what they hold. */
#ifndef ENOSE_IMAGE_H
#define ENOSE_IMAGE_H

#include <stdbool.h>

#include "enose_fields.h"
#include "enose_sections.h"

#ifdef __cplusplus
extern "C" {
#endif

#if ENOSE_MODEL_VERSION != ENOSE_IMAGE_VERSION
#error "enose_model.h was generated for another version of this runtime: run enose build again"
#endif

/* A library that takes updates has another enose_model.h, which defines ENOSE_UPDATABLE. There, most of a model's
 * numbers are variables: only ENOSE_WITH_ parts, counts of inputs and the lengths of buffers may size an array or
 * stand in an #if. */

#if ENOSE_WINDOWS == 1
#define ENOSE_SECTIONS {ENOSE_SECTIONS_OF(0)}
#else
#define ENOSE_SECTIONS {ENOSE_SECTIONS_OF(0), ENOSE_SECTIONS_OF(1)}
#endif

#ifndef ENOSE_UPDATABLE
extern const enose_sections_t enose_sections[ENOSE_WINDOWS];

/* Whether these bytes in flash are the model that enose_model.h describes. It reads them all. */
ENOSE_API bool enose_image_is_whole(const uint8_t *image);
#endif

/* Which window they are of. */
static inline uint8_t enose_image_window(const enose_sections_t *sections)
{
    return ENOSE_WINDOWS > 1 && sections != enose_sections;
}

/* A class's name: UTF-8, ended by a zero byte, in flash (on AVR, read it with pgm_read_byte). */
ENOSE_API const uint8_t *enose_image_class(uint8_t index);

#ifdef __cplusplus
}
#endif

#endif
