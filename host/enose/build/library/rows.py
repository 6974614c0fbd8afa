"""What a library's caller has to give it."""

import zlib
from dataclasses import dataclass

from enose.model import Model


@dataclass(frozen=True)
class Rows:
    model: Model

    @property
    def period_s(self) -> float | None:
        """None for a table."""
        return self.model.seconds(1)

    @property
    def scalings(self) -> list[tuple[float, float]]:
        """Each input's offset and scale. A board's codes need none."""
        inputs = self.model.inputs
        return [] if self.model.board else list(zip(inputs.offsets, inputs.scales, strict=True))

    @property
    def onsets_are_given(self) -> bool:
        return self.model.window.reads == "recordings" and self.model.trigger == "given"

    @property
    def trained_onset_row(self) -> int | None:
        """The onset of a recording that does not say its own."""
        onset_s = self.model.inputs.onset_s
        return round(onset_s * self.model.rate_hz) if self.onsets_are_given and onset_s is not None else None

    @property
    def in_words(self) -> str:
        inputs = self.model.inputs
        what = (
            "ADC codes"
            if self.model.board
            else f"values in {inputs.signal or 'the units of the training data'}"
        )
        when = f", every {self.period_s:g} s" if self.period_s else ""
        return f"{len(inputs.names)} {what}{when}"

    @property
    def key(self) -> int:
        """Equal for models that the same firmware can feed."""
        model, inputs = self.model, self.model.inputs
        values = model.binding.signature if model.board else (inputs.names, inputs.signal)
        period_us = self.period_s and round(self.period_s * 1e6)
        return zlib.crc32(ascii((values, period_us, self.onsets_are_given)).encode())
