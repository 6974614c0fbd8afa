/* What one device has learnt, as against the model, which is the same for all of them. A new unit is all zeros.
 * It is stored as it lies in memory, so its members are placed to lie alike on every chip. */
#ifndef ENOSE_UNIT_H
#define ENOSE_UNIT_H

#include <stddef.h>

#include "enose_staleness.h"

/* A unit that keeps examples halves its counts long before they leave a byte. */
#if ENOSE_WITH_SPACE
typedef uint8_t enose_count_t;
#else
typedef uint16_t enose_count_t;
#endif

typedef struct {
    enose_count_t right, total;
} enose_counts_t;

#if ENOSE_WITH_SPACE
enum {
    ENOSE_EXAMPLE_SEEN = 1,      /* shifted up by a window's number: it has a point there */
    ENOSE_EXAMPLE_OVERRULES = 4, /* the unit had given it another name */
    ENOSE_EXAMPLE_DISPUTED = 8   /* it lies where another class is known to be, so it takes no part in answers */
};

/* A taught response. */
typedef struct {
    uint8_t label, flags;
    int8_t points[ENOSE_WINDOWS][ENOSE_DIMENSIONS];
} enose_example_t;

/* What the last lesson changed, as it was before. Its example is the newest. */
typedef struct {
    enose_counts_t counts;
#if ENOSE_WITH_AMOUNTS
    int16_t corrections[ENOSE_WINDOWS];
#endif
    uint8_t category;
    uint8_t stands; /* there is a lesson to take back */
} enose_undo_t;
#endif

/* The bits of a unit's `alarm`. The second is only for a board with alarm levels. */
enum { ENOSE_UNIT_GAS = 1, ENOSE_UNIT_OVER = 2 };

typedef struct {
#if ENOSE_WITH_SPACE
    enose_staleness_t staleness;
    enose_undo_t undo;
    uint8_t example_count, unused;
#endif
    enose_counts_t taught[ENOSE_CATEGORIES]; /* what confirmed answers added to each Venn category */
#if ENOSE_WITH_SPACE && ENOSE_WITH_AMOUNTS
    int16_t corrections[ENOSE_MOST_CLASSES][ENOSE_WINDOWS]; /* added to the exponents of a class's amounts; 0 for none */
#endif
#if ENOSE_WITH_SPACE
    enose_example_t examples[ENOSE_MOST_EXAMPLES]; /* oldest first */
#if ENOSE_MOST_EXAMPLES * ENOSE_WINDOWS * ENOSE_DIMENSIONS % 2
    uint8_t padding;
#endif
#endif
#if ENOSE_WITH_SLIDING
    int16_t air[ENOSE_CHANNELS]; /* each level of its clean air, less the training data's */
    uint8_t own_air;             /* it has measured that itself */
    uint8_t alarm;
#endif
} enose_unit_t;

/* Lessons change only so many of its first bytes. */
#if ENOSE_WITH_SLIDING
#define ENOSE_UNIT_LESSON_BYTES offsetof(enose_unit_t, air)
#else
#define ENOSE_UNIT_LESSON_BYTES sizeof(enose_unit_t)
#endif

#endif
