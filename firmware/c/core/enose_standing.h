/* Gas that stands for long. The weather goes on under it unseen, and is then part of the response. */
#ifndef ENOSE_STANDING_H
#define ENOSE_STANDING_H

#include <stdbool.h>
#include <stdint.h>

/* Readings of gas after which weather may have changed its shape, and calm ones after which a new gas has had its
 * name. */
#define ENOSE_STANDING_LONG 1800
#define ENOSE_STANDING_CALM 120
/* One gas that takes another's place moves the levels by 2 % a second or more, as noise does not. */
#define ENOSE_STANDING_STIRRED_PACE 5
/* Weather of 2 % an hour moves an amount by about a fifth an hour, and turns back within a few hours. */
#define ENOSE_STANDING_PACE_SHIFT 8
#define ENOSE_STANDING_MOST 16383

typedef struct {
    uint16_t readings;
    uint8_t calm;
} enose_standing_t;

static inline void enose_standing_read(enose_standing_t *standing, bool gas, uint8_t pace)
{
    if (!gas) {
        standing->readings = 0;
    } else if (standing->readings < ENOSE_STANDING_MOST) {
        standing->readings++;
    }
    if (pace >= ENOSE_STANDING_STIRRED_PACE) {
        standing->calm = 0;
    } else if (standing->calm < ENOSE_STANDING_CALM) {
        standing->calm++;
    }
}

/* Whether what has changed is likelier to be the weather, or the amount, than the gas. */
static inline bool enose_standing_keeps_name(const enose_standing_t *standing)
{
    return standing->readings >= ENOSE_STANDING_LONG && standing->calm == ENOSE_STANDING_CALM;
}

/* The pace that gives an amount's range room for the weather. */
static inline uint8_t enose_standing_widened(const enose_standing_t *standing, uint8_t pace)
{
    const uint8_t least = (uint8_t)(standing->readings >> ENOSE_STANDING_PACE_SHIFT);

    return pace > least ? pace : least;
}

#endif
