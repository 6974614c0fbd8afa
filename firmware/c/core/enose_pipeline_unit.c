/* What changes a pipeline's unit: lessons, and the clean air, alarm and doubt that it keeps. */
#include "enose_pipeline.h"
#include "enose_pipeline_parts.h"

#if ENOSE_WITH_SPACE
static ENOSE_APART ENOSE_THUMB_IN_PLACE void make_example(enose_pipeline_t *pipeline)
{
    if (enose_teaching_make_example(&pipeline->teaching, &pipeline->unit)) {
#if ENOSE_WITH_AMOUNTS
        enose_teaching_correct_amounts(&pipeline->teaching, pipeline->heads, &pipeline->unit);
#endif
    }
}

ENOSE_APART void enose_pipeline_close_lesson(enose_pipeline_t *pipeline)
{
    if (pipeline->teaching.open) {
        pipeline->teaching.open = false;
        pipeline->unit_changed = true;
        make_example(pipeline);
    }
}

ENOSE_APART void enose_pipeline_close_lesson_if_settled(enose_pipeline_t *pipeline)
{
#if ENOSE_WITH_EXPOSURE
    if (enose_exposure_is_open(&pipeline->exposure)) {
        return;
    }
#endif
    if (!pipeline->teaching.restless) {
        enose_pipeline_close_lesson(pipeline);
    }
}

ENOSE_APART void enose_pipeline_begin_gas(enose_pipeline_t *pipeline, bool same_gas)
{
    enose_pipeline_close_lesson(pipeline);
    enose_teaching_begin(&pipeline->teaching, same_gas);
}
#endif

ENOSE_APART void enose_pipeline_make_teachable(enose_pipeline_t *pipeline, const enose_answer_t *answer)
{
    pipeline->verdict.best = answer->best;
    pipeline->verdict.known = answer->known;
    pipeline->verdict.category = answer->category;
    pipeline->teachable = true;
}

bool enose_pipeline_teach_amount(enose_pipeline_t *pipeline, uint8_t label, int16_t exponent)
{
    if (!pipeline->teachable) {
        return false;
    }
    pipeline->teachable = false;
#if ENOSE_WITH_SPACE
    const bool wrong_again =
        enose_teaching_learn(&pipeline->teaching, &pipeline->unit, &pipeline->verdict, label, exponent);
    make_example(pipeline);
    enose_staleness_taught(&pipeline->staleness, pipeline->verdict.known, wrong_again);
#if ENOSE_WITH_SLIDING
    if (pipeline->readings.told != ENOSE_LABEL_NONE) {
        enose_readings_told(&pipeline->readings, (int8_t)label);
    }
#endif
    enose_pipeline_close_lesson_if_settled(pipeline);
#else
    (void)exponent;
    enose_teaching_count(&pipeline->unit.taught[pipeline->verdict.category], pipeline->verdict.best == label);
#endif
    return true;
}

bool enose_pipeline_unteach(enose_pipeline_t *pipeline)
{
#if ENOSE_WITH_SPACE
    if (pipeline->unit.undo.stands) {
        if (enose_teaching_undo(&pipeline->teaching, &pipeline->unit)) {
            enose_staleness_untaught(&pipeline->staleness);
        }
        return true;
    }
#endif
    (void)pipeline;
    return false;
}

void enose_pipeline_forget(enose_pipeline_t *pipeline)
{
    enose_clear(&pipeline->unit, ENOSE_UNIT_LESSON_BYTES);
#if ENOSE_WITH_SPACE
    pipeline->staleness = pipeline->unit.staleness;
    pipeline->teaching.open = false;
#endif
}

bool enose_pipeline_measures(uint8_t label)
{
#if ENOSE_WITH_AMOUNTS
    for (uint8_t window = 0; window < ENOSE_WINDOWS; window++) {
        if (enose_amounts_own_exponent(&enose_sections[window], label) >= 0) {
            return true;
        }
    }
#endif
    (void)label;
    return false;
}

#if ENOSE_WITH_KEEPING
ENOSE_APART enose_unkept_t enose_pipeline_unkept(const enose_pipeline_t *pipeline)
{
    const enose_unit_t *unit = &pipeline->unit;
    enose_unkept_t unkept = ENOSE_UNKEPT_NOTHING;

#if ENOSE_WITH_SPACE
    const enose_staleness_t *now = &pipeline->staleness, *kept = &unit->staleness;
    if (now->lessons_owed != kept->lessons_owed && !(now->lessons_owed && kept->lessons_owed)) {
        return ENOSE_UNKEPT_CHANGE; /* it has gone stale, or is so no longer */
    }
    if (now->doubt != kept->doubt || now->lessons_owed != kept->lessons_owed) {
        unkept = ENOSE_UNKEPT_DRIFT;
    }
#endif
#if ENOSE_WITH_SLIDING
    const enose_readings_t *readings = &pipeline->readings;
    if (enose_readings_alarm_bits(readings) != unit->alarm || readings->air.own != unit->own_air) {
        return ENOSE_UNKEPT_CHANGE;
    }
    if (enose_readings_have_drifted(readings, unit)) {
        return ENOSE_UNKEPT_DRIFT;
    }
#endif
    return unkept;
}

void enose_pipeline_keep(enose_pipeline_t *pipeline)
{
#if ENOSE_WITH_SLIDING
    enose_readings_keep(&pipeline->readings, &pipeline->unit);
#endif
#if ENOSE_WITH_SPACE
    pipeline->unit.staleness = pipeline->staleness;
#endif
}
#endif
