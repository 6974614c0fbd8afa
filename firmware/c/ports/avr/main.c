/* The firmware without the Arduino core: a clock, a serial port and the main loop. */
#include <avr/interrupt.h>
#include <avr/io.h>
#include <util/atomic.h>

#include "enose_avr.h"
#include "enose_device.h"
#include "enose_ring.h"

#ifdef USART0_RX_vect
#define USART_RX_vect USART0_RX_vect
#define USART_UDRE_vect USART0_UDRE_vect
#endif

#define US_PER_COUNT (64000000UL / F_CPU)
#if 64000000UL % F_CPU
#error "Timer 0 must count whole microseconds: F_CPU is to be 16 MHz or 8 MHz."
#endif

/* Asked for 57600 baud, the USB chip of an Uno or Mega runs at 58824. The Arduino core matches it too. */
#define LINE_BAUD (ENOSE_BAUD == 57600 && F_CPU == 16000000UL ? 58824 : ENOSE_BAUD)

static volatile __uint24 overflows; /* no more of it reaches the microseconds */
static enose_ring_t received, sending;
static enose_device_t device;

ISR(TIMER0_OVF_vect)
{
    overflows++;
}

uint32_t enose_avr_micros(void *context)
{
    uint32_t high = 0;
    uint8_t low = 0;

    (void)context;
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
        high = overflows;
        low = TCNT0;
        if ((TIFR0 & _BV(TOV0)) && low < 255) {
            high++;
        }
    }
    return (high << 8 | low) * US_PER_COUNT;
}

ISR(USART_RX_vect)
{
    enose_ring_put(&received, UDR0);
}

ISR(USART_UDRE_vect)
{
    int byte = enose_ring_get(&sending);

    if (byte < 0) {
        UCSR0B = _BV(RXEN0) | _BV(TXEN0) | _BV(RXCIE0);
    } else {
        UDR0 = (uint8_t)byte;
    }
}

int enose_avr_serial_read(void *context)
{
    (void)context;
    return enose_ring_get(&received);
}

bool enose_avr_serial_write(void *context, uint8_t byte)
{
    bool taken = enose_ring_put(&sending, byte);

    (void)context;
    UCSR0B = _BV(RXEN0) | _BV(TXEN0) | _BV(RXCIE0) | _BV(UDRIE0);
    return taken;
}

int main(void)
{
    TCCR0A = _BV(WGM01) | _BV(WGM00);
    TCCR0B = _BV(CS01) | _BV(CS00);
    TIMSK0 = _BV(TOIE0);

    UCSR0A = _BV(U2X0);
    UBRR0 = (F_CPU / 4 / LINE_BAUD - 1) / 2;
    UCSR0B = _BV(RXEN0) | _BV(TXEN0) | _BV(RXCIE0);

    enose_avr_init();
    sei();

    enose_device_init(&device, &enose_avr_port);
    for (;;) {
        enose_device_poll(&device);
        enose_avr_feed_watchdog();
        enose_avr_sleep();
    }
}
