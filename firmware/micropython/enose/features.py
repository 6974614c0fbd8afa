"""An exposure's columns, computed as rows arrive and handed straight to the heads."""

from array import array
from struct import unpack_from

from enose import layout
from enose.baseline import Baselines
from enose.heads import Heads
from enose.image import Image
from enose.integer import clear, zeros
from enose.native import loops

_TAUS = 3
_SUMMARY_COLUMNS, _MEAN = 2 + 2 * _TAUS, 1


class Features:
    def __init__(
        self, image: Image, settings: layout.ExposureSettings, baselines: Baselines, heads: Heads
    ) -> None:
        self._settings, self._baselines, self._heads = settings, baselines, heads
        count = len(baselines.channels)
        self._gains = array("i", [channel.gain for channel in baselines.channels])
        self._responses, self._sums, self._tau_rows = zeros(count), zeros(count), None
        summary = image.find(layout.EXPOSURE, layout.SUMMARY)
        if summary:
            tau_rows_at = summary + layout.summary_tau_rows_at()
            self._tau_rows = array("i", unpack_from("<%dH" % _TAUS, image.data, tau_rows_at))
            self._summaries, self._columns = zeros(count * _SUMMARY_COLUMNS), zeros(count * _SUMMARY_COLUMNS)
            self._lagged = zeros(count * _TAUS)

    def start(self) -> None:
        clear(self._sums)
        if self._tau_rows:
            clear(self._summaries)
            clear(self._lagged)
        if self._settings.leftover:
            self._respond(self._baselines.air, self._baselines.level)
            self._heads.take(self._responses)

    def add(self, frame: array, since: int) -> None:
        step_rows, count = self._settings.step_rows, len(frame)
        self._respond(self._baselines.level, frame)
        loops.add(self._sums, count, self._responses)
        if self._tau_rows:
            loops.summarise(self._summaries, count, self._lagged, self._responses, self._tau_rows)
        if since % step_rows and since != self._settings.rows:
            return
        if self._tau_rows:
            self._give_summaries(since)
        else:
            self._give_means((since - 1) % step_rows + 1)

    def _respond(self, baselines: array, frame: array) -> None:
        loops.respond(self._responses, len(frame), baselines, frame, self._gains, self._settings.divisor)

    def _give_means(self, rows: int) -> None:
        sums = self._sums
        for c in range(len(sums)):
            sums[c] //= rows
        self._heads.take(sums)
        clear(sums)

    def _give_summaries(self, rows: int) -> None:
        columns = self._columns
        loops.copy(columns, len(columns), self._summaries)
        for c in range(len(self._sums)):
            columns[c * _SUMMARY_COLUMNS + _MEAN] = self._sums[c] // rows
        self._heads.take(columns)
