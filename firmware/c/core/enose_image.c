#include "enose_image.h"

#include "enose_crc.h"

#ifndef ENOSE_UPDATABLE
const enose_sections_t enose_sections[ENOSE_WINDOWS] ENOSE_FLASH = ENOSE_SECTIONS;

bool enose_image_is_whole(const uint8_t *image)
{
    uint32_t crc = ENOSE_CRC_START;

    for (const uint8_t *end = image + ENOSE_MODEL_BYTES; image != end; image++) {
        crc = enose_crc_add(crc, enose_flash_byte(image));
    }
    return crc == (uint32_t)~(uint32_t)ENOSE_MODEL_CRC;
}
#endif

const uint8_t *enose_image_class(uint8_t index)
{
    return enose_flash_text(enose_model + ENOSE_PLACE_OF_CLASSES + ENOSE_CLASSES_NAMES_AT, index);
}
