"""The virtual chip: its clock, pins, serial input, watchdog and timers. Running, it allocates nothing."""

from micropython import RingIO

NEVER = 1 << 60
_CTRL_C = b"\x03"


class Reset(BaseException):
    """Unwinds the firmware. From then on the chip raises it at any touch, so no `finally` has an effect."""


class VirtualChip:
    """Time passes only in sleeps and on buses, so a run is the same on any host."""

    def __init__(self, wiring: dict, world: object) -> None:
        self.wiring = wiring
        self.world = world
        self.now_us = 0
        self.received = RingIO(60_000)
        self.codes = [0] * wiring["row_codes"]
        self.weather = [2275, 4500]  # hundredths of a degree and of a per cent
        self.levels = [0] * 64  # duties out of 65535
        self.grounded = [False] * 64
        self.switched_us = [0] * 64
        self.bus = "healthy"
        self._period_us = wiring["period_us"]
        self.power_on()

    def power_on(self) -> None:
        self.reset_cause = None
        self.watchdog_us = 0
        self.bite_us = NEVER
        self._powered_us = self.now_us
        self._breath_us = self.now_us + self.wiring["first_breath_us"]
        self.soft_reset()

    def soft_reset(self) -> None:
        """Stops timers; the watchdog runs on, as on real chips."""
        self.timers = []
        self.interruptible = True

    def reset(self, cause: str) -> None:
        for pin in range(len(self.levels)):
            self.drive(pin, 0)
        self.reset_cause = cause
        self.world.report("reset", cause)
        raise Reset

    def touch(self) -> None:
        if self.reset_cause:
            raise Reset

    def drive(self, pin: int, duty: int) -> None:
        self.touch()
        if self.levels[pin] != duty:
            self.levels[pin] = duty
            self.switched_us[pin] = self.now_us
            if pin in self.wiring["watched"]:
                self.world.report("pin", pin, duty)

    def inhale(self, values: object, at: int, count: int) -> None:
        """Take a row: the codes, and after them any weather."""
        for index in range(count):
            if index < len(self.codes):
                self.codes[index] = values[at + index]
            else:
                self.weather[index - len(self.codes)] = values[at + index]

    def nanovolts(self, channel: int) -> int:
        """The voltage on an input: the middle of its sensor's code, or 0 with nothing wired."""
        inputs = self.wiring["inputs"]
        if channel not in inputs:
            return 0
        halves = 2 * self.codes[self._place(inputs.index(channel))] + 1
        return halves * self.wiring["full_scale_nv"] // (2 * self.wiring["codes"])

    def _place(self, sensor: int) -> int:
        """Of the code in the row that a sensor shows now. A cycled one moves on as soon as its heater is switched."""
        cycle = self.wiring["cycle"]
        if not cycle:
            return sensor
        heater, phases = cycle["sensors"][sensor]
        margin_us = cycle["margin_us"]
        has_switched = heater is not None and self.now_us - self.switched_us[heater] < margin_us
        since_us = (
            self.now_us - self._powered_us - cycle["start_us"] + (margin_us if has_switched else -margin_us)
        )
        for end_us, place in phases:
            if since_us % phases[-1][0] < end_us:
                return place

    def receive(self, data: bytes) -> None:
        """Bytes from the serial port. Ctrl-C interrupts a program unless it has asked to read it."""
        if self.interruptible and _CTRL_C in data:
            self.received.read()
            self.received.write(data[data.rfind(_CTRL_C) + 1 :])
            raise KeyboardInterrupt
        self.received.write(data)

    def sleep(self, duration_us: int, until_input: bool = False) -> None:
        self.touch()
        end_us = self.now_us + duration_us
        while not (until_input and self.received.any()):
            target_us = min(end_us, self._breath_us, self.bite_us)
            for timer in self.timers:
                target_us = min(target_us, timer.due_us)
            self.now_us = max(self.now_us, self.world.wait(self, target_us, until_input))
            if self.now_us >= self.bite_us:
                self.reset("watchdog")
            for timer in self.timers:
                if self.now_us >= timer.due_us:
                    timer.fire()
            if self.now_us >= self._breath_us:
                self._breath_us += self._period_us
                self.world.breathe(self)
            if self.now_us >= end_us:
                return
