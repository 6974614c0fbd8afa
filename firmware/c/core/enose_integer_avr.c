/* enose_integer.h in an AVR's own instructions: avr-gcc's code for it is half as large again, and half as quick.
 *
 * Arguments fill the registers downwards from r25, in whole pairs, and a result ends at r25 too. So a 32-bit one
 * is r22 to r25, which is "the number" below. r18 to r27, r30 and r31 are free, and r1 is to be left at zero.
 * These functions also rely on which of the free registers each other leaves alone. */
#include "enose_integer.h"

#ifdef __AVR_HAVE_MUL__

#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wreturn-type"

#define BARE __attribute__((naked, noinline, noclone))
/* The operands are the functions that it calls, as %x0 and %x1. */
#define INSTRUCTIONS(text, ...) __asm__ volatile(text : : __VA_ARGS__ : "memory")
#define NO_CALLS "i"(0)

/* A product of bytes is left in r1:r0, and a signed one's sign in the carry. These add it to the number. */
#define ADD_LOW "add r22, r0 \n adc r23, r1 \n clr r1 \n adc r24, r1 \n adc r25, r1 \n"
#define ADD_MIDDLE "sbci r25, 0 \n add r23, r0 \n adc r24, r1 \n clr r1 \n adc r25, r1 \n"

/* The number becomes r19:r18 times r21:r20. */
#define MULTIPLY                                                            \
    "muls r19, r21 \n movw r24, r0 \n mul r18, r20 \n movw r22, r0 \n" \
    "mulsu r19, r20 \n" ADD_MIDDLE "mulsu r21, r18 \n" ADD_MIDDLE

#define HALVE "asr r25 \n ror r24 \n ror r23 \n ror r22 \n"
#define DROP_A_BYTE "mov r22, r23 \n mov r23, r24 \n mov r24, r25 \n lsl r25 \n sbc r25, r25 \n"

/* Adds the number to the sum at X, and moves X on. */
#define ACCUMULATE                            \
    "ld r0, X \n add r0, r22 \n st X+, r0 \n" \
    "ld r0, X \n adc r0, r23 \n st X+, r0 \n" \
    "ld r0, X \n adc r0, r24 \n st X+, r0 \n" \
    "ld r0, X \n adc r0, r25 \n st X+, r0 \n"

#define LOAD_FROM_X "ld r22, X+ \n ld r23, X+ \n ld r24, X+ \n ld r25, X+ \n"
#define NEGATE_RESULT "neg r25 \n neg r24 \n sbc r25, r1 \n"
/* The sum's address to X, and the second argument to the number. */
#define TAKE_SUM_AND_VALUE "movw r26, r24 \n movw r24, r22 \n movw r22, r20 \n"

#define DIVIDE_A_BIT                                                 \
    "rol r0 \n rol r26 \n rol r27 \n cp r26, r18 \n cpc r27, r19 \n" \
    "brlo 9f \n sub r26, r18 \n sbc r27, r19 \n 9: \n"

static BARE void accumulate(void)
{
    INSTRUCTIONS(ACCUMULATE "ret", NO_CALLS);
}

/* Takes the value at Z from the number. */
static BARE void subtract(void)
{
    INSTRUCTIONS("ld r0, Z+ \n sub r22, r0 \n"
                 "ld r0, Z+ \n sbc r23, r0 \n"
                 "ld r0, Z+ \n sbc r24, r0 \n"
                 "ld r0, Z+ \n sbc r25, r0 \n ret",
                 NO_CALLS);
}

BARE int32_t enose_shift_down(int32_t value, uint8_t bits)
{
    INSTRUCTIONS("1: subi r20, 8 \n brlo 2f \n" DROP_A_BYTE "rjmp 1b \n"
                 "2: sbrs r20, 2 \n rjmp 3f \n" HALVE HALVE HALVE HALVE
                 "3: sbrs r20, 1 \n rjmp 4f \n" HALVE HALVE
                 "4: sbrs r20, 0 \n ret \n" HALVE "ret",
                 NO_CALLS);
}

BARE int32_t enose_shift_down_from(const int32_t *value, uint8_t bits)
{
    INSTRUCTIONS("movw r26, r24 \n mov r20, r22 \n" LOAD_FROM_X "%~jmp %x0", "i"(enose_shift_down));
}

BARE int32_t enose_times(int16_t value, int16_t factor)
{
    INSTRUCTIONS("movw r18, r24 \n movw r20, r22 \n" MULTIPLY "ret", NO_CALLS);
}

BARE int32_t enose_difference(int16_t value, int16_t other)
{
    INSTRUCTIONS("   sub r24, r22 \n sbc r25, r23 \n movw r22, r24 \n"
                 "   ldi r24, 0 \n brge 1f \n ldi r24, 0xFF \n" /* the comparison is right even if that overflowed */
                 "1: mov r25, r24 \n ret",
                 NO_CALLS);
}

BARE int32_t enose_lead(const int32_t *value, const int32_t *other)
{
    INSTRUCTIONS("movw r26, r24 \n movw r30, r22 \n" LOAD_FROM_X "%~jmp %x0", "i"(subtract));
}

BARE int32_t enose_abs(int32_t value)
{
    INSTRUCTIONS("sbrs r25, 7 \n ret \n"
                 "com r25 \n com r24 \n com r23 \n neg r22 \n"
                 "sbci r23, -1 \n sbci r24, -1 \n sbci r25, -1 \n ret",
                 NO_CALLS);
}

BARE void enose_add(int32_t *sum, int32_t value)
{
    INSTRUCTIONS(TAKE_SUM_AND_VALUE "%~jmp %x0", "i"(accumulate));
}

/* Adds the number, shifted down by r20, to the sum at X. */
static BARE void accumulate_shifted(void)
{
    INSTRUCTIONS("%~call %x0 \n %~jmp %x1", "i"(enose_shift_down), "i"(accumulate));
}

BARE void enose_approach(int32_t *mean, int32_t value, uint8_t shift)
{
    INSTRUCTIONS(TAKE_SUM_AND_VALUE "movw r30, r26 \n %~call %x0 \n"
                 "mov r20, r18 \n %~jmp %x1",
                 "i"(subtract), "i"(accumulate_shifted));
}

BARE void enose_add_product(int32_t *sum, int16_t value, int16_t weight, uint8_t shift)
{
    INSTRUCTIONS("movw r26, r24 \n mov r30, r18 \n movw r24, r20 \n %~call %x0 \n"
                 "mov r20, r30 \n %~jmp %x1",
                 "i"(enose_times), "i"(accumulate_shifted));
}

/* The sum is in r17:r14, while X goes through the values and Z the weights. r28 counts them. */
BARE int32_t enose_sum_products(const int16_t *values, const uint8_t *weights, uint8_t count)
{
    INSTRUCTIONS("   push r14 \n push r15 \n push r16 \n push r17 \n push r28 \n"
                 "   movw r26, r24 \n movw r30, r22 \n mov r28, r20 \n clr r14 \n clr r15 \n movw r16, r14 \n"
                 "1: ld r18, X+ \n ld r19, X+ \n lpm r20, Z+ \n lpm r21, Z+ \n" MULTIPLY HALVE HALVE HALVE HALVE
                 "   add r14, r22 \n adc r15, r23 \n adc r16, r24 \n adc r17, r25 \n dec r28 \n brne 1b \n"
                 "   movw r22, r14 \n movw r24, r16 \n"
                 "   pop r28 \n pop r17 \n pop r16 \n pop r15 \n pop r14 \n ret",
                 NO_CALLS);
}

/* Shifting each product would take as long as making it. So r20:r18 becomes 256 times the value, shifted down by the
 * odd bits of `shift`, which loses none. Its product with a weight, in r21, then only drops whole bytes.
 * `shift` is in r16 and `end` in r15:r14. The T flag says that a weight has two bytes. */
BARE void enose_add_products(int32_t *sums, const uint8_t *weights, int16_t value, uint8_t width, uint8_t shift,
                             const int32_t *end)
{
    INSTRUCTIONS("   movw r26, r24 \n movw r30, r22 \n bst r18, 1 \n"
                 "   clr r18 \n mov r19, r20 \n mov r20, r21 \n mov r21, r16 \n andi r21, 7 \n breq 2f \n"
                 "1: asr r20 \n ror r19 \n ror r18 \n dec r21 \n brne 1b \n"
                 /* The weight's low byte, as if it had no sign. */
                 "2: lpm r21, Z+ \n"
                 "   mul r18, r21 \n mov r22, r1 \n"
                 "   mulsu r20, r21 \n mov r23, r0 \n mov r24, r1 \n sbc r25, r25 \n"
                 "   mul r19, r21 \n" ADD_LOW
                 "   brts 3f \n sbrs r21, 7 \n rjmp 4f \n"
                 /* A negative weight of one byte has a high byte of -1. */
                 "   sub r22, r18 \n sbc r23, r19 \n sbc r24, r20 \n sbci r25, 0 \n"
                 "   sbrc r20, 7 \n inc r25 \n rjmp 4f \n"
                 /* Any other high byte. */
                 "3: lpm r21, Z+ \n"
                 "   muls r21, r20 \n add r24, r0 \n adc r25, r1 \n"
                 "   mulsu r21, r19 \n" ADD_MIDDLE
                 "   mulsu r21, r18 \n sbci r24, 0 \n sbci r25, 0 \n" ADD_LOW
                 /* The whole bytes of `shift`. */
                 "4: mov r21, r16 \n"
                 "5: subi r21, 8 \n brlo 6f \n" DROP_A_BYTE "rjmp 5b \n"
                 "6:" ACCUMULATE
                 "   cp r26, r14 \n cpc r27, r15 \n breq 7f \n rjmp 2b \n"
                 "7: ret",
                 NO_CALLS);
}

BARE int16_t enose_clamp(int32_t value, int16_t limit)
{
    INSTRUCTIONS("   cp r20, r22 \n cpc r21, r23 \n cpc r1, r24 \n cpc r1, r25 \n brlt 2f \n"
                 "   movw r18, r20 \n add r18, r22 \n adc r19, r23 \n adc r24, r1 \n adc r25, r1 \n brmi 1f \n"
                 "   movw r24, r22 \n ret \n"
                 "1: neg r21 \n neg r20 \n sbc r21, r1 \n"
                 "2: movw r24, r20 \n ret",
                 NO_CALLS);
}

BARE int16_t enose_saturate(int32_t value)
{
    INSTRUCTIONS("ldi r20, 0xFF \n ldi r21, 0x7F \n %~jmp %x0", "i"(enose_clamp));
}

/* It works out how far the mean is above the value, and turns that round. */
BARE int16_t enose_above(const int32_t *value, const int32_t *mean, uint8_t bits)
{
    INSTRUCTIONS("movw r30, r24 \n movw r24, r22 \n mov r22, r20 \n"
                 "%~call %x0 \n %~call %x1 \n %~call %x2 \n" NEGATE_RESULT "ret",
                 "i"(enose_shift_down_from), "i"(subtract), "i"(enose_saturate));
}

/* Long division of the number by r21:r18, both positive, a byte at a time. The top byte leaves for the remainder, in X,
 * and the quotient's comes in at the bottom. r20 counts the bytes, and r21 the bits, which come inverted. */
static BARE void divide_sizes(void)
{
    INSTRUCTIONS("   cpi r19, 0x80 \n cpc r20, r1 \n cpc r21, r1 \n brlo 1f \n"
                 "   %~call __udivmodsi4 \n movw r22, r18 \n movw r24, r20 \n ret \n" /* for a long divisor */
                 "1: movw r26, r20 \n ldi r20, 4 \n"
                 "   cp r24, r18 \n cpc r25, r19 \n brsh 2f \n" /* else the first two bytes are zeros, as is usual */
                 "   movw r26, r24 \n movw r24, r22 \n movw r22, r20 \n clr r22 \n ldi r20, 2 \n"
                 "2: mov r0, r25 \n mov r25, r24 \n mov r24, r23 \n mov r23, r22 \n"
                 "   cp r0, r18 \n cpc r26, r19 \n cpc r27, r1 \n brsh 3f \n" /* else its byte is a zero */
                 "   mov r27, r26 \n mov r26, r0 \n clr r22 \n dec r20 \n brne 2b \n ret \n"
                 "3: ldi r21, 2 \n"
                 "4:" DIVIDE_A_BIT DIVIDE_A_BIT DIVIDE_A_BIT DIVIDE_A_BIT "dec r21 \n brne 4b \n"
                 "   rol r0 \n com r0 \n mov r22, r0 \n dec r20 \n brne 2b \n ret",
                 NO_CALLS);
}

/* A negative value is complemented before and after, which rounds it down. */
BARE int32_t enose_divide(int32_t value, int32_t divisor)
{
    INSTRUCTIONS("   sbrs r25, 7 \n %~jmp %x0 \n"
                 "   rcall 1f \n %~call %x0 \n"
                 "1: com r22 \n com r23 \n com r24 \n com r25 \n ret",
                 "i"(divide_sizes));
}

/* Twice the mantissa is in r23:r22, so that the upper half of its square, in X, is the next. Whole octaves are counted
 * in r20, and the fraction's twelve bits push a marker out of r19:r18. r25 stays at zero. */
BARE int32_t enose_log2(uint32_t value)
{
    INSTRUCTIONS("   ldi r20, 15 \n"
                 "1: sbiw r24, 0 \n breq 3f \n"
                 "   lsr r25 \n ror r24 \n ror r23 \n ror r22 \n inc r20 \n rjmp 1b \n"
                 "2: lsl r22 \n rol r23 \n dec r20 \n"
                 "3: sbrs r23, 7 \n rjmp 2b \n"
                 "   ldi r18, 16 \n clr r19 \n"
                 "4: andi r22, 0xFE \n"
                 "   mul r23, r23 \n movw r26, r0 \n"
                 "   mul r22, r22 \n mov r21, r1 \n"
                 "   fmul r22, r23 \n adc r27, r25 \n" /* twice their product */
                 "   add r21, r0 \n adc r26, r1 \n adc r27, r25 \n"
                 "   movw r22, r26 \n lsl r26 \n rol r27 \n" /* the carry is the next bit */
                 "   brcs 5f \n movw r22, r26 \n"
                 "5: rol r18 \n rol r19 \n brcc 4b \n"
                 "   ldi r21, 16 \n mul r20, r21 \n or r19, r0 \n mov r24, r1 \n movw r22, r18 \n clr r1 \n ret",
                 NO_CALLS);
}

/* The highest so far is in r27, r26, r19 and r18, and starts below any value. Z goes through them. */
BARE const int32_t *enose_highest(const int32_t *values, uint8_t count, const int32_t *except)
{
    INSTRUCTIONS("   movw r30, r24 \n clr r18 \n clr r19 \n clr r26 \n ldi r27, 0x80 \n"
                 "1: cp r30, r20 \n cpc r31, r21 \n breq 2f \n"
                 "   ld r0, Z \n cp r18, r0 \n ldd r0, Z+1 \n cpc r19, r0 \n"
                 "   ldd r0, Z+2 \n cpc r26, r0 \n ldd r0, Z+3 \n cpc r27, r0 \n brge 2f \n"
                 "   movw r24, r30 \n ld r18, Z \n ldd r19, Z+1 \n ldd r26, Z+2 \n mov r27, r0 \n"
                 "2: adiw r30, 4 \n dec r22 \n brne 1b \n ret",
                 NO_CALLS);
}

#endif
