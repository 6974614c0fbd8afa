/* A unit's state in EEPROM or flash. A save writes a new record beside the last one and never touches that,
 * so a power loss at any moment leaves the old state or the new. A record, little-endian, is:
 *
 *     format (1 byte), the model's hash (4), a serial number (4), the state, CRC-32 of all that (4)
 */
#ifndef ENOSE_STORE_H
#define ENOSE_STORE_H

#include <stddef.h>

#include "enose_messages.h"
#include "enose_port.h"

#define ENOSE_TAUGHT_BYTES (13u + ENOSE_UNIT_BYTES)
/* The longest that a save waits for the memory. An EEPROM takes 3.4 ms a byte, and a flash sector up to 0.5 s. */
#define ENOSE_STORE_PATIENCE_TICKS (5 * ENOSE_TICKS_PER_S)

enum { ENOSE_STORE_IDLE, ENOSE_STORE_SAVED, ENOSE_STORE_SAVING, ENOSE_STORE_FAILED };
typedef uint8_t enose_store_status_t;

typedef struct {
#if !ENOSE_PORT_IS_FIXED
    const enose_port_t *port;
#endif
    uint8_t *state;  /* an enose_unit_t */
    uint32_t serial; /* of the newest record; 0 if there is none */
    uint16_t newest; /* that record's offset */

    uint16_t target, written; /* of the record being saved */
    uint16_t ticks_left;      /* for the memory to take its next byte */
    bool placed, has_record;
    uint32_t crc;
} enose_store_t;

/* Fills `unit` from the newest record of this model, under either of its hashes, if there is one.
 * `store` must be all zeros. */
void enose_store_load(enose_store_t *store, const enose_port_t *port, uint32_t former_hash, void *unit);

/* Puts the unit's first `bytes` back as they were last saved. False, and nothing changes, while the memory is busy. */
bool enose_store_reload(const enose_store_t *store, size_t bytes);

/* Starts to save that unit, which must not change until that is over. A save that is under way is given up. */
void enose_store_begin(enose_store_t *store);

/* Writes until the memory is busy. Call it until it stops returning ENOSE_STORE_SAVING. */
enose_store_status_t enose_store_continue(enose_store_t *store);

/* Call every ENOSE_TICK_US. */
static inline void enose_store_tick(enose_store_t *store)
{
    if (store->ticks_left) {
        store->ticks_left--;
    }
}

#endif
