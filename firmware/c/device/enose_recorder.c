/* enose_classifier.h for firmware with no model. The commands that need one never get this far. */
#include "enose_classifier.h"

void enose_classifier_init(enose_classifier_t *classifier, const enose_port_t *port)
{
    (void)port;
    classifier->named = -1;
    classifier->usable = false;
}

void enose_classifier_reset(enose_classifier_t *classifier)
{
    (void)classifier;
}

void enose_classifier_start(enose_classifier_t *classifier, bool stored)
{
    (void)classifier, (void)stored;
}

void enose_classifier_forget_air(enose_classifier_t *classifier)
{
    (void)classifier;
}

void enose_classifier_show(const enose_classifier_t *classifier, enose_panel_t *panel, const enose_port_t *port)
{
    (void)classifier, (void)panel, (void)port;
}

void enose_classifier_trigger(enose_classifier_t *classifier)
{
    (void)classifier;
}

bool enose_classifier_step(enose_classifier_t *classifier, const enose_port_t *port, const int16_t *codes,
                           enose_outbox_t *outbox, bool fed)
{
    (void)classifier, (void)port, (void)codes, (void)outbox, (void)fed;
    return false;
}

enose_word_t enose_classifier_state(const enose_classifier_t *classifier)
{
    (void)classifier;
    return ENOSE_WORD_READY;
}

void enose_classifier_put_row(const enose_classifier_t *classifier, enose_outbox_t *outbox, bool has_row)
{
    (void)classifier, (void)has_row;
    enose_outbox_put_small(outbox, -1);
}

enose_word_t enose_classifier_fault(const enose_classifier_t *classifier, int8_t *channel)
{
    (void)classifier;
    *channel = -1;
    return ENOSE_WORD_NONE;
}

const uint8_t *enose_classifier_label(uint8_t index)
{
    (void)index;
    return enose_word_text(ENOSE_WORD_UNKNOWN);
}

int16_t enose_classifier_find(const uint8_t *label, uint8_t length)
{
    (void)label, (void)length;
    return -1;
}

enose_word_t enose_classifier_teach(enose_classifier_t *classifier, int16_t index, uint32_t steps, bool fed)
{
    (void)classifier, (void)index, (void)steps, (void)fed;
    return ENOSE_WORD_NO_MODEL;
}

enose_word_t enose_classifier_unteach(enose_classifier_t *classifier, bool fed)
{
    (void)classifier, (void)fed;
    return ENOSE_WORD_NO_MODEL;
}

enose_word_t enose_classifier_forget(enose_classifier_t *classifier)
{
    (void)classifier;
    return ENOSE_WORD_NO_MODEL;
}

enose_store_status_t enose_classifier_keep(enose_classifier_t *classifier, bool measuring)
{
    (void)classifier, (void)measuring;
    return ENOSE_STORE_IDLE;
}

enose_store_status_t enose_classifier_save(enose_classifier_t *classifier)
{
    (void)classifier;
    return ENOSE_STORE_FAILED;
}

void enose_classifier_say_hello(const enose_classifier_t *classifier, enose_outbox_t *outbox, bool boot)
{
    (void)classifier;
    enose_outbox_begin(outbox, ENOSE_MESSAGE_HELLO);
    enose_outbox_put_byte(outbox, boot);
    enose_outbox_end(outbox);
}

bool enose_classifier_say_taught(const enose_classifier_t *classifier, enose_outbox_t *outbox, uint16_t item)
{
    (void)classifier, (void)outbox, (void)item;
    return false;
}
