"""What the two replay harnesses read and print."""

from collections.abc import Sequence

import numpy as np

from enose.pipeline.outcome import AIR, FAULTS, Amount, AnyOutcome, Feed, Outcome, ReadingOutcome

# A lesson is two records: its amount's exponent, and then its class, each in the place of the first code. So is
# the weather: its temperature, and then its humidity.
_STEP, _TRIGGER_AND_STEP, _RESET, _ZERO, _AMOUNT, _TEACH, _TEMPERATURE, _HUMIDITY = range(8)


def encode(feeds: Sequence[Feed]) -> bytes:
    """Records of int16: a command, then a row of codes."""
    parts = []
    for feed in feeds:
        steps = np.pad(feed.codes.astype(np.int16), ((0, 0), (1, 0)), constant_values=_STEP)
        steps[[row for row in feed.triggers if 0 <= row < len(steps)], 0] = _TRIGGER_AND_STEP
        commands = [(0, _RESET, 0), *[(0, _ZERO, 0)] * feed.zero]
        for row, label, exponent in sorted(feed.lessons, key=lambda lesson: lesson.row):
            commands += [(row + 1, _AMOUNT, exponent), (row + 1, _TEACH, label)]
        for row, (temperature, humidity) in enumerate([] if feed.weather is None else feed.weather.tolist()):
            commands += [(row, _TEMPERATURE, temperature), (row, _HUMIDITY, humidity)]
        others = np.zeros((len(commands), steps.shape[1]), np.int16)
        others[:, :2] = [each[1:] for each in commands]
        parts.append(np.insert(steps, [each[0] for each in commands], others, axis=0).tobytes())
    return b"".join(parts)


def time_limit_s(records: bytes) -> float:
    return 600 + len(records) / 10_000


def decode(printed: str) -> list[list[AnyOutcome]]:
    runs: list[list[AnyOutcome]] = []
    for line in printed.splitlines():
        kind, *words = line.split()
        numbers = [int(word) for word in words]
        if kind == "reset":
            runs.append([])
        elif kind == "fault":
            runs[-1].append(Outcome(numbers[0], fault=FAULTS[numbers[1] - 1], channel=numbers[2]))
        else:
            runs[-1].append(_reading(*numbers) if kind == "reading" else _answer(*numbers))
    return runs


def _answer(
    at: int,
    onset: int,
    best: int,
    known: int,
    right: int,
    total: int,
    category: int,
    slow: int,
    stale: int,
    *rest: int,
) -> Outcome:
    """The rest is how many amounts there are, each of them, and the scores."""
    amounts, scores = _amounts(rest), rest[1 + len(Amount._fields) * rest[0] :]
    flags = (bool(slow), bool(stale))
    return Outcome(at, onset, None, None, best, bool(known), scores, right, total, category, *flags, amounts)


def _reading(
    at: int,
    label: int,
    best: int,
    right: int,
    total: int,
    fault: int,
    alarm: int,
    stale: int,
    excess: int,
    *rest: int,
) -> ReadingOutcome:
    return ReadingOutcome(
        at=at,
        label=None if label < AIR else label,
        best=None if best < 0 else best,
        right=right,
        total=total,
        fault=FAULTS[fault - 1] if fault else None,
        alarm=bool(alarm),
        stale=bool(stale),
        excess=excess,
        amounts=_amounts(rest),
    )


def _amounts(numbers: Sequence[int]) -> tuple[Amount, ...]:
    """Their count, and then the fields of each."""
    size = len(Amount._fields)
    return tuple(Amount(*numbers[1 + size * k : 1 + size * (k + 1)]) for k in range(numbers[0]))
