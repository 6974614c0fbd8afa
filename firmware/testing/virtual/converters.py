"""Register-level models of the converters, from their data sheets. A wrong driver gets wrong codes."""

import errno

from virtual.chip import NEVER, VirtualChip

_ADS_RANGES_MV = (6144, 4096, 2048, 1024, 512, 256, 256, 256)
_ADS_RATES_HZ = (8, 16, 32, 64, 128, 250, 475, 860)
_ADS_POWER_ON = 0x0583


class Ads1115:
    """Its oscillator runs 10 % slow, the worst that the data sheet allows."""

    def __init__(self, chip: VirtualChip, first_channel: int) -> None:
        self._chip = chip
        self._first_channel = first_channel
        self._config = _ADS_POWER_ON
        self._result = self._coming = 0
        self._done_us = 0

    def write(self, register: int, data: bytes) -> None:
        word = data[0] << 8 | data[1]
        self._settle()
        if register != 1:
            return
        self._config = word & 0x7FFF
        if word & 0x8000 and word & 0x0100:
            mux = word >> 12 & 7
            if mux >= 4:
                input_nv = self._input_nv(mux - 4)
            else:
                input_nv = self._input_nv(max(0, mux - 1)) - self._input_nv(3 if mux else 1)
            code = input_nv * 32768 // (_ADS_RANGES_MV[word >> 9 & 7] * 1_000_000)
            self._coming = max(-32768, min(32767, code)) & 0xFFFF
            self._done_us = self._chip.now_us + 1_111_111 // _ADS_RATES_HZ[word >> 5 & 7]
            if self._chip.bus == "hung":
                self._done_us = NEVER

    def read(self, register: int, data: bytearray) -> None:
        done = self._settle()
        word = self._result if register == 0 else self._config | done << 15
        data[0], data[1] = word >> 8, word & 0xFF

    def _input_nv(self, number: int) -> int:
        return self._chip.nanovolts(self._first_channel + number)

    def _settle(self) -> bool:
        if self._chip.bus == "silent":
            raise OSError(errno.EIO)
        if self._chip.bus == "brownout":
            self._config = _ADS_POWER_ON
            self._coming = self._done_us = 0
        done = self._chip.now_us >= self._done_us
        if done:
            self._result = self._coming
        return done


class Mcp3x08:
    """Clocked bit by bit: a start bit, single-ended, three of channel, a sampling clock, a 0, the result."""

    def __init__(self, chip: VirtualChip, select: int, first_channel: int, bits: int) -> None:
        self._chip = chip
        self.select = select
        self._first_channel = first_channel
        self._bits = bits
        self._clocks = self._command = self._code = 0

    def deselect(self) -> None:
        self._clocks = self._command = 0

    def clock(self, mosi: int, idle: int) -> int:
        """One clock with chip select low; MISO is `idle` while the chip does not drive it."""
        if self._chip.bus != "healthy" or not (self._clocks or mosi):
            return idle
        self._clocks += 1
        if self._clocks <= 5:
            self._command = self._command << 1 | mosi
        elif self._clocks == 6:
            channel = self._command & 7
            input_nv = self._chip.nanovolts(self._first_channel + channel)
            if not self._command & 8:
                input_nv -= self._chip.nanovolts(self._first_channel + (channel ^ 1))
            code = (input_nv << self._bits) // self._chip.wiring["full_scale_nv"]
            self._code = max(0, min(code, (1 << self._bits) - 1))
        else:
            shift = self._bits + 7 - self._clocks
            return self._code >> shift & 1 if shift >= 0 else 0
        return idle


class OnChipAdc:
    """Its sampling capacitor keeps a part of the last channel, and a multiplexer takes time to settle."""

    def __init__(self, chip: VirtualChip) -> None:
        self._chip = chip
        self._channel = 0

    def nanovolts(self, pin: int) -> int:
        chip, last = self._chip, self._channel
        selects = chip.wiring["selects"]
        channel = pin
        if selects:
            if pin != chip.wiring["signal"]:
                return 0
            channel = 0
            for bit in range(len(selects)):
                if chip.now_us - chip.switched_us[selects[bit]] < chip.wiring["settle_us"]:
                    return chip.nanovolts(last)
                channel |= bool(chip.levels[selects[bit]]) << bit
        self._channel = channel
        return (15 * chip.nanovolts(channel) + chip.nanovolts(last)) // 16
