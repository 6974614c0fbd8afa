#include "enose_image.h"

#include "enose_crc.h"

#define HEADER_AT (ENOSE_SIZEOF_PREFIX + ENOSE_SIZEOF_CHECK)
#define DIRECTORY_AT (HEADER_AT + ENOSE_SIZEOF_HEADER)

static uint32_t crc32(const uint8_t *data, const uint8_t *end)
{
    uint32_t crc = ENOSE_CRC_START;
    for (; data < end; data++) {
        crc = enose_crc_add(crc, enose_flash_byte(data));
    }
    return ~crc;
}

static uint8_t count_sections(const uint8_t *data)
{
    return enose_header_sections_of(data + HEADER_AT);
}

static int why_other(const uint8_t *data)
{
    const uint8_t *entry = data + DIRECTORY_AT;

    for (uint8_t left = count_sections(data); left; left--, entry += ENOSE_SIZEOF_ENTRY) {
        const uint8_t tag = enose_entry_tag_of(entry);

        if (tag > 31 || !(ENOSE_PARTS >> tag & 1u)) {
            return ENOSE_ERR_LACKING;
        }
    }
    return ENOSE_ERR_OTHER;
}

int enose_image_open(enose_image_t *image, const uint8_t *data)
{
    image->data = data;
    if (enose_prefix_magic_of(data) != ENOSE_IMAGE_MAGIC) {
        return ENOSE_ERR_DAMAGED;
    }
    if (enose_prefix_version_of(data) != ENOSE_IMAGE_VERSION) {
        return ENOSE_ERR_VERSION;
    }
    /* The size comes first, since a shorter image must not be read to this one's end. */
    if (enose_header_size_of(data + HEADER_AT) != ENOSE_MODEL_BYTES) {
        return ENOSE_ERR_DAMAGED;
    }
    const uint32_t crc = crc32(data + HEADER_AT, data + ENOSE_MODEL_BYTES);
    if (crc != enose_check_crc_of(data + ENOSE_SIZEOF_PREFIX)) {
        return ENOSE_ERR_DAMAGED;
    }
    /* Buffers, settings and the walker's field widths were compiled for one image, which the CRC identifies. */
    return crc == ENOSE_MODEL_CRC ? 0 : why_other(data);
}

const uint8_t *enose_image_find(const enose_image_t *image, uint8_t window, uint8_t tag)
{
    const uint8_t *entry = image->data + DIRECTORY_AT;

    for (uint8_t left = count_sections(image->data); left; left--, entry += ENOSE_SIZEOF_ENTRY) {
        if (enose_entry_tag_of(entry) == tag && enose_entry_window_of(entry) == window) {
            return image->data + (size_t)enose_entry_at_of(entry);
        }
    }
    return NULL;
}

const uint8_t *enose_image_class(const enose_image_t *image, uint8_t index)
{
    return enose_flash_text(enose_image_find(image, 0, ENOSE_TAG_CLASSES) + ENOSE_CLASSES_NAMES_AT, index);
}
