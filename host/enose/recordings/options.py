"""What a user can say about files that do not speak for themselves."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from enose.base.errors import EnoseError

SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60.0, "h": 3600.0, "days": 86400.0}
SEPARATORS = "\t;,| "


@dataclass(frozen=True)
class ReadOptions:
    """Each field is the command-line option of the same name. A column is a name, or a number from 1."""

    rate_hz: float | None = None
    channels: tuple[str, ...] | None = None
    columns: tuple[str, ...] | None = None
    group: str | None = None
    label_column: str | None = None
    label_pattern: str | None = None
    manifest: Path | None = None
    marker: str | None = None
    max_gap_s: float | None = None
    time_unit: str | None = None
    decimal: str | None = None
    skip_bad_rows: bool = False
    time_column: str | None = None
    missing: tuple[float, ...] | None = None
    separator: str | None = None
    transpose: bool = False
    encoding: str | None = None
    step_column: str | None = None
    steady: tuple[str, ...] | None = None
    sensor_column: str | None = None
    sensors: tuple[str, ...] | None = None
    heater_profile: str | None = None

    def __post_init__(self) -> None:
        for option, value in (("--rate", self.rate_hz), ("--max-gap", self.max_gap_s)):
            if value is not None and not 0 < value < math.inf:
                raise EnoseError(f"{option} {value:g}: give a number above 0.")
        if self.time_unit not in (None, *SECONDS):
            raise EnoseError(f"--time-unit {self.time_unit}: choose from {', '.join(SECONDS)}.")
        if self.decimal not in (None, ".", ","):
            raise EnoseError(f"--decimal {self.decimal}: give '.' or ','.")
        if self.separator not in (None, *SEPARATORS):
            raise EnoseError(f"--separator {self.separator}: give ',', ';', '|', tab or space.")
        if self.marker is not None and not self.marker.strip():
            raise EnoseError("--marker is empty: give some of the text of the line that marks an onset.")
        try:
            re.compile(self.label_pattern or "")
        except re.error as error:
            raise EnoseError(
                f"--label-pattern {self.label_pattern}: not a regular expression ({error}). "
                "For Fenol1.csv it could be '([A-Za-z]+)'."
            ) from None


DEFAULTS = ReadOptions()
