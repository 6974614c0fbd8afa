APT += gcc-arm-none-eabi libnewlib-arm-none-eabi gcc-avr avr-libc libsimavr-dev libelf-dev
