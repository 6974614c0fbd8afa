/* Messages on their way to the serial port. Only their values are queued; the JSON is spelt out from
 * flash as the port takes it, so a 200-byte answer waits in about 30 bytes of RAM. */
#ifndef ENOSE_OUTBOX_H
#define ENOSE_OUTBOX_H

#include "enose_messages.h"
#include "enose_port.h"

/* Samples and commands are only taken on while the backlog is this small. The rest of the queue is then
 * enough for one of them and for all that a period can report, so answers and faults are not crowded out. */
#define ENOSE_OUTBOX_BACKLOG 24
#define ENOSE_OUTBOX_SAMPLE_BYTES (7 + 3 * ENOSE_ROW_CODES)
#define ENOSE_OUTBOX_AMOUNTS_BYTES (ENOSE_WITH_AMOUNTS * (2 + 17 * ENOSE_GASES))
#define ENOSE_OUTBOX_READING_BYTES (ENOSE_HAS_READINGS * (26 + ENOSE_OUTBOX_AMOUNTS_BYTES))
#define ENOSE_OUTBOX_REPORT_BYTES (94 + 6 * ENOSE_WITH_SPACE + 4 * ENOSE_SCORES + ENOSE_OUTBOX_AMOUNTS_BYTES)
#define ENOSE_OUTBOX_BYTES                                                                                   \
    (ENOSE_OUTBOX_BACKLOG + ENOSE_OUTBOX_SAMPLE_BYTES + ENOSE_OUTBOX_READING_BYTES + ENOSE_OUTBOX_REPORT_BYTES)

#if ENOSE_OUTBOX_BYTES < UINT8_MAX
typedef uint8_t enose_outbox_size_t;
#else
typedef uint16_t enose_outbox_size_t;
#endif

typedef struct {
    const uint8_t *labels; /* the classes' names in flash, each ended by a zero; NULL with no model */
    enose_outbox_size_t first, used;
    enose_outbox_size_t used_before; /* the message being queued */

    const uint8_t *format; /* the rest of the line being sent, or NULL */
    const uint8_t *name;   /* the rest of a label in it, or NULL */
    uint8_t list_count, list_next; /* the count is 0 outside a list */
    uint8_t piece_length, piece_sent;
    uint8_t piece[15]; /* the longest is a key's end and "no-sequence", quoted */
    uint8_t queue[ENOSE_OUTBOX_BYTES];
} enose_outbox_t;

/* Queues a message: begin, put for each field of its format, end. One that does not fit is dropped whole. */
void enose_outbox_begin(enose_outbox_t *outbox, enose_message_t message);
void enose_outbox_put(enose_outbox_t *outbox, int32_t value);
void enose_outbox_end(enose_outbox_t *outbox);

/* As enose_outbox_put, but a call takes fewer bytes. */
void enose_outbox_put_byte(enose_outbox_t *outbox, uint8_t value);
void enose_outbox_put_small(enose_outbox_t *outbox, int8_t value);
void enose_outbox_put_short(enose_outbox_t *outbox, int16_t value);
void enose_outbox_put_from(enose_outbox_t *outbox, const int32_t *value);

/* Writes as much as the port will take. */
void enose_outbox_send(enose_outbox_t *outbox, const enose_port_t *port);

/* For a device that never sends. */
static inline void enose_outbox_drop(enose_outbox_t *outbox)
{
    outbox->used = 0;
}

static inline bool enose_outbox_has_room(const enose_outbox_t *outbox)
{
    return outbox->used <= ENOSE_OUTBOX_BACKLOG;
}

/* A reading goes before samples, but it too must leave room for answers and faults. */
static inline bool enose_outbox_has_room_for_reading(const enose_outbox_t *outbox)
{
    return outbox->used <= ENOSE_OUTBOX_BACKLOG + ENOSE_OUTBOX_SAMPLE_BYTES;
}

#endif
