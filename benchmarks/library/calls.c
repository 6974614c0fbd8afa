/* Makes one of the library's calls, so that a link keeps them all. `data` is the caller's row, result or state. */
#include "nose.h"

enum { INIT, STEP, ANSWER, READING, TEACH, UNTEACH, ZERO, SAVE, RESTORE, THE_REST };

static nose_t nose;

int call(int which, void *data)
{
    switch (which) {
    case INIT:
        return nose_init(&nose);
    case STEP:
        return (int)nose_step(&nose, data);
    case ANSWER:
        nose_answer(&nose, data);
        return ((nose_result_t *)data)->label;
    case READING:
        nose_reading(&nose, data);
        return ((nose_result_t *)data)->label;
    case TEACH:
        return nose_teach(&nose, ((int32_t *)data)[0], ((uint32_t *)data)[1]);
    case UNTEACH:
        return nose_unteach(&nose);
    case ZERO:
        return nose_zero(&nose);
    case SAVE:
        nose_save(&nose, data);
        return NOSE_STATE_BYTES;
    case RESTORE:
        return nose_restore(&nose, data, NOSE_STATE_BYTES);
    }
#if NOSE_UPDATABLE
    nose_load(&nose, data, 0);
#endif
    nose_trigger(&nose);
    nose_reset(&nose);
    nose_forget(&nose);
    return nose_find(&nose, nose_label(&nose, 0)) + nose_alarm(&nose) + (int)nose_status(&nose) +
           (int)nose_fault(&nose, NULL) + (int)nose_unsaved(&nose) + nose_steps_per_ppm(&nose);
}
