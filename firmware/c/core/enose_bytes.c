#include "enose_bytes.h"

#include <stdint.h>

#ifndef __AVR__

/* Without `volatile`, the compiler would turn these loops back into calls of the C library. */

void enose_clear(void *bytes, size_t count)
{
    while (count) {
        ((volatile uint8_t *)bytes)[--count] = 0;
    }
}

void enose_copy(void *to, const void *from, size_t count)
{
    while (count) {
        count--;
        ((uint8_t *)to)[count] = ((const volatile uint8_t *)from)[count];
    }
}

#endif
