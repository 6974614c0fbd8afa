"""The options of every command that reads recordings or tables.

    @app.command("train")
    @reads_data
    def train(data: Data, reading: "ReadOptions") -> None: ...

`reads_data` puts the options in place of the parameter `reading`, and hands them over as one `ReadOptions`.
"""

import inspect
from pathlib import Path
from typing import Annotated, Any

import typer

from enose.base.errors import EnoseError
from enose.cli.groups import Command, with_options

Data = Annotated[list[Path], typer.Argument(metavar="DATA", help="Files or folders.", show_default=False)]


def _option(field: str, kind: Any, flag: str, metavar: str | None, text: str) -> inspect.Parameter:
    option = typer.Option(
        flag, metavar=metavar, help=text, rich_help_panel="Reading files", show_default=False
    )
    return inspect.Parameter(
        field,
        inspect.Parameter.KEYWORD_ONLY,
        default=False if kind is bool else None,
        annotation=Annotated[kind if kind is bool else kind | None, option],
    )


_OPTIONS = [
    _option("rate_hz", float, "--rate", "HZ", "Rate of files with no time column, and of a new model."),
    _option("channels", str, "--channels", "LIST", "The sensors, by name or column number: MQ2,MQ7 or 4-10."),
    _option(
        "columns", str, "--columns", "LIST", "A name for every column, in place of a header; - skips one."
    ),
    _option("group", str, "--group", "NAME", "What to validate by: a column, or file, folder or day."),
    _option("label_column", str, "--label-column", "NAME", "The column of labels, by name or number."),
    _option("label_pattern", str, "--label-pattern", "REGEX", "Its first group is a file name's label."),
    _option("manifest", Path, "--manifest", "CSV", "Rows of file,label, and perhaps ppm, group, onset_s."),
    _option("marker", str, "--marker", "TEXT", "Words of the line that marks each onset."),
    _option("max_gap_s", float, "--max-gap", "SECONDS", "Bridge gaps in time up to this long."),
    _option("time_column", str, "--time-column", "NAME", "The column of times, by name or number; or none."),
    _option("time_unit", str, "--time-unit", "UNIT", "Of the time column: s, ms, us, ns, min, h or days."),
    _option("step_column", str, "--step-column", "NAME", "The column of heater steps, or none."),
    _option("steady", str, "--steady", "LIST", "Sensors whose heaters do not follow the steps, or none."),
    _option("sensor_column", str, "--sensor-column", "NAME", "Says which copy of a sensor gave each row."),
    _option(
        "sensors", str, "--sensors", "LIST", "The copies to read, as that column or Bosch's kit has them."
    ),
    _option("heater_profile", str, "--heater-profile", "NAME", "Read only the sensors with this profile."),
    _option("decimal", str, "--decimal", "MARK", "The decimal mark, where 1,234 could be read two ways."),
    _option("separator", str, "--separator", "MARK", "Between readings: a comma, ; or |, tab or space."),
    _option("transpose", bool, "--transpose", None, "Each row is a sensor, and each column a sample."),
    _option("encoding", str, "--encoding", "NAME", "Of text that is not UTF-8, such as windows-1252 or gbk."),
    _option(
        "missing", str, "--missing", "LIST", "Codes for no reading, such as -200, to leave out; or none."
    ),
    _option("skip_bad_rows", bool, "--skip-bad-rows", None, "Leave out damaged rows; each leaves a gap."),
]


def _read_options(**given: Any) -> object:
    from enose.recordings import ReadOptions

    for name in ("channels", "columns", "steady", "sensors"):
        if given[name] is not None:
            given[name] = tuple(part.strip() for part in given[name].split(","))
    if given["steady"] == ("none",):
        given["steady"] = ()
    given["separator"] = {"tab": "\t", "space": " "}.get(given["separator"], given["separator"])
    if given["missing"] is not None:
        given["missing"] = _codes(given["missing"])
    return ReadOptions(**given)


def _codes(text: str) -> tuple[float, ...]:
    try:
        return () if text.lower() == "none" else tuple(map(float, text.split(",")))
    except ValueError:
        raise EnoseError(f"--missing {text}: give numbers, such as -200 or -1,9999; or none.") from None


def reads_data(command: Command) -> Command:
    """Give `command` the reading options; it receives them as `reading`."""
    return with_options(command, "reading", _OPTIONS, _read_options)
