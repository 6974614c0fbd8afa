/* What the files of the pipeline call in each other. None of it is for its users. */
#ifndef ENOSE_PIPELINE_PARTS_H
#define ENOSE_PIPELINE_PARTS_H

#include <stdbool.h>

#include "enose_answer.h"
#include "enose_window.h"

#define ENOSE_LAST_WINDOW (ENOSE_WINDOWS - 1)

struct enose_pipeline;

/* enose_pipeline_unit.c. The first three are only for a model that keeps examples. */
ENOSE_API void enose_pipeline_close_lesson(struct enose_pipeline *pipeline);
ENOSE_API void enose_pipeline_close_lesson_if_settled(struct enose_pipeline *pipeline);
ENOSE_API void enose_pipeline_begin_gas(struct enose_pipeline *pipeline, bool same_gas);
ENOSE_API void enose_pipeline_make_teachable(struct enose_pipeline *pipeline, const enose_answer_t *answer);

/* enose_pipeline_answers.c */
ENOSE_API void enose_pipeline_date_answer(struct enose_pipeline *pipeline, bool slow);
ENOSE_API enose_event_t enose_pipeline_follow_exposure(struct enose_pipeline *pipeline, enose_progress_t progress);
ENOSE_API enose_event_t enose_pipeline_step_row(struct enose_pipeline *pipeline, const int16_t *columns);

/* enose_pipeline_readings.c. True if the reading is also an answer. */
ENOSE_API bool enose_pipeline_take_reading(struct enose_pipeline *pipeline);

#endif
