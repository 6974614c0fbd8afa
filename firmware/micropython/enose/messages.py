"""The JSON lines of the serial protocol. Only the constructor and `hook_stopped` allocate."""

import json
from array import array

from enose.answer import ENDLESS, NONE, UNKNOWN
from enose.port import Port

_FLAGS = (b"false", b"true")
_MOST_DETAIL = 100


def _json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _counts_bytes(unit: object) -> int:
    """The most that the reply to `counts` can take."""
    size = 32 * len(unit.taught)
    if unit.lessons:
        for example in unit.lessons.examples:
            size += 80 + sum(5 * len(point) + 5 for point in example.points)
        size += sum(60 * len(corrections) for corrections in unit.lessons.corrections)
    return size


class Messages:
    """Owns the port, whose buffer it sizes for the longest reply."""

    def __init__(self, board: object, pipeline: object, has_hook: bool) -> None:
        self._decimals = pipeline.decimals if pipeline else None
        image = pipeline.image if pipeline else None
        classes = image.classes if image else []
        self._labels = [_json(name) for name in classes] + [
            b"null",
            b'"air"',
            b'"unknown"',
        ]  # labels -3 to -1
        self._identity = b"".join(
            (
                b',"board":' + _json(board.NAME),
                b',"signature":' + _json("%08x" % board.SIGNATURE),
                b',"runtime":"micropython","model":' + _json(image.hash if image else None),
                b',"rate_hz":' + board.RATE_HZ,
                b',"max_code":' + _json(board.MAX_CODE),
                b',"sequence":' + _json(bool(board.SEQUENCE)),
                b',"sensors":' + _json(board.SENSORS),
                b',"per_cycle":true' if board.PER_CYCLE else b"",
                b',"weather":true' if board.WEATHER else b"",
                b',"classes":' + _json(classes) if image else b"",
                b',"readings":' + _json(bool(pipeline.readings)) if image else b"",
                b',"decimals":' + _json(self._decimals) if image else b"",
                b',"on_reading":' + _json(has_hook),
            )
        )
        size = 1536 + 2 * len(self._identity) + 12 * len(classes)
        if pipeline:
            # An answer and a reading may wait together, and each names a gas twice.
            amounts_bytes = 4 * pipeline.most_gases * (24 + max(map(len, self._labels)))
            size += amounts_bytes + _counts_bytes(pipeline.unit)
        self.port = Port(size)

    def hello(self, boot: bool) -> None:
        self.port.text(b'{"type":"hello","protocol":1')
        self._flag(b"boot", boot)
        self.port.text(self._identity)
        self._end()

    def state(self, status: object, warmup_s: int, phase: bytes) -> None:
        self._begin(b"state")
        self._word(b"state", status.state)
        self._number(b"warmup_s", warmup_s)
        self._word(b"phase", phase)
        self._word(b"fault", status.fault)
        self._number(b"channel", status.channel)
        self._flag(b"stale", status.stale)
        self._flag(b"learning", status.learning)
        self._number(b"expects", status.expects)
        self._flag(b"fed", status.fed)
        self._end()

    def sample(self, n: int, codes: array, hygrometer: object) -> None:
        self._begin(b"sample")
        self._number(b"n", n)
        self._numbers(b"codes", codes)
        if hygrometer and hygrometer.centi_celsius is not None:
            self.port.text(b',"weather":[')
            self.port.number(hygrometer.centi_celsius)
            self.port.text(b",")
            self.port.number(hygrometer.centi_percent)
            self.port.text(b"]")
        self._end()

    def phase(self, phase: bytes, n: int) -> None:
        self._begin(b"phase")
        self._word(b"phase", phase)
        self._number(b"n", n)
        self._end()

    def answer(self, answer: object, at: int, us: int, max_us: int, fed: bool) -> None:
        self._begin(b"answer")
        self._label(answer.best if answer.known else UNKNOWN)
        self._interval(answer)
        self._number(b"best", answer.best)
        self._flag(b"known", answer.known)
        self._number(b"right", answer.right)
        self._number(b"total", answer.total)
        self._number(b"category", answer.category)
        self._numbers(b"scores", answer.scores)
        self._number(b"onset", answer.onset)
        self._number(b"at", at)
        self._number(b"us", us)
        self._number(b"max_us", max_us)
        self._flag(b"slow", answer.slow)
        self._flag(b"stale", answer.stale)
        self._amounts(answer)
        self._flag(b"fed", fed)
        self._end()

    def reading(self, reading: object, fault: bytes | None, alarm: bool, at: int | None, fed: bool) -> None:
        self._begin(b"reading")
        self._label(reading.label)
        self._number(b"best", reading.naming.best if reading.has_best else None)
        if reading.label == NONE:
            self._number(b"lower", None)
            self._number(b"upper", None)
        else:
            self._interval(reading.naming)
        self._word(b"fault", fault)
        self._flag(b"alarm", alarm)
        self._flag(b"stale", reading.stale)
        self._number(b"right", reading.naming.right)
        self._number(b"total", reading.naming.total)
        self._number(b"excess", reading.excess)
        self._number(b"at", at)
        self._amounts(reading.naming)
        self._flag(b"fed", fed)
        self._end()

    def fault(
        self, fault: bytes, channel: int | None, at: int | None, fed: bool, cause: bytes | None
    ) -> None:
        self._begin(b"fault")
        self._word(b"fault", fault)
        if cause:
            self._word(b"cause", cause)
        self._number(b"channel", channel)
        self._number(b"at", at)
        self._flag(b"fed", fed)
        self._end()

    def clear(self, fault: bytes, fed: bool) -> None:
        self._begin(b"clear")
        self._word(b"fault", fault)
        self._flag(b"fed", fed)
        self._end()

    def count(self, category: int, right: int, total: int) -> None:
        self._begin(b"count")
        self._number(b"category", category)
        self._number(b"right", right)
        self._number(b"total", total)
        self._end()

    def example(self, example: object) -> None:
        self._begin(b"example")
        self._number(b"label", example.label)
        self._key(b"points")
        for window in range(len(example.points)):
            self.port.text(b"," if window else b"[")
            if example.seen[window]:
                self._list(example.points[window])
            else:
                self.port.text(b"null")
        self.port.text(b"]")
        self._flag(b"overrules", example.overrules)
        self._flag(b"disputed", example.disputed)
        self._end()

    def correction(self, window: int, label: int, by: int) -> None:
        self._begin(b"correction")
        self._number(b"window", window)
        self._number(b"label", label)
        self._number(b"by", by)
        self._end()

    def hook_stopped(self, error: bytes, detail: str) -> None:
        self._begin(b"error")
        self._word(b"cmd", b"on_reading")
        self._word(b"error", error)
        self._key(b"detail")
        self.port.text(_json(detail[:_MOST_DETAIL]))
        self._end()

    def reply(self, command: bytes | None, error: bytes | None) -> None:
        self._begin(b"error" if error else b"ok")
        self._word(b"cmd", command)
        if error:
            self._word(b"error", error)
        self._end()
        self.port.send_first()

    def _begin(self, kind: bytes) -> None:
        self.port.text(b'{"type":"')
        self.port.text(kind)
        self.port.text(b'"')

    def _end(self) -> None:
        self.port.text(b"}")
        self.port.end_line()

    def _key(self, key: bytes) -> None:
        self.port.text(b',"')
        self.port.text(key)
        self.port.text(b'":')

    def _flag(self, key: bytes, value: bool) -> None:
        self._key(key)
        self.port.text(_FLAGS[value])

    def _word(self, key: bytes, word: bytes | None) -> None:
        self._key(key)
        if word is None:
            self.port.text(b"null")
        else:
            self.port.text(b'"')
            self.port.text(word)
            self.port.text(b'"')

    def _number(self, key: bytes, value: int | None) -> None:
        self._key(key)
        if value is None:
            self.port.text(b"null")
        else:
            self.port.number(value)

    def _numbers(self, key: bytes, values: array) -> None:
        self._key(key)
        self._list(values)

    def _list(self, values: array) -> None:
        for index in range(len(values)):
            self.port.text(b"," if index else b"[")
            self.port.number(values[index])
        self.port.text(b"]")

    def _label(self, label: int) -> None:
        self._key(b"label")
        self.port.text(self._labels[label])

    def _interval(self, answer: object) -> None:
        cases = answer.total + 1
        self._key(b"lower")
        self._decimal(1000 * answer.right // cases, 3)
        self._key(b"upper")
        self._decimal((1000 * (answer.right + 1) + cases - 1) // cases, 3)

    def _amounts(self, answer: object) -> None:
        self._by_gas(b"ppm", answer, False)
        self._by_gas(b"ppm_range", answer, True)

    def _by_gas(self, key: bytes, answer: object, ranges: bool) -> None:
        self._key(key)
        if self._decimals is None:
            self.port.text(b"null")
            return
        self.port.text(b"{")
        for k in range(answer.gases):
            amount = answer.amounts[k]
            self.port.text(b"," if k else b"")
            self.port.text(self._labels[amount.gas])
            self.port.text(b":")
            if ranges:
                self._range(amount)
            else:
                self._decimal(amount.value, self._decimals)
        self.port.text(b"}")

    def _range(self, amount: object) -> None:
        self.port.text(b"[")
        self._decimal(amount.low, self._decimals)
        self.port.text(b",")
        if amount.high == ENDLESS:
            self.port.text(b"null")
        else:
            self._decimal(amount.high, self._decimals)
        self.port.text(b"]")

    def _decimal(self, steps: int, places: int) -> None:
        unit = 10**places
        self.port.number(steps // unit)
        self.port.text(b"." if places else b"")
        while unit > 1:
            unit //= 10
            self.port.number(steps // unit % 10)
