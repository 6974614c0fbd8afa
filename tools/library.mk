# What `build --library` is tested with: CMake, and C and C++ for a Cortex-M0+.
APT += cmake gcc-arm-none-eabi libnewlib-arm-none-eabi libstdc++-arm-none-eabi-newlib
