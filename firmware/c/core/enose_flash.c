#include "enose_flash.h"

#ifndef __AVR__
uint16_t enose_flash_half(const uint8_t *address)
{
    return (uint16_t)(address[0] | address[1] << 8);
}
#endif

uint32_t enose_flash_long(const uint8_t *address)
{
#ifdef __AVR__
    return pgm_read_dword(address);
#else
    uint32_t value = 0;

    for (size_t byte = sizeof value; byte--;) {
        value = value << 8 | address[byte];
    }
    return value;
#endif
}

const uint8_t *enose_flash_text(const uint8_t *texts, uint8_t index)
{
    while (index) {
        if (!enose_flash_byte(texts++)) {
            index--;
        }
    }
    return texts;
}
