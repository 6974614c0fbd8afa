/* A unit's state as bytes: whose it is (8), the unit as it lies in memory, and a CRC-32 of both (4). */
#include "core/enose_crc.h"
#include "nose_private.h"

typedef struct {
    uint32_t format, model_hash;
} owner_t;

#define CRC_BYTES sizeof(uint32_t)
#define CRC_AT (NOSE_STATE_BYTES - CRC_BYTES)

ENOSE_THUMB_APART uint32_t nose_crc(const uint8_t *bytes, size_t size)
{
    uint32_t crc = ENOSE_CRC_START;

    for (; size; size--) {
        crc = enose_crc_add(crc, *bytes++);
    }
    return ~crc;
}

nose_unsaved_t nose_unsaved(const nose_t *nose)
{
    nose_select(nose);
    if (nose->pipeline.unit_changed) {
        return NOSE_CHANGED;
    }
#if ENOSE_WITH_KEEPING
    const enose_unkept_t unkept = enose_pipeline_unkept(&nose->pipeline);
    return unkept == ENOSE_UNKEPT_CHANGE ? NOSE_CHANGED : unkept == ENOSE_UNKEPT_DRIFT ? NOSE_DRIFTED : NOSE_SAVED;
#else
    return NOSE_SAVED;
#endif
}

void nose_save(nose_t *nose, uint8_t state[NOSE_STATE_BYTES])
{
    nose_select(nose);
    const owner_t owner = {NOSE_STATE_FORMAT, ENOSE_MODEL_HASH};

#if ENOSE_WITH_KEEPING
    enose_pipeline_keep(&nose->pipeline);
#endif
    enose_copy(state, &owner, sizeof owner);
    enose_copy(state + sizeof owner, &nose->pipeline.unit, sizeof nose->pipeline.unit);
    const uint32_t crc = nose_crc(state, CRC_AT);
    enose_copy(state + CRC_AT, &crc, CRC_BYTES);
    nose->pipeline.unit_changed = false;
}

nose_error_t nose_restore(nose_t *nose, const uint8_t *state, size_t size)
{
    owner_t owner;

    nose_select(nose);
    if (size < sizeof owner + CRC_BYTES || nose_crc(state, size) != (uint32_t)~ENOSE_CRC_RESIDUE) {
        return NOSE_ERR_DAMAGED;
    }
    enose_copy(&owner, state, sizeof owner);
    if (size != NOSE_STATE_BYTES || owner.format != NOSE_STATE_FORMAT || owner.model_hash != ENOSE_MODEL_HASH) {
        return NOSE_ERR_OTHER_MODEL;
    }
    nose_reset(nose); /* an open lesson must close on the unit that it began in */
    enose_copy(&nose->pipeline.unit, state + sizeof owner, sizeof nose->pipeline.unit);
    enose_pipeline_start(&nose->pipeline, &nose->pipeline.unit);
    nose->pipeline.unit_changed = false;
    return NOSE_OK;
}
