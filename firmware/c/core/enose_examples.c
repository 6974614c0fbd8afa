#include "enose_examples.h"

#include "enose_integer.h"
#include "enose_linear_map.h"

#if ENOSE_WITH_SPACE

#define EDGE 127
/* A lesson is disputed if another class is this many times nearer than its own, in squared distance. */
#define CLEARLY_NEARER 6
/* How far gains move a response depends a little on its strength, so a mark may slide by 3/16 of the move either way.
 * That brings it nearer by 2 * 3/16 of how far the point lies along the move, less (3/16)^2 of the move squared. */
#define SLIDE_ALONG 96
#define SLIDE_SQUARED 9
#define SLIDE_BITS 8

typedef struct {
    int16_t by[ENOSE_DIMENSIONS]; /* within the edge, so that every product has 16 bits */
    int32_t squared;
} move_t;

uint8_t enose_examples_dimensions(const enose_sections_t *sections)
{
    return enose_space_dimensions_of(ENOSE_SECTION(sections, space));
}

static ENOSE_APART int32_t reach_of(const enose_sections_t *sections)
{
    return enose_space_reach_of(ENOSE_SECTION(sections, space));
}

ENOSE_ONE_COPY bool enose_examples_locate(const enose_sections_t *sections, const int16_t *columns, int8_t *point)
{
    int32_t outputs[ENOSE_DIMENSIONS + 1];
    const uint8_t *map = ENOSE_SECTION(sections, space_map);
    const uint8_t dimensions = (uint8_t)(enose_linear_map_apply(map, columns, outputs, ENOSE_ALL_OUTPUTS) - 1);

    for (uint8_t d = 0; d < ENOSE_DIMENSIONS; d++) {
        point[d] = (int8_t)(d < dimensions ? enose_clamp(outputs[d], EDGE) : 0);
    }
    return enose_abs(outputs[dimensions]) < EDGE;
}

static ENOSE_ONE_COPY int32_t least_of(int32_t value, int32_t other)
{
    return value < other ? value : other;
}

/* NULL if the example takes no part in this window's answers. */
static ENOSE_ONE_COPY ENOSE_THUMB_APART const int8_t *believed_point(const enose_sections_t *sections,
                                                                     const enose_example_t *example)
{
    const uint8_t window = enose_image_window(sections);
    const uint8_t seen = (uint8_t)(ENOSE_EXAMPLE_SEEN + window * ENOSE_EXAMPLE_SEEN);

    return (example->flags & (seen | ENOSE_EXAMPLE_DISPUTED)) == seen ? example->points[window] : NULL;
}

/* 0 beyond this space's dimensions. */
static ENOSE_ONE_COPY void find_centre(const enose_sections_t *sections, uint8_t label, int8_t *centre)
{
    const uint8_t dimensions = enose_examples_dimensions(sections);
    const uint8_t *centres = ENOSE_SECTION(sections, space) + ENOSE_SPACE_CENTRES_AT + (size_t)label * dimensions;

    for (uint8_t d = 0; d < ENOSE_DIMENSIONS; d++) {
        centre[d] = (int8_t)(d < dimensions ? enose_flash_byte(centres + d) : 0);
    }
}

/* A sensor's gain moves every class alike, as far as the examples have moved from theirs on average.
 * Returns how many examples that rests on, or 1 for none. */
static int find_move(const enose_sections_t *sections, const enose_example_t *example, const enose_example_t *end,
                     move_t *move)
{
    int believed = 0;

    enose_clear(move, sizeof *move);
    for (; example != end; example++) {
        const int8_t *point = believed_point(sections, example);
        int8_t centre[ENOSE_DIMENSIONS];

        if (point) {
            find_centre(sections, example->label, centre);
            for (uint8_t d = 0; d < ENOSE_DIMENSIONS; d++) {
                move->by[d] = (int16_t)(move->by[d] + point[d] - centre[d]);
            }
            believed++;
        }
    }
    if (!believed) {
        believed = 1;
    }
    for (uint8_t d = 0; d < ENOSE_DIMENSIONS; d++) {
        const int16_t by = enose_clamp(enose_divide(move->by[d] + (believed >> 1), believed), EDGE);

        move->by[d] = by;
        move->squared += by * by;
    }
    return believed;
}

/* The squared distance from a mark, or from where it has `moved` to, once it has slid. */
static ENOSE_ONE_COPY int32_t apart(const int8_t *point, const int8_t *mark, const move_t *move, bool moved)
{
    int32_t distance = 0, along = 0;

    for (uint8_t d = 0; d < ENOSE_DIMENSIONS; d++) {
        const int gap = point[d] - mark[d];

        distance += (int32_t)((unsigned)gap * (unsigned)gap);
        along += gap * move->by[d];
    }
    if (moved) {
        distance += move->squared - 2 * along;
        along -= move->squared;
    }
    const int32_t nearer = SLIDE_ALONG * (along < 0 ? -along : along) - SLIDE_SQUARED * move->squared;
    return nearer > 0 ? distance - (nearer >> SLIDE_BITS) : distance;
}

/* What the common move leaves unexplained also shows how much more a class now varies than it did in training. */
static int32_t total_scatter(const enose_sections_t *sections, const enose_example_t *example,
                             const enose_example_t *end, const move_t *move, int8_t *centre)
{
    int32_t scatter = 0;

    for (; example != end; example++) {
        const int8_t *point = believed_point(sections, example);

        if (point) {
            find_centre(sections, example->label, centre);
            scatter += apart(point, centre, move, true);
        }
    }
    return scatter;
}

ENOSE_APART void enose_examples_nearest(const enose_sections_t *sections, const enose_example_t *examples,
                                        uint8_t count, enose_likeness_t *nearest)
{
    const uint8_t classes = enose_stages_classes_of(ENOSE_SECTION(sections, stages));
    const enose_example_t *const end = examples + count;
    int8_t centre[ENOSE_DIMENSIONS];
    move_t move;
    const int believed = find_move(sections, examples, end, &move);
    const int32_t scatter = enose_divide(total_scatter(sections, examples, end, &move, centre), believed);

    nearest->distance = ENOSE_LARGEST;
    for (uint8_t each = 0; each < classes; each++) {
        int32_t from_example = ENOSE_LARGEST;

        for (const enose_example_t *example = examples; example != end; example++) {
            const int8_t *point = believed_point(sections, example);

            if (point && example->label == each) {
                from_example = least_of(from_example, apart(nearest->point, point, &move, false));
            }
        }
        find_centre(sections, each, centre);
        const int32_t from_centre = apart(nearest->point, centre, &move, false);
        const int32_t from_moved = apart(nearest->point, centre, &move, true);
        const int32_t distance = least_of(least_of(from_centre, from_moved), from_example);
        if (distance < nearest->distance) {
            const int32_t reach = reach_of(sections);

            nearest->distance = distance;
            nearest->label = each;
            nearest->taught = from_example < ENOSE_LARGEST;
            /* Two responses differ by twice the variance of one. A moved centre rests on several, and so by less. */
            const bool reached = from_moved <= reach + (reach >> 1) || from_example <= 2 * reach + scatter;
            nearest->nearness = distance <= reach ? ENOSE_CLOSE : reached ? ENOSE_REACHED : ENOSE_BEYOND;
        }
        if (each == nearest->asked) {
            nearest->from_asked = distance;
        }
    }
}

enose_held_t enose_examples_held(const enose_unit_t *unit, uint8_t label)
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
    nearest.point = example->points[enose_image_window(sections)];
    nearest.asked = example->label;
    enose_examples_nearest(sections, unit->examples, witnesses, &nearest);
    return nearest.distance * CLEARLY_NEARER < nearest.from_asked && nearest.distance <= 2 * reach_of(sections);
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
    for (; oldest + 1 != end; oldest++) {
        enose_copy(oldest, oldest + 1, sizeof *oldest);
    }
    unit->example_count--;
}

#endif
