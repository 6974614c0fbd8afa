#include "enose_onset.h"

#if ENOSE_WITH_EXPOSURE

#define RELATIVE_BITS 11

/* Thresholds and motion are in sixteenths of a unit of signal. */
static int32_t threshold(const uint8_t *channel, const enose_baseline_t *baseline)
{
    const int32_t relative = enose_times(enose_baseline_whole(&baseline->slow), enose_channel_relative_of(channel));

    return enose_shift_down(enose_abs(relative), RELATIVE_BITS) + enose_channel_floor_of(channel);
}

static bool is_returning(const enose_baseline_t *baseline, bool falls, int32_t limit)
{
    const int32_t from_air = enose_baseline_above(baseline, baseline->air);

    return 16 * (falls ? -from_air : from_air) <= limit;
}

bool enose_onset_vote(enose_votes_t *votes, const uint8_t *channel, const enose_baseline_t *baseline, bool recovering)
{
    const int8_t direction = enose_channel_direction_of(channel);
    const int32_t limit = threshold(channel, baseline);
    int32_t moved = enose_shift_down(enose_lead(&baseline->fast, &baseline->slow), ENOSE_AVERAGE_BITS - 4);
    const bool falls = direction ? direction < 0 : moved <= 0;

    if (falls) {
        moved = -moved;
    }
    if (2 * moved <= limit) {
        return true;
    }
    votes->stirring++;
    /* Where gases move a channel either way, only its heading tells a recovery from an onset. */
    const bool returning = recovering && direction == 0 && is_returning(baseline, falls, limit);
    if (moved > limit && !returning) {
        votes->over++;
    }
    return false;
}

#endif
