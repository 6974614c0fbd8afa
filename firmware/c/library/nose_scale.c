/* For a model with no board: from the data's own units to the whole numbers that it was trained on. */
#include <float.h>
#include "nose_private.h"

static nose_scaling_t scaling_of(const nose_t *nose, size_t input)
{
#if NOSE_UPDATABLE
    nose_scaling_t scaling;

    enose_copy(&scaling, nose->scalings + input * sizeof scaling, sizeof scaling);
    return scaling;
#else
    static const nose_scaling_t scalings[NOSE_INPUTS] = NOSE_SCALINGS;

    (void)nose;
    return scalings[input];
#endif
}

/* Ties go to the even number, as in NumPy. It only compares, so no fused multiply-add can move a tie. */
static int16_t nearest(double value)
{
    const double size = value < 0 ? -value : value;
    int16_t whole = INT16_MAX;

    if (size < INT16_MAX) {
        whole = (int16_t)size;
        if (whole % 2 ? size >= whole + 0.5 : size > whole + 0.5) {
            whole++;
        }
    }
    return (int16_t)(value < 0 ? -whole : whole);
}

bool nose_scale(nose_t *nose, const double *row)
{
    for (size_t input = 0; input < NOSE_INPUTS; input++) {
        const nose_scaling_t scaling = scaling_of(nose, input);
        const bool is_finite = row[input] >= -DBL_MAX && row[input] <= DBL_MAX;

        if (!is_finite) {
            return false;
        }
        nose->codes[input] = nearest((row[input] - scaling.offset) * scaling.scale);
    }
    return true;
}
