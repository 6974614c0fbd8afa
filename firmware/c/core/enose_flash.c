#include "enose_flash.h"

uint32_t enose_flash_long(const uint8_t *address)
{
#ifdef __AVR__
    return pgm_read_dword(address);
#else
    return enose_flash_word(address, 0) | (uint32_t)enose_flash_word(address, 1) << 16;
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
