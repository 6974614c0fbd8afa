/* Models that arrive at run time. nose_file.h declares what their file holds. */
#include "nose_file.h"
#include "nose_private.h"

#ifdef __AVR__
#error "an AVR reads a model only from its program memory: build the library without --updatable"
#endif

#define CHECKED_FROM (offsetof(nose_opening_t, crc) + sizeof(uint32_t))

const enose_loaded_t *enose_loaded;

static bool has_room(const uint8_t *needs)
{
    static const uint32_t room[] = NOSE_ROOM;

    for (size_t k = 0; k < sizeof room / sizeof *room; k++) {
        if (enose_flash_long(needs + k * sizeof *room) > room[k]) {
            return false;
        }
    }
    return true;
}

nose_error_t nose_check(const uint8_t *file, size_t size)
{
    nose_opening_t opening;

    if (size < sizeof opening) {
        return NOSE_ERR_DAMAGED;
    }
    enose_copy(&opening, file, sizeof opening);
    /* More bytes may follow, as in a partition that the file does not fill. */
    if (opening.magic != NOSE_FILE_MAGIC || opening.size < sizeof opening || opening.size > size ||
        opening.crc != nose_crc(file + CHECKED_FROM, opening.size - CHECKED_FROM)) {
        return NOSE_ERR_DAMAGED;
    }
    if (opening.inputs_key != NOSE_INPUTS_KEY) {
        return NOSE_ERR_OTHER_INPUTS;
    }
    if (opening.kind_key != NOSE_KIND_KEY) {
        return NOSE_ERR_OTHER_KIND;
    }
    return has_room(file + opening.needs_at) ? NOSE_OK : NOSE_ERR_TOO_LARGE;
}

/* From the image of the selected model. */
static void read_settings(enose_loaded_t *loaded)
{
    const enose_sections_t sections[] = ENOSE_SECTIONS;

    enose_copy(loaded->sections, sections, sizeof sections);
#if ENOSE_WITH_BINDING
    enose_copy(&loaded->binding, enose_model + ENOSE_PLACE_OF_BINDING, ENOSE_SIZEOF_BINDING);
#endif
#if ENOSE_WITH_EXPOSURE
    enose_copy(&loaded->exposure, enose_model + ENOSE_PLACE_OF_EXPOSURE, ENOSE_SIZEOF_EXPOSURE_SETTINGS);
#endif
#if ENOSE_WITH_SLIDING
    enose_copy(&loaded->sliding, enose_model + ENOSE_PLACE_OF_SLIDING, ENOSE_SIZEOF_SLIDING_SETTINGS);
#endif
}

static nose_error_t start_with(nose_t *nose, const uint8_t *file, size_t size)
{
    const nose_error_t error = nose_check(file, size);
    nose_opening_t opening;

    if (error) {
        return error;
    }
    enose_copy(&opening, file, sizeof opening);
    enose_clear(nose, sizeof *nose);
    nose->loaded.image = file + opening.image_at;
    nose->scalings = file + opening.scalings_at;
    enose_copy(&nose->loaded.numbers, file + opening.numbers_at, opening.image_at - opening.numbers_at);
    nose_select(nose);
    read_settings(&nose->loaded);
    enose_pipeline_start(&nose->pipeline, NULL);
    return NOSE_OK;
}

nose_error_t nose_init(nose_t *nose)
{
    return start_with(nose, nose_first_file, sizeof nose_first_file);
}

nose_error_t nose_load(nose_t *nose, const uint8_t *file, size_t size)
{
    /* Clean air is stored in a model's own terms, so the new one has to measure it again. */
    const bool in_clean_air = nose_status(nose) == NOSE_READY;
    const nose_error_t error = start_with(nose, file, size);

    if (!error && in_clean_air) {
        nose_zero(nose);
    }
    return error;
}
