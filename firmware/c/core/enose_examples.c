#include "enose_examples.h"

#include "enose_integer.h"
#include "enose_linear_map.h"

#if ENOSE_WITH_SPACE

#define EDGE 127
/* A lesson is disputed if another class is this many times nearer than its own, in squared distance. */
#define CLEARLY_NEARER 6

uint8_t enose_examples_dimensions(const enose_sections_t *sections)
{
    return enose_space_dimensions_of(ENOSE_SECTION(sections, space));
}

static int32_t reach_of(const enose_sections_t *sections)
{
    return enose_space_reach_of(ENOSE_SECTION(sections, space));
}

/* For the distance between two responses, which differ by twice the variance of one. */
static ENOSE_ONE_COPY bool is_within_twice(const enose_sections_t *sections, int32_t distance)
{
    return distance <= 2 * reach_of(sections);
}

ENOSE_ONE_COPY bool enose_examples_locate(const enose_sections_t *sections, const int16_t *columns, int8_t *point)
{
    int32_t outputs[ENOSE_DIMENSIONS + 1];
    const int32_t *output = outputs;
    const uint8_t *map = ENOSE_SECTION(sections, space_map);
    const uint8_t dimensions = (uint8_t)(enose_linear_map_apply(map, columns, EDGE, outputs) - 1);

    for (uint8_t d = 0; d < ENOSE_DIMENSIONS; d++) {
        point[d] = d < dimensions ? (int8_t)*output++ : 0;
    }
    const int8_t strength = (int8_t)*output;
    return strength != EDGE && strength != -EDGE;
}

static ENOSE_ONE_COPY int32_t apart(const int8_t *point, const int8_t *other)
{
    int32_t distance = 0;

    for (uint8_t d = ENOSE_DIMENSIONS; d; d--) {
        const uint8_t gap = (uint8_t)enose_size((int16_t)(*point++ - *other++));

        distance += (uint16_t)((unsigned)gap * gap);
    }
    return distance;
}

static ENOSE_ONE_COPY int32_t least_of(int32_t value, int32_t other)
{
    return value < other ? value : other;
}

static ENOSE_ONE_COPY bool is_believed(const enose_sections_t *sections, const enose_example_t *example)
{
    const uint8_t seen = (uint8_t)(enose_image_window(sections) ? ENOSE_EXAMPLE_SEEN << 1 : ENOSE_EXAMPLE_SEEN);

    return (example->flags & (seen | ENOSE_EXAMPLE_DISPUTED)) == seen;
}

/* 0 beyond this space's dimensions. */
static ENOSE_ONE_COPY int8_t centre_at(const enose_sections_t *sections, uint8_t label, uint8_t d)
{
    const uint8_t dimensions = enose_examples_dimensions(sections);
    const uint8_t *centres = ENOSE_SECTION(sections, space) + ENOSE_SPACE_CENTRES_AT;

    return (int8_t)(d < dimensions ? enose_flash_byte(centres + (size_t)label * dimensions + d) : 0);
}

/* A sensor's gain moves every class alike, as far as the examples have moved from theirs on average.
 * Returns how many examples that rests on. */
static ENOSE_APART uint8_t find_move(const enose_sections_t *sections, const enose_example_t *examples,
                                     const enose_example_t *end, int16_t *move)
{
    const uint8_t window = enose_image_window(sections);
    uint8_t believed = 0;

    for (uint8_t d = 0; d < ENOSE_DIMENSIONS; d++) {
        int16_t total = 0;

        believed = 0;
        for (const enose_example_t *example = examples; example != end; example++) {
            if (is_believed(sections, example)) {
                total = (int16_t)(total + example->points[window][d] - centre_at(sections, example->label, d));
                believed++;
            }
        }
        move[d] = believed ? (int16_t)enose_divide(total + believed / 2, believed) : 0;
    }
    return believed;
}

ENOSE_APART int32_t enose_examples_nearest(const enose_sections_t *sections, const enose_example_t *examples,
                                           uint8_t count, const int8_t *point, uint8_t label, enose_likeness_t *nearest)
{
    const uint8_t classes = enose_stages_classes_of(ENOSE_SECTION(sections, stages));
    const uint8_t window = enose_image_window(sections);
    const enose_example_t *const end = examples + count;
    int16_t move[ENOSE_DIMENSIONS];
    const uint8_t believed = find_move(sections, examples, end, move);
    int32_t own = 0, scatter = 0, from_nearest_example = 0;

    nearest->distance = ENOSE_LARGEST;
    for (uint8_t each = 0; each < classes; each++) {
        int8_t centre[ENOSE_DIMENSIONS], moved[ENOSE_DIMENSIONS];
        int32_t from_example = ENOSE_LARGEST;

        for (uint8_t d = 0; d < ENOSE_DIMENSIONS; d++) {
            centre[d] = centre_at(sections, each, d);
            moved[d] = (int8_t)enose_clamp(centre[d] + move[d], EDGE);
        }
        for (const enose_example_t *example = examples; example != end; example++) {
            if (example->label == each && is_believed(sections, example)) {
                scatter += apart(example->points[window], moved);
                from_example = least_of(from_example, apart(example->points[window], point));
            }
        }
        const int32_t from_centre = apart(point, centre), from_moved = apart(point, moved);
        const int32_t distance = least_of(least_of(from_centre, from_moved), from_example);
        if (distance < nearest->distance) {
            nearest->distance = distance;
            nearest->label = each;
            nearest->taught = from_example != ENOSE_LARGEST;
            nearest->reached = from_centre <= reach_of(sections) || is_within_twice(sections, from_moved);
            from_nearest_example = from_example;
        }
        if (each == label) {
            own = distance;
        }
    }
    /* What the common move leaves unexplained also shows how much more a class now varies than it did in training. */
    if (nearest->taught && is_within_twice(sections, from_nearest_example - enose_divide(scatter, believed))) {
        nearest->reached = true;
    }
    return own;
}

ENOSE_ONE_COPY enose_held_t enose_examples_held(const enose_unit_t *unit, uint8_t label)
{
    enose_held_t held = ENOSE_HELD_NONE;
    const enose_example_t *example = unit->examples;

    for (uint8_t left = unit->example_count; left; left--, example++) {
        if (example->label == label && held != ENOSE_HELD_DISPUTED) {
            held = example->flags & ENOSE_EXAMPLE_DISPUTED ? ENOSE_HELD_DISPUTED : ENOSE_HELD_SOME;
        }
    }
    return held;
}

bool enose_examples_dispute(const enose_sections_t *sections, const enose_unit_t *unit, const enose_example_t *example)
{
    const enose_held_t held = enose_examples_held(unit, example->label);
    enose_likeness_t nearest;

    if (held == ENOSE_HELD_DISPUTED) {
        return false; /* a second lesson says the same */
    }
    /* A class's first example is tried against the training data alone: on aged sensors it may well be near another. */
    const uint8_t witnesses = (uint8_t)(held == ENOSE_HELD_NONE ? 0 : unit->example_count);
    const int8_t *point = example->points[enose_image_window(sections)];
    const int32_t own = enose_examples_nearest(sections, unit->examples, witnesses, point, example->label, &nearest);
    return nearest.distance * CLEARLY_NEARER < own && is_within_twice(sections, nearest.distance);
}

bool enose_examples_overrule(const enose_unit_t *unit)
{
    const enose_example_t *example = unit->examples;

    for (uint8_t left = unit->example_count; left; left--, example++) {
        if ((example->flags & (ENOSE_EXAMPLE_OVERRULES | ENOSE_EXAMPLE_DISPUTED)) == ENOSE_EXAMPLE_OVERRULES) {
            return true;
        }
    }
    return false;
}

void enose_examples_make_room(enose_unit_t *unit, uint8_t label)
{
    enose_example_t *const end = unit->examples + ENOSE_EXAMPLES, *oldest = unit->examples;
    uint8_t most = 0;

    if (unit->example_count < ENOSE_EXAMPLES) {
        return;
    }
    for (enose_example_t *example = unit->examples; example != end; example++) {
        uint8_t count = example->label == label;

        for (const enose_example_t *later = example; later != end; later++) {
            if (later->label == example->label) {
                count++;
            }
        }
        if (count > most) {
            most = count;
            oldest = example;
        }
    }
    for (uint8_t *byte = (uint8_t *)oldest; byte != (uint8_t *)(end - 1); byte++) {
        *byte = byte[sizeof *oldest];
    }
    unit->example_count--;
}

#endif
