/* Puts a case through every function of enose_integer.h. On an AVR the test writes `given` and reads `got` in place;
 * elsewhere they come from standard input and go to standard output. */
#include <string.h>

#include "enose_flash.h"
#include "enose_integer.h"

#define SUMS 4

static const uint8_t weights[] ENOSE_FLASH = {WEIGHTS};

struct {
    int32_t wide[SUMS], positive;
    int16_t values[3]; /* a value, another, and a limit */
    uint8_t shift, weights_at;
} given;
int32_t got[16 + 2 * SUMS];

static void work(void)
{
    const int32_t *wide = given.wide;
    int32_t *next = got;

    *next++ = enose_shift_down(wide[0], given.shift);
    *next++ = enose_shift_down_from(&wide[1], given.shift);
    *next++ = enose_times(given.values[0], given.values[1]);
    *next++ = enose_difference(given.values[0], given.values[1]);
    *next++ = enose_lead(&wide[0], &wide[1]);
    *next++ = enose_abs(wide[0]);
    *next++ = enose_above(&wide[0], &wide[1], given.shift);
    *next++ = enose_divide(wide[0], given.positive);
    *next++ = enose_log2((uint32_t)given.positive);
    *next++ = enose_clamp(wide[0], given.values[2]);
    *next++ = enose_saturate(wide[0]);
    *next++ = (int32_t)(enose_highest(wide, SUMS, enose_highest(wide, SUMS, NULL)) - wide);
    *next++ = enose_sum_products(given.values, weights + given.weights_at, 3);
    memcpy(next, wide, 3 * sizeof *wide);
    enose_add(next++, wide[3]);
    enose_approach(next++, wide[3], given.shift);
    enose_add_product(next++, given.values[0], given.values[1], given.shift);
    for (uint8_t width = 1; width <= 2; width++, next += SUMS) {
        memcpy(next, wide, sizeof given.wide);
        enose_add_products(next, weights + given.weights_at, given.values[0], width, given.shift, next + SUMS);
    }
}

#ifdef __AVR__
volatile uint8_t waiting;

int main(void)
{
    for (;;) {
        while (!waiting) {
        }
        __asm__ volatile("" ::: "memory");
        work();
        __asm__ volatile("" ::: "memory");
        waiting = 0;
    }
}
#else
#include <stdio.h>

int main(void)
{
    while (fread(&given, sizeof given, 1, stdin)) {
        work();
        fwrite(got, sizeof got, 1, stdout);
    }
    return 0;
}
#endif
