#include "enose_store.h"

#include "enose_crc.h"
#include "enose_flash.h"
#include "enose_unit.h"

#define FORMAT 1
#define HASH_AT 1u
#define SERIAL_AT 5u
#define STATE_AT 9u
#define CRC_AT (STATE_AT + sizeof(enose_unit_t))
#define RECORD_BYTES ENOSE_TAUGHT_BYTES
#define BLANK 0xFF

static const enose_memory_t *memory(const enose_store_t *store)
{
    return &ENOSE_PORT_OF(store)->memory;
}

static ENOSE_APART uint8_t read_byte(const enose_store_t *store, size_t offset)
{
    return ENOSE_CALL(ENOSE_PORT_OF(store), memory.read, (uint16_t)offset);
}

static ENOSE_APART uint32_t read_number(const enose_store_t *store, size_t offset)
{
    uint32_t value = 0;

    for (uint8_t byte = sizeof value; byte--;) {
        value = value << 8 | read_byte(store, offset + byte);
    }
    return value;
}

static bool has_memory(const enose_store_t *store)
{
    return memory(store)->bank_bytes >= RECORD_BYTES;
}

/* The next record's offset: further on in this bank, or at the start of the other. */
static uint16_t after(const enose_store_t *store, uint16_t record)
{
    const uint16_t bank_bytes = memory(store)->bank_bytes;
    const bool in_first = record < bank_bytes;
    const size_t within = in_first ? record : (size_t)(record - bank_bytes);

    if (bank_bytes >= 2 * RECORD_BYTES && within <= bank_bytes - 2 * RECORD_BYTES) {
        return (uint16_t)(record + RECORD_BYTES);
    }
    return in_first ? bank_bytes : 0;
}

/* A record's serial number, or 0 unless it is whole and has this hash. */
static uint32_t serial_of(const enose_store_t *store, uint16_t record, uint32_t hash)
{
    uint32_t crc = ENOSE_CRC_START;

    if (read_number(store, record + HASH_AT) != hash || read_byte(store, record) != FORMAT) {
        return 0;
    }
    for (size_t at = 0; at < RECORD_BYTES; at++) {
        crc = enose_crc_add(crc, read_byte(store, record + at));
    }
    return crc == ENOSE_CRC_RESIDUE ? read_number(store, record + SERIAL_AT) : 0;
}

/* True if the record has this hash, and is the newest so far. */
static ENOSE_APART bool adopt(enose_store_t *store, uint16_t record, uint32_t hash)
{
    const uint32_t serial = serial_of(store, record, hash);

    if (serial <= store->serial) {
        return false;
    }
    store->serial = serial;
    store->newest = record;
    store->has_record = true;
    return true;
}

static ENOSE_ONE_COPY void read_state(const enose_store_t *store, size_t bytes)
{
    while (bytes--) {
        store->state[bytes] = store->has_record ? read_byte(store, store->newest + STATE_AT + bytes) : 0;
    }
}

void enose_store_load(enose_store_t *store, const enose_port_t *port, uint32_t former_hash, void *unit)
{
    uint16_t record = 0;

#if ENOSE_PORT_IS_FIXED
    (void)port;
#else
    store->port = port;
#endif
    store->state = unit;
    if (!has_memory(store)) {
        return;
    }
    do {
        if (!adopt(store, record, ENOSE_MODEL_HASH) && former_hash != ENOSE_MODEL_HASH) {
            adopt(store, record, former_hash);
        }
        record = after(store, record);
    } while (record);
    read_state(store, sizeof(enose_unit_t));
}

bool enose_store_reload(const enose_store_t *store, size_t bytes)
{
    if (has_memory(store) && ENOSE_ASK(ENOSE_PORT_OF(store), memory.busy)) {
        return false;
    }
    read_state(store, bytes);
    return true;
}

ENOSE_APART void enose_store_begin(enose_store_t *store)
{
    store->written = 0;
    store->ticks_left = ENOSE_STORE_PATIENCE_TICKS;
    store->placed = false;
    store->crc = ENOSE_CRC_START;
}

static bool is_blank(const enose_store_t *store, size_t offset, size_t bytes)
{
    while (bytes && read_byte(store, offset++) == BLANK) {
        bytes--;
    }
    return !bytes;
}

/* Flash passes over places that a cut save has spoilt. It only ever erases the bank that it is entering,
 * which does not hold the newest record. */
static uint16_t blank_place_from(const enose_store_t *store, uint16_t record)
{
    for (; record != 0 && record != memory(store)->bank_bytes; record = after(store, record)) {
        if (is_blank(store, record, RECORD_BYTES)) {
            return record;
        }
    }
    if (!is_blank(store, record, memory(store)->bank_bytes)) {
        ENOSE_CALL(ENOSE_PORT_OF(store), memory.erase, record != 0);
    }
    return record;
}

static void place(enose_store_t *store)
{
    const uint16_t next = store->has_record ? after(store, store->newest) : 0;

    store->target = memory(store)->erase ? blank_place_from(store, next) : next;
    store->placed = true;
}

static uint8_t byte_of(const uint32_t *value, uint8_t index)
{
    return ((const uint8_t *)value)[index]; /* the unit too is stored as a little-endian chip holds it */
}

static uint8_t record_byte(enose_store_t *store, size_t at)
{
    uint8_t byte = FORMAT;

    if (at >= CRC_AT) {
        return (uint8_t)~byte_of(&store->crc, (uint8_t)(at - CRC_AT));
    }
    if (at >= STATE_AT) {
        byte = store->state[at - STATE_AT];
    } else if (at >= HASH_AT) {
        const uint32_t hash_and_serial[] = {ENOSE_MODEL_HASH, store->serial + 1};

        byte = byte_of(hash_and_serial, (uint8_t)(at - HASH_AT));
    }
    store->crc = enose_crc_add(store->crc, byte);
    return byte;
}

static void write_next_byte(enose_store_t *store)
{
    const uint16_t offset = (uint16_t)(store->target + store->written);
    const uint8_t byte = record_byte(store, store->written++);

    if (read_byte(store, offset) != byte) {
        ENOSE_CALL(ENOSE_PORT_OF(store), memory.write, offset, byte);
    }
}

enose_store_status_t enose_store_continue(enose_store_t *store)
{
    if (!has_memory(store)) {
        return ENOSE_STORE_FAILED;
    }
    while (!ENOSE_ASK(ENOSE_PORT_OF(store), memory.busy)) {
        store->ticks_left = ENOSE_STORE_PATIENCE_TICKS;
        if (!store->placed) {
            place(store);
        } else if (store->written < RECORD_BYTES) {
            write_next_byte(store);
        } else {
            /* Worn memory could have kept an older record there, or another model's, whole. */
            return adopt(store, store->target, ENOSE_MODEL_HASH) ? ENOSE_STORE_SAVED : ENOSE_STORE_FAILED;
        }
    }
    return store->ticks_left ? ENOSE_STORE_SAVING : ENOSE_STORE_FAILED;
}
