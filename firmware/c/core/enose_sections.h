/* Where the sections lie that one window's heads read. */
#ifndef ENOSE_SECTIONS_H
#define ENOSE_SECTIONS_H

#include "enose_flash.h"

/* It is in flash itself, so read it with ENOSE_SECTION(). One that the window lacks is NULL. */
typedef struct {
    const uint8_t *stages, *projections, *trees, *venn, *unknown;
    const uint8_t *space, *space_map;
    const uint8_t *amounts, *amount_maps, *amount_trees;
} enose_sections_t;

#define ENOSE_SECTION(sections, name) enose_flash_pointer(&(sections)->name)

/* Its values for window 0 or 1, from enose_model.h. */
#define ENOSE_AT_PLACE(place) ((place) ? enose_model + (place) : NULL)
#define ENOSE_SECTIONS_OF(window) { \
    ENOSE_AT_PLACE(ENOSE_PLACE_OF_STAGES_##window), \
    ENOSE_AT_PLACE(ENOSE_PLACE_OF_PROJECTIONS_##window), \
    ENOSE_AT_PLACE(ENOSE_PLACE_OF_TREES_##window), \
    ENOSE_AT_PLACE(ENOSE_PLACE_OF_VENN_##window), \
    ENOSE_AT_PLACE(ENOSE_PLACE_OF_UNKNOWN_##window), \
    ENOSE_AT_PLACE(ENOSE_PLACE_OF_SPACE_##window), \
    ENOSE_AT_PLACE(ENOSE_PLACE_OF_SPACE_MAP_##window), \
    ENOSE_AT_PLACE(ENOSE_PLACE_OF_AMOUNTS_##window), \
    ENOSE_AT_PLACE(ENOSE_PLACE_OF_AMOUNT_MAPS_##window), \
    ENOSE_AT_PLACE(ENOSE_PLACE_OF_AMOUNT_TREES_##window)}

#endif
