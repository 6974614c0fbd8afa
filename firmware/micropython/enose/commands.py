"""The text commands of the serial protocol, parsed in place. Each returns None or its error's name."""

from micropython import const

from enose.integer import LARGEST
from enose.logarithm import exponent

_SPACE = const(32)
_MINUS = const(45)
_POINT = const(46)
_LEAST_STEPS = const(2)  # the exponent of 1 is 0, which stands for no amount
_BENCH_S = const(10)
_LONGEST_BENCH_S = const(3600)
_ARGUMENT = b"argument"


class _Words:
    """What is left of a line."""

    def __init__(self, line: bytearray) -> None:
        self.line = line
        self.at = self.end = 0

    def more(self) -> bool:
        while self.at < self.end and self.line[self.at] == _SPACE:
            self.at += 1
        return self.at < self.end

    def take(self, word: bytes) -> bool:
        """Step over the next word if it is `word`."""
        self.more()
        after = self.at + len(word)
        if after > self.end or not self.line.startswith(word, self.at):
            return False
        if after < self.end and self.line[after] != _SPACE:
            return False
        self.at = after
        return True

    def number(self, least: int, most: int) -> int | None:
        """The next word as a number; None if it is not one in this range, which lies within int16."""
        negative = self.more() and self.line[self.at] == _MINUS
        first = self.at = self.at + negative
        size = 0
        while self.at < self.end and self.line[self.at] != _SPACE:
            digit = self.line[self.at] - 48
            if not 0 <= digit <= 9 or size > 3276:
                return None
            size = 10 * size + digit
            self.at += 1
        value = -size if negative else size
        return value if self.at > first and least <= value <= most else None

    def steps(self, decimals: int) -> int | None:
        """The next word, such as 12.5, in steps of 10^-decimals. None if it is no such number, and -1 if too large."""
        self.more()
        value, digit = 0, self._digit()
        if digit is None:
            return None
        while digit is not None:
            value, digit = _with_digit(value, digit), self._digit()
        if self.at < self.end and self.line[self.at] == _POINT:
            self.at += 1
            digit = self._digit()
            if digit is None:
                return None
        for _ in range(decimals):
            value, digit = _with_digit(value, digit or 0), self._digit()
        while digit is not None:
            digit = self._digit()
        return value if self.at == self.end or self.line[self.at] == _SPACE else None

    def _digit(self) -> int | None:
        """Step over the next byte if it is one."""
        if self.at == self.end or not 48 <= self.line[self.at] <= 57:
            return None
        self.at += 1
        return self.line[self.at - 1] - 48


def _with_digit(value: int, digit: int) -> int:
    """-1 once it has left the small integers."""
    return 10 * value + digit if 0 <= value <= (LARGEST - digit) // 10 else -1


class Commands:
    def __init__(self, device: object) -> None:
        self._device = device
        self._words = _Words(device.say.port.line)
        self._held_codes = 0
        # The name, the method, whether it takes arguments, and whether it needs a model.
        self._table = (
            (b"feed", self._feed, True, False),
            (b"part", self._part, True, False),
            (b"weather", self._weather, True, False),
            (b"info", device.info, False, False),
            (b"stream", self._stream, True, False),
            (b"trigger", self._trigger, False, True),
            (b"reset", device.reset_pipeline, False, False),
            (b"skip", device.end_warmup, False, False),
            (b"run", device.run_sequence, False, False),
            (b"bench", self._bench, True, True),
            (b"live", device.end_feeding, False, False),
            (b"teach", self._teach, True, True),
            (b"confirm", self._confirm, True, True),
            (b"unteach", self._unteach, False, True),
            (b"round", device.start_round, False, True),
            (b"counts", self._counts, False, True),
            (b"forget", self._forget, True, True),
            (b"zero", device.zero, False, True),
        )

    def obey(self, length: int) -> bool:
        """Run the command in the port's line and reply to it. True if it succeeded."""
        words, say = self._words, self._device.say
        if length > len(words.line):
            self._held_codes = 0
            say.reply(None, b"too-long")
            return False
        words.at, words.end = 0, length
        for name, method, takes_arguments, needs_model in self._table:
            if words.take(name):
                if needs_model and not self._device.pipeline:
                    error = b"no-model"
                else:
                    error = method() if takes_arguments or not words.more() else _ARGUMENT
                say.reply(name, error)
                return error is None
        say.reply(None, b"unknown")
        return False

    def _stream(self) -> bytes | None:
        words = self._words
        on = words.take(b"on")
        if not (on or words.take(b"off")) or words.more():
            return _ARGUMENT
        self._device.streaming = on
        return None

    def _trigger(self) -> None:
        self._device.pipeline.trigger()

    def _bench(self) -> bytes | None:
        words = self._words
        seconds = words.number(1, _LONGEST_BENCH_S) if words.more() else _BENCH_S
        if seconds is None or words.more():
            return _ARGUMENT
        self._held_codes = 0
        self._device.start_feeding(seconds)
        return None

    def _feed(self) -> bytes | None:
        return self._take_codes(True)

    def _part(self) -> bytes | None:
        return self._take_codes(False)

    def _weather(self) -> bytes | None:
        if not self._device.fed:
            return b"not-fed"
        words = self._words
        temperature, humidity = words.number(-32768, 32767), words.number(-32768, 32767)
        if temperature is None or humidity is None or words.more():
            return _ARGUMENT
        self._device.pipeline.give_weather(temperature, humidity)
        return None

    def _take_codes(self, ends_row: bool) -> bytes | None:
        device = self._device
        if not device.fed:
            return b"not-fed"
        held = count = self._held_codes
        self._held_codes = 0
        while self._words.more():
            code = self._words.number(-32768, 32767)
            if code is None or count == len(device.codes):
                return _ARGUMENT
            device.codes[count] = code
            count += 1
        if count == held or ends_row != (count == len(device.codes)):
            return _ARGUMENT
        if ends_row:
            device.step()
        else:
            self._held_codes = count
        return None

    def _teach(self) -> bytes | None:
        words = self._words
        label = bytes(words.line[words.at + 1 : words.end])
        if not label:
            return _ARGUMENT
        names = [name.encode() for name in self._device.pipeline.image.classes]
        return self._learn(names.index(label) if label in names else len(names), None)

    def _confirm(self) -> bytes | None:
        words = self._words
        index = words.number(0, 32767)
        if index is None:
            return _ARGUMENT
        if not words.more():
            return self._learn(index, None)
        decimals = self._device.pipeline.decimals
        steps = words.steps(decimals or 0)
        if steps is None or words.more() or (decimals is not None and steps < _LEAST_STEPS):
            return _ARGUMENT
        return self._learn(index, steps)

    def _learn(self, index: int, steps: int | None) -> bytes | None:
        pipeline = self._device.pipeline
        if index >= len(pipeline.image.classes):
            return b"no-class"
        if steps is None:
            return self._device.tutor.teach(index, 0)
        if not (pipeline.teaching and pipeline.gives_amount(index)):
            return b"no-amount"
        return self._device.tutor.teach(index, exponent(steps))

    def _unteach(self) -> bytes | None:
        return self._device.tutor.unteach()

    def _counts(self) -> None:
        unit, say = self._device.pipeline.unit, self._device.say
        for at in range(0, len(unit.taught), 2):
            if unit.taught[at + 1]:
                say.count(at // 2, unit.taught[at], unit.taught[at + 1])
        if not unit.lessons:
            return
        for k in range(unit.lessons.count):
            say.example(unit.lessons.examples[k])
        for window in range(len(unit.lessons.corrections)):
            corrections = unit.lessons.corrections[window]
            for label in range(len(corrections)):
                if corrections[label]:
                    say.correction(window, label, corrections[label])

    def _forget(self) -> bytes | None:
        words = self._words
        if not words.more():
            return self._device.tutor.forget()
        return self._device.forget_air() if words.take(b"air") and not words.more() else _ARGUMENT
