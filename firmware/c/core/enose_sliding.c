#include "enose_sliding.h"

#include "enose_integer.h"
#include "enose_levels.h"

#if ENOSE_WITH_SLIDING

#define AVERAGE_BITS 8
#define FADING_SHIFT 2
#define SHORT_SHIFT 1
#define LONG_SHIFT 4

void enose_sliding_start(enose_sliding_t *sliding)
{
    enose_clear(sliding, sizeof *sliding);
    sliding->warming = enose_sliding_settings()->warm_readings;
}

ENOSE_APART const uint8_t *enose_sliding_channel(uint8_t c)
{
    return enose_model + ENOSE_PLACE_OF_SLIDING + ENOSE_SLIDING_LEVELS_AT + (size_t)c * ENOSE_SIZEOF_LEVEL;
}

void enose_sliding_add(enose_sliding_t *sliding, const enose_frame_t *frame)
{
    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        enose_add(&sliding->trends[c].sum, frame->signal[c]);
    }
}

bool enose_sliding_step(enose_sliding_t *sliding)
{
    if (++sliding->row < enose_sliding_settings()->period_rows) {
        return false;
    }
    sliding->row = 0;
    return true;
}

static void average(enose_trend_t *trend, int32_t level, bool averaging)
{
    const int32_t scaled = level * ((int32_t)1 << AVERAGE_BITS);

    enose_approach(&trend->short_average, scaled, averaging ? SHORT_SHIFT : 0);
#if ENOSE_SLIDING_TREND
    enose_approach(&trend->long_average, scaled, averaging ? LONG_SHIFT : 0);
#endif
}

bool enose_sliding_glance(enose_sliding_t *sliding, bool at_fault, enose_glance_t *glance)
{
    const enose_sliding_settings_t *settings = enose_sliding_settings();
    uint16_t rows = settings->period_rows;

    if (sliding->warming) {
        rows = (uint16_t)(rows * settings->warm_readings);
        sliding->warming = at_fault ? settings->warm_readings : (uint8_t)(sliding->warming - 1);
        if (sliding->warming && !at_fault) {
            return false;
        }
    }
    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        enose_trend_t *trend = &sliding->trends[c];
        if (!at_fault) {
            const int32_t bias = enose_level_bias_of(enose_sliding_channel(c));
            glance->levels[c] = enose_levels_of(trend->sum, rows, bias);
#if !ENOSE_WITH_WEATHER
            average(trend, glance->levels[c], sliding->averaging);
#endif
        }
        trend->sum = 0;
    }
#if !ENOSE_WITH_WEATHER
    if (!at_fault) {
        sliding->averaging = true;
    }
#endif
    return !at_fault;
}

#if ENOSE_WITH_WEATHER
void enose_sliding_average(enose_sliding_t *sliding, const enose_glance_t *glance)
{
    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        average(&sliding->trends[c], glance->levels[c], sliding->averaging);
    }
    sliding->averaging = true;
}
#endif

static int16_t lead(const enose_sliding_t *sliding, const enose_glance_t *glance, uint8_t c)
{
    return enose_above(&glance->levels[c], &sliding->trends[c].short_average, AVERAGE_BITS);
}

enose_motion_t enose_sliding_motion(const enose_sliding_t *sliding, const enose_glance_t *glance)
{
    const enose_sliding_settings_t *settings = enose_sliding_settings();
    const uint8_t share = settings->steady_share;
    int32_t leads = 0, growth = 0, responses = 0;

    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        if (enose_sliding_is_watched(enose_sliding_channel(c))) {
            const int16_t ahead = lead(sliding, glance, c), response = glance->responses[c];
            leads += enose_size(ahead);
            if (response) {
                growth += (int16_t)(response > 0 ? ahead : -ahead);
            }
            responses += enose_size(response);
        }
    }
    const int32_t sixteenth = enose_shift_down(responses, 4);
    enose_motion_t motion;
    motion.steady = !share || leads <= enose_shift_down(sixteenth * share, growth < 0 ? 4 + FADING_SHIFT : 4);
    motion.pace = (uint8_t)enose_clamp(enose_divide(enose_abs(growth) * 16, sixteenth + 1), UINT8_MAX);
    motion.faint = settings->gated && glance->excess < settings->gas_excess;
    return motion;
}

void enose_sliding_give(const enose_sliding_t *sliding, const enose_glance_t *glance, enose_heads_t *heads)
{
    (void)sliding; /* with no trend */
    enose_heads_start(heads);
    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        enose_heads_take(heads, enose_levels_compress(glance->responses[c]));
#if ENOSE_SLIDING_TREND
        const enose_trend_t *trend = &sliding->trends[c];
        enose_heads_take(heads, lead(sliding, glance, c));
        enose_heads_take(heads, enose_saturate((trend->short_average >> AVERAGE_BITS) -
                                               (trend->long_average >> AVERAGE_BITS)));
#endif
    }
}

#endif
