#include "enose_alarm_levels.h"

#if ENOSE_WITH_ALARM_LEVELS

#define CONFIRM_LEVEL 2

/* An alarm that stands falls only an eighth lower, so that it does not chatter. */
static ENOSE_APART bool reaches(int32_t value, int32_t level, bool alarm)
{
    return value >= (alarm ? level - enose_shift_down(level, 3) : level);
}

bool enose_alarm_levels_is_over(const enose_answer_t *named, bool alarm)
{
    const uint8_t *levels = enose_model + ENOSE_PLACE_OF_ALARM_LEVELS + ENOSE_ALARM_LEVELS_AMOUNTS_AT;

    for (uint8_t k = 0; k < named->gases; k++) {
        const int32_t level = (int32_t)enose_flash_long(levels + named->gas[k] * sizeof level);

        if (reaches(named->amounts[k].value, level, alarm)) {
            return true;
        }
    }
    return named->gases == 0;
}

void enose_alarm_levels_read(enose_level_alarm_t *alarm, const enose_answer_t *naming, bool known, int32_t excess,
                             bool steady)
{
    bool over;

    if (naming->stale || excess >= ENOSE_ALARM_LEVELS_OVER_EXCESS) { /* a stale unit cannot tell how much there is */
        over = true;
    } else if (known) {
        over = enose_alarm_levels_is_over(naming, alarm->on);
    } else {
        over = (steady || alarm->on) && reaches(excess, ENOSE_ALARM_LEVELS_STRONG_EXCESS, alarm->on);
    }
    alarm->doubts = over != alarm->on ? (uint8_t)(alarm->doubts + 1) : 0;
    if (alarm->doubts == CONFIRM_LEVEL) {
        alarm->on = over;
        alarm->doubts = 0;
    }
}

#endif
