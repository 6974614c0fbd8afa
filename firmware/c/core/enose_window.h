/* What every kind of window does. It takes a row at a time, starts the heads when it opens, hands them its
 * columns in order, and says how far it has come. Each kind is one module, compiled only for a model that has it. */
#ifndef ENOSE_WINDOW_H
#define ENOSE_WINDOW_H

#include <stdint.h>

enum {
    ENOSE_WINDOW_IDLE,
    ENOSE_WINDOW_OPENED,
    ENOSE_WINDOW_STAGE, /* the heads have all the columns of their present stage */
    ENOSE_WINDOW_STUCK  /* a channel did not respond with the others */
};
typedef uint8_t enose_progress_t;

/* What a row came to, once the heads have had their say. */
typedef enum { ENOSE_EVENT_NONE, ENOSE_EVENT_ONSET, ENOSE_EVENT_ANSWER, ENOSE_EVENT_FAULT } enose_event_t;

enum {
    ENOSE_STATE_WARMING, /* collecting the first two seconds of baseline */
    ENOSE_STATE_READY,
    ENOSE_STATE_MEASURING,
    ENOSE_STATE_RECOVERING, /* answered; the gas has not cleared, but a new onset can be found */
    ENOSE_STATE_FAULT       /* ends after two seconds of healthy rows */
};

#endif
