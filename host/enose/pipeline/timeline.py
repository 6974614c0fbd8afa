"""One feed's onsets, answers, readings and lessons, in the order in which a device meets them."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count

from enose.pipeline import teaching
from enose.pipeline.alarm_levels import LevelAlarm, Levels
from enose.pipeline.heads import Findings
from enose.pipeline.health import Faults
from enose.pipeline.outcome import (
    AIR,
    UNKNOWN,
    WEATHER_FAULT,
    AnyOutcome,
    Feed,
    Lesson,
    Outcome,
    ReadingOutcome,
    Traced,
)
from enose.pipeline.readings import Presence, Teller
from enose.pipeline.refusal import Refusal
from enose.pipeline.sliding import Glances, SlidingWindow
from enose.pipeline.staleness import Staleness
from enose.pipeline.standing import Standing
from enose.pipeline.unit import Unit
from enose.pipeline.window import Opening

# What comes first within one row.
_ONSET, _WINDOW_END, _ANSWER, _READING, _LESSON = range(5)
# With no onsets answers are rare, so one reading in this many is a sign of whether the unit is stale.
_READINGS_A_SIGN = 30
# The training data's clean air is off by about the alarm level, which spoils the shape of a response under this many
# times that.
_CLEAR_OF_A_GUESS = 4


@dataclass(eq=False)
class Run:
    """What one feed gave. `answers` has its faults too. `taught` says of each lesson whether it found an answer."""

    answers: list[Traced] = field(default_factory=list)
    readings: list[ReadingOutcome] = field(default_factory=list)
    taught: list[bool] = field(default_factory=list)

    def outcomes(self) -> list[AnyOutcome]:
        """As a device gives them: in a row that has both, the reading comes last."""
        every: list[AnyOutcome] = [*(each.outcome for each in self.answers), *self.readings]
        return sorted(every, key=lambda outcome: outcome.at)


@dataclass(frozen=True, eq=False)
class Glanced:
    """`places` has, for each glance that was taken, its row of `findings`, or -1 if the heads were not asked."""

    window: SlidingWindow
    glances: Glances
    faults: Faults
    findings: Findings
    places: list[int]


class Timeline:
    def __init__(
        self, unit: Unit, findings: Findings, glanced: Glanced | None, levels: Levels | None, classes: int
    ) -> None:
        self._unit, self._findings, self._glanced = unit, findings, glanced
        heads = [findings.heads]
        if glanced and glanced.findings.heads.window:
            heads.append(glanced.findings.heads)
        space = findings.heads.space
        self._teaching = teaching.Teaching(unit, heads) if space else None
        self._staleness = Staleness(classes, space.doubt_limit if space else 0)
        if glanced:
            self._presence, self._teller = Presence(glanced.window), Teller(glanced.window)
        self._standing, self._refusal = Standing(), Refusal()
        self._levels = LevelAlarm(levels) if levels else None
        self._teachable: Outcome | None = None
        self._measuring = self._in_window = self._alarm = self._began_slowly = self._is_weather = False
        self._has_lessons = False
        self._signs = count(1)
        self._events: list[tuple[int, int, int, Callable[[], None]]] = []
        self._order = count()
        self._run = Run()

    def play(self, feed: Feed, openings: Sequence[tuple[int, Opening]]) -> Run:
        """Each opening comes with its row of the findings."""
        self._has_lessons = bool(feed.lessons)
        for k, opening in openings:
            self._at(opening.onset, _ONSET, partial(self._open, k, opening))
        if self._glanced:
            glances = self._glanced.glances
            taken = {number: k for k, number in enumerate(glances.taken.tolist())}
            for number, row in enumerate(glances.rows.tolist()):
                fault = WEATHER_FAULT if glances.weather_lost[number] else None
                self._at(row, _READING, partial(self._read, self._glanced, row, taken.get(number), fault))
        for lesson in feed.lessons:
            self._at(lesson.row, _LESSON, partial(self._teach, lesson))
        while self._events and self._events[0][0] < len(feed.codes):
            row, _, _, happen = heapq.heappop(self._events)
            happen()
            if self._teaching and self._has_lessons:
                ends_step = not self._events or self._events[0][:2] >= (row, _LESSON)
                if ends_step:
                    self._teaching.close_if_settled(self._in_window)
        if self._teaching:
            self._teaching.close()
        return self._run

    def _at(self, row: int, turn: int, happen: Callable[[], None]) -> None:
        heapq.heappush(self._events, (row, turn, next(self._order), happen))

    def _open(self, k: int, opening: Opening) -> None:
        if self._teaching:
            self._teaching.begin()
        # A model of continuous air has answers that are less sure than its readings.
        if self._glanced and self._glanced.window.steady_share and self._run.readings:
            self._refusal.begin(from_air=self._run.readings[-1].label == AIR)
        self._teachable, self._measuring, self._in_window, self._began_slowly = None, True, True, False
        traced, stage = self._findings.name(k, opening.onset, self._unit)
        # A fault or the feed's end may come before the stage that would have answered.
        last_row, end = opening.onset + opening.rows, opening.onset + self._findings.heads.rows
        if traced.outcome.at <= last_row:
            self._at(traced.outcome.at, _ANSWER, partial(self._answer, k, traced, stage))
        self._at(min(end, last_row + 1), _WINDOW_END, partial(self._shut, k if end <= last_row else None))

    def _shut(self, whole: int | None) -> None:
        self._measuring = self._in_window = False
        if self._teaching and self._has_lessons and whole is not None:
            self._teaching.see(0, self._findings.sight(whole))

    def _answer(self, k: int, traced: Traced, stage: int) -> None:
        # Such an onset was the gas sensors feeling a quick change of weather.
        if self._is_weather and not traced.outcome.known:
            self._measuring = False
            return
        self._sign(traced.outcome.known)
        outcome = self._completed(self._findings, k, traced.outcome, stage, 0, self._staleness.stale)
        self._run.answers.append(Traced(outcome, traced.features, traced.by_stage))
        self._teachable, self._measuring = outcome, False
        if self._glanced:
            assert outcome.best is not None
            self._teller.tell(outcome.best if outcome.known else UNKNOWN)
            if self._run.readings and self._findings.is_strange(k, stage):
                self._refusal.found_strange(outcome.best, self._run.readings[-1].excess)

    def _sign(self, known: bool) -> None:
        if self._teaching:
            self._staleness.answered(known)

    def _completed(
        self, findings: Findings, k: int, outcome: Outcome, stage: int, pace: int, stale: bool
    ) -> Outcome:
        """With the unit's counts and amounts. What is `stale` or vague promises nothing. `outcome` may be changed."""
        if stale:
            outcome.right, outcome.total, outcome.stale = 0, 0, True
        elif outcome.vague and self._teaching:
            outcome.right = outcome.total = 0
        else:
            outcome = teaching.as_counted(self._unit, outcome, forgets=self._teaching is not None)
        outcome.amounts = findings.amounts(k, outcome, stage, pace, self._unit)
        return outcome

    def _read(self, glanced: Glanced, row: int, k: int | None, fault: str | None) -> None:
        if k is None:
            fault, stale = glanced.faults.standing_at(row) or fault, self._staleness.stale
            self._run.readings.append(ReadingOutcome(row, fault=fault, alarm=self._alarm, stale=stale))
            return
        glances = glanced.glances
        self._is_weather = glances.weather_explains[k]
        # Gas that a unit measures from the training data's clean air may only be its own sensors' difference.
        stale = self._staleness.stale or bool(glances.unconfirmed[k] and glances.gas[k])
        excess, steady = int(glances.excess[k]), bool(glances.steady[k])
        # A model of continuous air sees one gas turn into another, and has no measure of what is steady.
        self._standing.read(bool(glances.gas[k] and glanced.window.steady_share), int(glances.pace[k]))
        verdict = self._verdict(glanced, k, row, stale)
        reading = self._presence.decide(row, verdict.outcome if verdict else None, excess)
        self._alarm = self._over_levels(reading, steady, stale) if self._levels else reading.alarm
        if stale or fault or self._levels:
            reading = replace(reading, fault=fault, alarm=self._alarm, stale=stale)
        self._run.readings.append(reading)
        told = self._teller.told
        is_news = self._teller.is_news(reading, self._presence.on, self._measuring)
        if verdict and is_news:
            self._teachable = replace(verdict.outcome, slow=True)
            self._run.answers.append(replace(verdict, outcome=self._teachable))
        if self._teaching:
            self._keep_reading(self._teaching, glanced, k, verdict, is_news, told)

    def _verdict(self, glanced: Glanced, k: int, row: int, stale: bool) -> Traced | None:
        """A name may stand, but no new one is given, where the level's shape cannot be relied on.

        That of a moving level depends on the sensors' speeds, and that of a faint or lasting one on the weather.
        """
        glances, findings, place = glanced.glances, glanced.findings, glanced.places[k]
        if place < 0:
            return None
        traced, _ = findings.name(place, row, self._unit)
        outcome = traced.outcome
        told = UNKNOWN if self._teller.told is None else self._teller.told
        excess, gas_excess = glances.excess[k], glanced.window.gate.gas_excess
        is_faint = excess < gas_excess
        is_weak_guess = glances.unconfirmed[k] and excess < _CLEAR_OF_A_GUESS * gas_excess
        is_new = (is_weak_guess or not glances.steady[k]) and outcome.best != self._teller.label
        if told != UNKNOWN and glanced.window.gated:
            is_new = is_new or (outcome.best != told and (is_faint or self._standing.keeps_name))
            if self._standing.keeps_name:
                outcome = replace(outcome, known=True)
        assert outcome.best is not None
        if self._teller.told != UNKNOWN:
            self._refusal.end()
        if is_new or self._refusal.bars(outcome.best, int(excess)):
            outcome = findings.heads.naming.refused(outcome)
        pace = self._standing.widened(int(glances.pace[k]), glances.weather_pace[k])
        return replace(traced, outcome=self._completed(findings, place, outcome, 0, pace, stale))

    def _over_levels(self, reading: ReadingOutcome, steady: bool, stale: bool) -> bool:
        assert self._levels is not None
        if self._presence.on:
            known = reading.label != UNKNOWN
            self._levels.read(known, reading.amounts, reading.excess, steady, stale)
        else:
            self._levels.clear()
        return self._levels.on

    def _keep_reading(
        self,
        kept: teaching.Teaching,
        glanced: Glanced,
        k: int,
        verdict: Traced | None,
        is_news: bool,
        told: int | None,
    ) -> None:
        sight = glanced.findings.sight(glanced.places[k]) if verdict else None
        if not glanced.window.gated:
            # With no onsets, a lesson is about the latest reading.
            assert verdict is not None and sight is not None
            self._teachable = verdict.outcome
            kept.see(0, sight)
            if next(self._signs) % _READINGS_A_SIGN == 0:
                self._sign(verdict.outcome.known)
            return
        if verdict and is_news:
            kept.begin(same_gas=told == UNKNOWN)
            # A name makes up for the `unknown` that a slow leak begins as, but not for an onset's.
            if told is None or self._began_slowly:
                self._sign(verdict.outcome.known)
            self._began_slowly = told is None
        kept.read(sight if self._presence.on else None, int(glanced.glances.excess[k]))

    def _teach(self, lesson: Lesson) -> None:
        answer, self._teachable = self._teachable, None
        self._run.taught.append(answer is not None)
        if answer is None:
            return
        teaching.count(self._unit, answer, lesson.label, forgets=self._teaching is not None)
        if self._teaching:
            again = any(each.label == lesson.label for each in self._unit.examples)
            self._teaching.learn(answer, lesson)
            self._staleness.taught(answer.known, again and answer.best != lesson.label)
            if self._glanced and self._teller.told is not None:
                self._teller.tell(lesson.label)
