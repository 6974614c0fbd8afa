"""Feeds through a whole pipeline, each from power-on. The arithmetic is done for all at once, then told in order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from enose.pipeline.binding import Binding
from enose.pipeline.heads import Findings, Heads
from enose.pipeline.outcome import Feed, Traced
from enose.pipeline.readings import Watch
from enose.pipeline.timeline import Glanced, Run, Timeline
from enose.pipeline.unit import Unit
from enose.pipeline.window import Cut, Opening, Window


@dataclass(frozen=True, eq=False)
class Pipeline:
    """With no onsets, `window` and `heads` are the watch's."""

    window: Window
    heads: Heads
    watch: Watch | None
    binding: Binding
    classes: int

    def run(self, feeds: Sequence[Feed], unit: Unit) -> list[Run]:
        """Each feed starts with a new unit's clean air and no doubt. What `unit` is taught carries on to the next."""
        cut = self.window.cut(feeds, self.binding, self.heads.first_stage_rows)
        findings = Findings(self.heads, cut.columns)
        openings: list[list[tuple[int, Opening]]] = [[] for _ in feeds]
        for k, opening in enumerate(cut.openings):
            openings[opening.feed].append((k, opening))
        named_rows = (findings.recognised_rows(own) for own in openings)
        runs, every = [], self._glanced(feeds, cut, named_rows)
        for feed, own, glanced, faults in zip(feeds, openings, every, cut.faults, strict=True):
            run = Timeline(unit, findings, glanced, self.binding.levels, self.classes).play(feed, own)
            run.answers += map(Traced, faults.reports() if faults else [])
            run.answers.sort(key=lambda traced: traced.outcome.at)
            runs.append(run)
        return runs

    def _glanced(
        self, feeds: Sequence[Feed], cut: Cut, named_rows: Iterable[Sequence[int]]
    ) -> Sequence[Glanced | None]:
        if self.watch is None or not feeds:
            return [None] * len(feeds)
        window, every = self.watch.window, [faults for faults in cut.faults if faults]
        glances = [
            window.glance(feed, self.binding, faults, rows)
            for feed, faults, rows in zip(feeds, every, named_rows, strict=True)
        ]
        asked = np.concatenate([each.gas for each in glances]) | (not window.gated)
        columns = np.concatenate([each.columns for each in glances])[asked]
        unconfirmed = np.concatenate([each.unconfirmed for each in glances])[asked]
        findings = Findings(self.watch.heads, columns, unconfirmed)
        ends = np.cumsum([len(each.taken) for each in glances])
        places = np.split(np.where(asked, asked.cumsum() - 1, -1), ends[:-1])
        return [
            Glanced(window, own, faults, findings, found.tolist())
            for own, faults, found in zip(glances, every, places, strict=True)
        ]
