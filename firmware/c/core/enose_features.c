#include "enose_features.h"

#include "enose_integer.h"

#if ENOSE_WITH_EXPOSURE

#define DIFFERENCE_UNIT 256
#define BY_SIGNAL 2
#define LAG_BITS 14

int16_t enose_features_response(const enose_exposure_settings_t *settings, const uint8_t *channel, int16_t baseline,
                                int16_t signal)
{
    const int16_t change = enose_saturate(enose_difference(signal, baseline));
    const int16_t unit = !settings->divisor ? DIFFERENCE_UNIT : settings->divisor == BY_SIGNAL ? signal : baseline;
    const int32_t scaled = enose_times(change, enose_channel_gain_of(channel));

    return enose_saturate(enose_divide(scaled, unit ? enose_size(unit) : 1));
}

#if ENOSE_WITH_SUMMARY
/* An exponential average of the slope is, but for its scale, the response less its own lagged average. */
ENOSE_APART void enose_features_summarise(enose_features_t *features, int16_t response)
{
    const uint8_t *tau_rows = enose_model + ENOSE_PLACE_OF_SUMMARY + ENOSE_SUMMARY_TAU_ROWS_AT;
    const int16_t size = (int16_t)enose_size(response);
    const int32_t scaled = enose_times(response, 1 << LAG_BITS);

    if (size > features->peak) {
        features->peak = size;
    }
    for (uint8_t k = 0; k < ENOSE_TAUS; k++) {
        const int32_t lead = scaled - features->lagged[k];
        const int16_t slope = enose_saturate(enose_shift_down(lead, LAG_BITS + 1));
        enose_add(&features->lagged[k], enose_divide(lead, enose_flash_word(tau_rows, k)));
        if (slope < features->least[k]) {
            features->least[k] = slope;
        }
        if (slope > features->most[k]) {
            features->most[k] = slope;
        }
    }
}

static void give_summary(const enose_features_t *features, enose_heads_t *heads, uint16_t since)
{
    enose_heads_take_plain(heads, features->peak);
    enose_heads_take_plain(heads, (int16_t)enose_divide(features->sum, since));
    for (uint8_t k = 0; k < ENOSE_TAUS; k++) {
        enose_heads_take_plain(heads, features->least[k]);
        enose_heads_take_plain(heads, features->most[k]);
    }
}
#endif

void enose_features_give(enose_features_t *features, enose_heads_t *heads, uint16_t since, uint16_t rows_in_step)
{
#if ENOSE_WITH_SUMMARY
    if (ENOSE_SUMMARISES) {
        give_summary(features, heads, since);
        return;
    }
#endif
    (void)since;
    enose_heads_take_plain(heads, (int16_t)enose_divide(features->sum, rows_in_step));
    features->sum = 0;
}

#endif
