/* The model as the device sees it: the pipeline, the unit's stored state and their messages. A recorder
 * (ENOSE_HAS_MODEL 0) gets the same functions from enose_recorder.c, with no model behind them. */
#ifndef ENOSE_CLASSIFIER_H
#define ENOSE_CLASSIFIER_H

#include "enose_messages.h"
#include "enose_outbox.h"
#include "enose_panel.h"
#include "enose_store.h"

#if ENOSE_HAS_MODEL
#include "enose_keeper.h"
#include "enose_pipeline.h"

#if ENOSE_INPUTS != ENOSE_ROW_CODES || ENOSE_WITH_SLIDING != ENOSE_HAS_READINGS
#error "enose_model.h and enose_board.h are for different models: run enose build again"
#endif

typedef struct {
    int16_t named; /* the last answer's class, or -1 for "unknown" */
    uint32_t longest_step_us;
    bool usable;
    uint8_t event; /* of the last step */

    enose_store_t store;
#if ENOSE_WITH_KEEPING
    enose_keeper_t keeper;
#endif
    bool same_answer; /* as when the save began */
    bool reverting;   /* a change could not be saved, and is to be taken back as soon as the memory can be read */
#if ENOSE_WITH_SPACE
    enose_staleness_t before; /* that change */
#endif

    enose_pipeline_t pipeline;
} enose_classifier_t;
#else
#define ENOSE_WITH_KEEPING 0

typedef struct {
    int16_t named;
    bool usable;
} enose_classifier_t;
#endif

/* Checks the model, which sets `usable`, and loads the unit's state. `classifier` must be all zeros. */
void enose_classifier_init(enose_classifier_t *classifier, const enose_port_t *port);
void enose_classifier_reset(enose_classifier_t *classifier);

/* As at power-on: with the unit's stored clean air, alarm and doubt, or else as a new unit. */
void enose_classifier_start(enose_classifier_t *classifier, bool stored);

/* Goes back to a new unit's clean air, with no alarm. The doubt stays. */
void enose_classifier_forget_air(enose_classifier_t *classifier);

void enose_classifier_trigger(enose_classifier_t *classifier);

/* True if this row gave an answer, which is then queued. */
bool enose_classifier_step(enose_classifier_t *classifier, const enose_port_t *port, const int16_t *codes,
                           enose_outbox_t *outbox, bool fed);

/* Shows the alarm and the class on the pins. */
void enose_classifier_show(const enose_classifier_t *classifier, enose_panel_t *panel, const enose_port_t *port);

enose_word_t enose_classifier_state(const enose_classifier_t *classifier);

/* ENOSE_WORD_NONE if there is none. `channel` is -1 unless the fault is a sensor's. */
enose_word_t enose_classifier_fault(const enose_classifier_t *classifier, int8_t *channel);

/* A class's name in flash, ended by a zero; and the class with a given name, or -1. */
const uint8_t *enose_classifier_label(uint8_t index);
int16_t enose_classifier_find(const uint8_t *label, uint8_t length);

/* Each begins a change of what the unit has been taught, and returns ENOSE_WORD_NONE or the error. `steps` is how much
 * gas there was, or 0. enose_classifier_save() then completes the change or takes it back. */
enose_word_t enose_classifier_teach(enose_classifier_t *classifier, int16_t index, uint32_t steps, bool fed);
enose_word_t enose_classifier_unteach(enose_classifier_t *classifier, bool fed);
enose_word_t enose_classifier_forget(enose_classifier_t *classifier);
enose_store_status_t enose_classifier_save(enose_classifier_t *classifier);

/* While there is no such change: carries on the saves that nobody is waiting for. */
enose_store_status_t enose_classifier_keep(enose_classifier_t *classifier, bool measuring);

#if ENOSE_WITH_SPACE
/* A lesson is open, or has closed and is not stored yet. */
bool enose_classifier_is_learning(const enose_classifier_t *classifier);
#endif

/* The rest is in enose_classifier_messages.c. */

/* Queues the number of the pipeline's last row, or none. */
void enose_classifier_put_row(const enose_classifier_t *classifier, enose_outbox_t *outbox, bool has_row);

/* For enose_classifier_step(), which took `step_us`. */
void enose_classifier_say_answer(const enose_classifier_t *classifier, enose_outbox_t *outbox, uint32_t step_us,
                                 bool fed);

#if ENOSE_HAS_READINGS
/* The latest reading. With `paused` the pipeline is getting no rows, so it has no row either. */
void enose_classifier_say_reading(const enose_classifier_t *classifier, enose_outbox_t *outbox, enose_word_t fault,
                                  bool paused, bool fed);
#endif

void enose_classifier_say_hello(const enose_classifier_t *classifier, enose_outbox_t *outbox, bool boot);

/* The unit's items are its categories' counts, its examples and its corrections. Queues one unless it is empty.
 * False past the last. */
bool enose_classifier_say_taught(const enose_classifier_t *classifier, enose_outbox_t *outbox, uint16_t item);

#endif
