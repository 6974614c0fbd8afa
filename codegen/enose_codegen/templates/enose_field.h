/* `bits` bits from bit `at` of a little-endian record, read with ENOSE_FLASH_BYTE(address).
 * Both are constants, so only the bytes that the field touches are read: at most four. A field that an
 * unsigned int can hold is worked out in one, which on AVR halves the shifting. */
#define ENOSE_FIELD_BYTE(type, record, at, bits, n) \
    ((at) % 8 + (bits) > 8 * (n) ? (type)ENOSE_FLASH_BYTE((record) + (at) / 8 + (n)) << 8 * (n) : 0u)
#define ENOSE_FIELD_LOW(record, at, bits) \
    (ENOSE_FIELD_BYTE(unsigned, record, at, bits, 0) | ENOSE_FIELD_BYTE(unsigned, record, at, bits, 1))
#define ENOSE_FIELD_HIGH(record, at, bits) \
    (ENOSE_FIELD_BYTE(uint32_t, record, at, bits, 2) | ENOSE_FIELD_BYTE(uint32_t, record, at, bits, 3))
#define ENOSE_FIELD_MASK(bits) ((bits) ? UINT32_C(0xffffffff) >> (32 - (bits)) % 32 : 0u)
/* So too for one that starts high in the first of three bytes, if the other two are shifted up to meet it. */
#define ENOSE_FIELD_IS_HIGH(at, bits) (sizeof(unsigned) == 2 && (bits) <= 16 && (at) % 8 >= 4 && (at) % 8 + (bits) > 16)
#define ENOSE_FIELD_RAISED(record, at) \
    (ENOSE_FIELD_LOW((record) + 1, at, 16) << (8 - (at) % 8) | (uint8_t)(ENOSE_FLASH_BYTE((record) + (at) / 8) >> (at) % 8))
#define ENOSE_FIELD(record, at, bits) \
    (ENOSE_FIELD_IS_HIGH(at, bits) ? (uint32_t)(ENOSE_FIELD_RAISED(record, at) & (unsigned)ENOSE_FIELD_MASK(bits)) \
     : (at) % 8 + (bits) <= 16 \
         ? (uint32_t)(ENOSE_FIELD_LOW(record, at, bits) >> (at) % 8 & (unsigned)(ENOSE_FIELD_MASK(bits) & 0xffffu)) \
         : (ENOSE_FIELD_LOW(record, at, bits) | ENOSE_FIELD_HIGH(record, at, bits)) >> (at) % 8 & ENOSE_FIELD_MASK(bits))
