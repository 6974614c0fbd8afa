#include "enose_exposure.h"

#include "enose_onset.h"

#if ENOSE_WITH_EXPOSURE

ENOSE_THUMB_APART const uint8_t *enose_exposure_channel(uint8_t c)
{
    return enose_model + ENOSE_PLACE_OF_EXPOSURE + ENOSE_EXPOSURE_CHANNELS_AT + (size_t)c * ENOSE_SIZEOF_CHANNEL;
}

ENOSE_ONE_COPY void enose_exposure_interrupt(enose_exposure_t *exposure)
{
    exposure->state = ENOSE_STATE_WARMING;
    exposure->since = ENOSE_LONG_AGO;
    exposure->settled = 0;
    exposure->armed = exposure->triggered = 0;
}

/* Moves the averages on. Returns how far they are from clean air, summed over the channels. */
static int32_t observe(enose_exposure_t *exposure, const enose_frame_t *frame)
{
    int32_t distance = 0;

    if (exposure->settled < UINT16_MAX) {
        exposure->settled++;
    }
    if (exposure->since < ENOSE_LONG_AGO) {
        exposure->since++;
    }
    const uint8_t fast_shift = enose_baseline_span(enose_exposure_settings()->fast_shift, exposure->settled);
    const uint8_t slow_shift = enose_baseline_span(enose_exposure_settings()->slow_shift, exposure->settled);
    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        enose_baseline_t *baseline = &exposure->baselines[c];
        enose_baseline_average(baseline, frame->signal[c], fast_shift, slow_shift);
        distance += enose_abs(enose_baseline_above(baseline, baseline->air));
    }
    if (distance > exposure->peak) {
        exposure->peak = distance;
    }
    return distance;
}

void enose_exposure_open(enose_exposure_t *exposure, enose_heads_t *heads)
{
    const enose_exposure_settings_t *settings = enose_exposure_settings();
    const bool from_clean_air = exposure->state == ENOSE_STATE_READY;

    enose_heads_start(heads);
    enose_clear(exposure->features, sizeof exposure->features);
    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        enose_baseline_t *baseline = &exposure->baselines[c];
        const uint8_t *channel = enose_exposure_channel(c);
        const int8_t direction = enose_channel_direction_of(channel);
        const bool is_cleaner = direction && (direction > 0) == (baseline->level < baseline->air);
        if (from_clean_air || is_cleaner) {
            baseline->air = baseline->level;
        }
        if (settings->leftover) {
            enose_heads_take_plain(heads, enose_features_response(settings, channel, baseline->air, baseline->level));
        }
    }
    if (from_clean_air) {
        exposure->peak = 0;
    }
    exposure->state = ENOSE_STATE_MEASURING;
    exposure->since = exposure->in_step = 0;
    exposure->armed = 0;
}

static void add_row(enose_exposure_t *exposure, const enose_frame_t *frame, enose_heads_t *heads)
{
    const enose_exposure_settings_t *settings = enose_exposure_settings();
    const uint16_t since = (uint16_t)exposure->since;
    const bool step_ends = ++exposure->in_step == settings->step_rows || since == settings->rows;

    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        enose_features_t *features = &exposure->features[c];
        const uint8_t *channel = enose_exposure_channel(c);
        const int16_t response =
            enose_features_response(settings, channel, exposure->baselines[c].level, frame->signal[c]);
        enose_add(&features->sum, response);
#if ENOSE_WITH_SUMMARY
        if (ENOSE_SUMMARISES) {
            enose_features_summarise(features, response);
        }
#endif
        if (step_ends) {
            enose_features_give(features, heads, since, exposure->in_step);
        }
    }
    if (step_ends) {
        exposure->in_step = 0;
    }
}

static bool has_array_moved(const enose_exposure_t *exposure)
{
    int32_t move = 0;

    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        const enose_baseline_t *baseline = &exposure->baselines[c];
        move += enose_abs(enose_baseline_above(baseline, baseline->level));
    }
    return move >= enose_exposure_settings()->least_move;
}

/* A sensor that always responded in training is stuck if it holds one code while the others respond. */
static bool has_stuck_channel(const enose_exposure_t *exposure, enose_health_t *health)
{
    const int32_t rows = (int32_t)exposure->since + enose_exposure_settings()->settle_rows;

    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        const bool is_lively = enose_channel_lively_of(enose_exposure_channel(c));

        if (is_lively && health->repeats[c].held >= rows && has_array_moved(exposure)) {
            enose_health_condemn(health, c);
            return true;
        }
    }
    return false;
}

static enose_progress_t measure(enose_exposure_t *exposure, const enose_frame_t *frame, enose_health_t *health,
                                enose_heads_t *heads)
{
    add_row(exposure, frame, heads);
    if (exposure->state != ENOSE_STATE_MEASURING) {
        return ENOSE_WINDOW_IDLE;
    }
    if ((uint16_t)exposure->since < enose_heads_stage_rows(heads)) {
        return ENOSE_WINDOW_IDLE;
    }
    if (enose_heads_stage(heads) == 0 && has_stuck_channel(exposure, health)) {
        return ENOSE_WINDOW_STUCK;
    }
    return ENOSE_WINDOW_STAGE;
}

/* Between windows: settle, wait for the last gas to stop rising, and notice when it has cleared. */
static void rest(enose_exposure_t *exposure, const enose_votes_t *votes, const bool *calm, int32_t distance)
{
    const enose_exposure_settings_t *settings = enose_exposure_settings();
    const bool quiet = settings->votes == 0 || votes->stirring < settings->votes;
    const bool always_follow = settings->votes == 0 || exposure->settled <= settings->settle_rows;

    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        if (always_follow || calm[c]) {
            enose_baseline_follow(&exposure->baselines[c]);
        }
    }
    if (exposure->settled == settings->settle_rows) {
        exposure->state = ENOSE_STATE_READY;
    }
    if (!quiet || exposure->state == ENOSE_STATE_WARMING) {
        return;
    }
    if (4 * distance <= exposure->peak || exposure->since >= (enose_since_t)settings->recover_rows) {
        exposure->state = ENOSE_STATE_READY;
    }
    if (exposure->state == ENOSE_STATE_READY || exposure->since >= (enose_since_t)settings->rest_rows) {
        exposure->armed = settings->votes > 0;
    }
}

static enose_progress_t watch(enose_exposure_t *exposure, bool triggered, int32_t distance)
{
    const bool recovering = exposure->state == ENOSE_STATE_RECOVERING;
    enose_votes_t votes = {0, 0};
    bool calm[ENOSE_CHANNELS];

    for (uint8_t c = 0; c < ENOSE_CHANNELS; c++) {
        calm[c] = enose_onset_vote(&votes, enose_exposure_channel(c), &exposure->baselines[c], recovering);
    }
    const bool is_onset = triggered || (exposure->armed && votes.over >= enose_exposure_settings()->votes);
    if (is_onset && exposure->state != ENOSE_STATE_WARMING) {
        return ENOSE_WINDOW_OPENED;
    }
    rest(exposure, &votes, calm, distance);
    return ENOSE_WINDOW_IDLE;
}

ENOSE_APART ENOSE_THUMB_APART enose_progress_t enose_exposure_step(enose_exposure_t *exposure,
                                                                   const enose_frame_t *frame, enose_health_t *health,
                                                                   enose_heads_t *heads)
{
    const enose_exposure_settings_t *settings = enose_exposure_settings();
    const bool triggered = exposure->triggered;
    const int32_t distance = observe(exposure, frame);

    exposure->triggered = 0;
    /* A window runs its full length even after an early answer, so that the trees never move an onset. */
    if (exposure->since <= settings->rows) {
        const bool wanted = ENOSE_WITH_SPACE || exposure->state == ENOSE_STATE_MEASURING; /* a lesson needs it all */

        return wanted ? measure(exposure, frame, health, heads) : ENOSE_WINDOW_IDLE;
    }
    return watch(exposure, triggered, distance);
}

#endif
