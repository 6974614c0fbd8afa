/* The examples that a unit has been taught: which of them a response is like, and which gives way to a new one. */
#ifndef ENOSE_EXAMPLES_H
#define ENOSE_EXAMPLES_H

#include "enose_image.h"
#include "enose_unit.h"

#if ENOSE_WITH_SPACE

/* Whether a point is near enough to a class's marks to be named, or even as near as most of it was to its centre. */
enum { ENOSE_BEYOND, ENOSE_REACHED, ENOSE_CLOSE };

/* Of a point to its nearest class. The caller gives the first two. */
typedef struct {
    const int8_t *point;
    uint8_t asked; /* a class whose distance is wanted too */

    uint8_t label;
    bool taught;                  /* the class has an example */
    uint8_t nearness;             /* one of the above */
    int32_t distance, from_asked; /* squared, to the nearest of a centre, a moved centre and the examples */
} enose_likeness_t;

ENOSE_API uint8_t enose_examples_dimensions(const enose_sections_t *sections);

/* Fills `point`, with zeros beyond this space's dimensions. False if the strength is outside what can be named. */
ENOSE_API bool enose_examples_locate(const enose_sections_t *sections, const int16_t *columns, int8_t *point);

/* Finds the nearest class by `count` examples, which is the first on a tie. */
ENOSE_API void enose_examples_nearest(const enose_sections_t *sections, const enose_example_t *examples, uint8_t count,
                                      enose_likeness_t *nearest);

/* Whether the unit has examples of a class, and a disputed one among them. */
typedef enum { ENOSE_HELD_NONE, ENOSE_HELD_SOME, ENOSE_HELD_DISPUTED } enose_held_t;
ENOSE_API enose_held_t enose_examples_held(const enose_unit_t *unit, uint8_t label);

/* Of an example that is not among the unit's. */
ENOSE_API bool enose_examples_dispute(const enose_sections_t *sections, const enose_unit_t *unit,
                                      const enose_example_t *example);

/* Whether an example that is not disputed has overruled a name. */
ENOSE_API bool enose_examples_overrule(const enose_unit_t *unit);

/* In a full store, the oldest example of the class that has the most gives way. A new one counts for its class. */
ENOSE_API void enose_examples_make_room(enose_unit_t *unit, uint8_t label);

#endif

#endif
