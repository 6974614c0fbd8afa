#include "enose_examples.h"

#include "enose_integer.h"
#include "enose_linear_map.h"

#if ENOSE_WITH_SPACE

#define EDGE 127
/* A lesson is disputed if another class is this many times nearer than its own, in squared distance. */
#define CLEARLY_NEARER 6
/* How far gains move a response depends a little on its strength, so each mark may slide this far along the move. */
#define SLIDE_SIXTEENTHS 3
#define WHOLE_MOVE 16

uint8_t enose_examples_dimensions(const enose_sections_t *sections)
{
    return enose_space_dimensions_of(ENOSE_SECTION(sections, space));
}

static int32_t reach_of(const enose_sections_t *sections)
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
static ENOSE_ONE_COPY ENOSE_THUMB_APART const int8_t *believed_point(const enose_sections_t *sections, const enose_example_t *example)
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
 * Returns how many examples that rests on. */
static uint8_t find_move(const enose_sections_t *sections, const enose_example_t *example, const enose_example_t *end,
                         int16_t *move)
{
    uint8_t believed = 0;

    enose_clear(move, ENOSE_DIMENSIONS * sizeof *move);
    for (; example != end; example++) {
        const int8_t *point = believed_point(sections, example);
        int8_t centre[ENOSE_DIMENSIONS];

        if (point) {
            find_centre(sections, example->label, centre);
            for (uint8_t d = 0; d < ENOSE_DIMENSIONS; d++) {
                move[d] = (int16_t)(move[d] + point[d] - centre[d]);
            }
            believed++;
        }
    }
    for (uint8_t d = 0; believed && d < ENOSE_DIMENSIONS; d++) {
        move[d] = (int16_t)enose_divide(move[d] + believed / 2, believed);
    }
    return believed;
}

/* Rounded down, in 16 bits and with no call, which keeps an Uno's stack short. */
static ENOSE_IN_PLACE int sixteenth_of(int value)
{
    return -1 >> 1 == -1 || value >= 0 ? value >> 4 : ~(~value >> 4);
}

/* The least squared distance from `mark`, as it slides about so many sixteenths of the move. */
static ENOSE_ONE_COPY int32_t apart(const int8_t *point, const int8_t *mark, const int16_t *move, int sixteenths)
{
    int32_t least = ENOSE_LARGEST;

    for (int slid = sixteenths - SLIDE_SIXTEENTHS; slid <= sixteenths + SLIDE_SIXTEENTHS; slid += SLIDE_SIXTEENTHS) {
        int32_t distance = 0;

        for (size_t d = 0; d < ENOSE_DIMENSIONS; d++) {
            const int gap = point[d] - mark[d] - sixteenth_of(move[d] * slid);

            distance += (int32_t)gap * gap;
        }
        least = distance < least ? distance : least;
    }
    return least;
}

/* What the common move leaves unexplained also shows how much more a class now varies than it did in training. */
static int32_t total_scatter(const enose_sections_t *sections, const enose_example_t *example,
                             const enose_example_t *end, const int16_t *move, int8_t *centre)
{
    int32_t scatter = 0;

    for (; example != end; example++) {
        const int8_t *point = believed_point(sections, example);

        if (point) {
            find_centre(sections, example->label, centre);
            scatter += apart(point, centre, move, WHOLE_MOVE);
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
    int16_t move[ENOSE_DIMENSIONS];
    const uint8_t believed = find_move(sections, examples, end, move);
    const int32_t scatter = enose_divide(total_scatter(sections, examples, end, move, centre), believed ? believed : 1);

    nearest->distance = ENOSE_LARGEST;
    for (uint8_t each = 0; each < classes; each++) {
        int32_t from_example = ENOSE_LARGEST;

        for (const enose_example_t *example = examples; example != end; example++) {
            const int8_t *point = believed_point(sections, example);

            if (point && example->label == each) {
                from_example = least_of(from_example, apart(nearest->point, point, move, 0));
            }
        }
        find_centre(sections, each, centre);
        const int32_t from_centre = apart(nearest->point, centre, move, 0);
        const int32_t from_moved = apart(nearest->point, centre, move, WHOLE_MOVE);
        const int32_t distance = least_of(least_of(from_centre, from_moved), from_example);
        if (distance < nearest->distance) {
            const int32_t reach = reach_of(sections);

            nearest->distance = distance;
            nearest->label = each;
            nearest->taught = from_example != ENOSE_LARGEST;
            /* Two responses differ by twice the variance of one. A moved centre rests on several, and so by less. */
            nearest->reached =
                from_centre <= reach || from_moved <= reach + (reach >> 1) || from_example <= 2 * reach + scatter;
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
