/* Constants that stay in flash. An AVR needs its own instructions to read them, from the first 64 kB.
 *
 * Three marks save an AVR flash, and mean nothing elsewhere. ENOSE_APART keeps a function out of its callers: avr-gcc
 * takes 32-bit arithmetic for cheap, and a merged frame of over 63 bytes costs more at every access. ENOSE_ONE_COPY
 * also keeps its pointers as pointers, since a known address takes twice the bytes to reach. ENOSE_IN_PLACE is
 * the opposite, for what is shorter or much quicker than its call.
 *
 * ENOSE_THUMB_APART does as ENOSE_APART for a Cortex-M0, where it mostly keeps a function's locals off the stack of
 * its caller's other calls. ENOSE_THUMB_IN_PLACE takes a frame out of its deepest chain of calls. */
#ifndef ENOSE_FLASH_H
#define ENOSE_FLASH_H

#include <stddef.h>
#include <stdint.h>

#include "enose_bytes.h"

/* A sketch cannot give the compiler flags, so the library's C sets its own. The passes that are turned off
 * copy code, or keep more values than fit in registers. */
#if defined(__AVR__) && defined(ARDUINO) && !defined(__cplusplus)
#pragma GCC optimize("no-move-loop-invariants", "no-tree-loop-im", "no-tree-scev-cprop", "no-tree-dominator-opts")
#pragma GCC optimize("no-gcse", "no-tree-fre", "no-tree-tail-merge", "no-expensive-optimizations")
#pragma GCC optimize("no-jump-tables", "no-shrink-wrap", "no-ipa-sra", "ira-algorithm=priority")
#endif

#if defined(__ARM_ARCH_6M__) && defined(__GNUC__)
#define ENOSE_THUMB_APART __attribute__((noinline))
#define ENOSE_THUMB_IN_PLACE inline __attribute__((always_inline))
#else
#define ENOSE_THUMB_APART
#define ENOSE_THUMB_IN_PLACE
#endif

#ifdef __AVR__
#include <avr/pgmspace.h>
#define ENOSE_FLASH PROGMEM
#if defined(__FLASH) && !defined(__STRICT_ANSI__) && !defined(__cplusplus)
/* The compiler can merge these reads, and step a pointer as it makes one. */
#define enose_flash_byte(address) (*(const __flash uint8_t *)(address))
#define enose_flash_half(address) (*(const __flash uint16_t *)(address))
#else
#define enose_flash_byte pgm_read_byte
#define enose_flash_half pgm_read_word
#endif
#define enose_flash_pointer(address) ((const uint8_t *)enose_flash_half(address))
#define enose_flash_copy memcpy_P
#define ENOSE_ONE_COPY __attribute__((noinline, noclone))
#define ENOSE_APART __attribute__((noinline))
#define ENOSE_IN_PLACE inline __attribute__((always_inline))
#else
#define ENOSE_FLASH
#define enose_flash_byte(address) (*(address))
#define enose_flash_pointer(address) (*(address))
#define enose_flash_copy enose_copy
#define ENOSE_ONE_COPY
#define ENOSE_APART
#define ENOSE_IN_PLACE inline
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* These are little-endian, and need not be aligned. */
#ifndef __AVR__
ENOSE_API uint16_t enose_flash_half(const uint8_t *address);
#endif
ENOSE_API uint32_t enose_flash_long(const uint8_t *address);

/* Item `index` of an array of halves. */
static ENOSE_IN_PLACE uint16_t enose_flash_word(const uint8_t *array, size_t index)
{
    return enose_flash_half(array + 2 * index);
}

/* Of a constant 1, 2 or 4 bytes; and of 1 or 2 with a sign. */
#define ENOSE_FLASH_NUMBER(address, bytes) \
    ((bytes) == 1 ? enose_flash_byte(address) : (bytes) == 2 ? enose_flash_half(address) : enose_flash_long(address))
#define ENOSE_FLASH_SIGNED(address, bytes) \
    (int16_t)((bytes) == 1 ? (int8_t)enose_flash_byte(address) : (int16_t)enose_flash_half(address))

/* Text `index` of a run of texts that each end with a zero. */
ENOSE_API const uint8_t *enose_flash_text(const uint8_t *texts, uint8_t index);

#ifdef __cplusplus
}
#endif

#endif
