"""`enose replay`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from enose.cli.bench.options import BAUD, TIMEOUT_S, Baud, Port, Timeout
from enose.cli.console import err, out, progress
from enose.cli.predict import ModelFolder, Trigger, Zero
from enose.cli.reading import Data, reads_data
from enose.cli.train import Units

if TYPE_CHECKING:
    from enose.bench.replay import Case, Replay
    from enose.recordings import ReadOptions
from enose.cli.startup import import_xgboost_alone

app = typer.Typer()


@app.command("replay")
@reads_data
def replay_command(
    model_folder: ModelFolder,
    data: Data,
    reading: "ReadOptions",
    port: Port = None,
    junit: Annotated[Path | None, typer.Option(help="Write JUnit XML, a test case a recording.")] = None,
    board: Annotated[str | None, typer.Option(help="As given to `flash`, if not the model's own.")] = None,
    units: Units = None,
    trigger: Trigger = None,
    zero: Zero = False,
    baud: Baud = BAUD,
    timeout_s: Timeout = TIMEOUT_S,
) -> None:
    """Feed recordings to a board in place of its ADC; exit 1 unless its answers and readings are the host's."""
    import_xgboost_alone()
    from enose.bench.junit import write_junit
    from enose.bench.replay import replay
    from enose.model import load_model
    from enose.prediction import read_feeds
    from enose_codegen.folder import check_file

    if junit is not None:
        check_file(junit)
    model = load_model(model_folder).on_board(board)
    feeds = read_feeds(model, data, reading, progress, units=units, onset_s=trigger, zero=zero)
    result = replay(model, feeds, port, timeout_s=timeout_s, baud=baud, progress=progress)
    if any(case.error is None for case in result.cases):
        for case in result.cases:
            _print_case(case)
    for error in dict.fromkeys(case.error for case in result.cases if case.error):
        err.print(f"error: {error}")
    _print_summary(result)
    if junit is not None:
        write_junit(result, junit)
    if not result.passed:
        raise typer.Exit(1)


def _print_case(case: "Case") -> None:
    said = [
        message.label if message.type == "answer" else f"fault {message.fault}" for message in case.messages
    ]
    verdict = "ok" if case.passed else "ERROR" if case.error else "FAILED"
    out.print(f"{verdict:6} {case.name}: {case.error or ', '.join(said) or 'no answer'}")
    for difference in case.differences:
        out.print(f"         {difference}")


def _print_summary(result: "Replay") -> None:
    passed = sum(case.passed for case in result.cases)
    out.print(
        f"{passed} of {len(result.cases)} recordings match the host bit for bit "
        f"(model {result.model_hash}, {len(result.answers)} answers)."
    )
    ran = [case for case in result.cases if case.error is None]
    if result.hello is None or not ran:
        return
    if result.readings:
        out.print(f"Their {len(result.readings)} readings were compared too.")
    rows, seconds = sum(case.rows for case in ran), sum(case.seconds for case in ran)
    out.print(f"Fed {rows} rows in {seconds:.1f} s, {rows / result.hello.rate_hz / seconds:.1f}x real time.")
    if result.answers:
        out.print(
            f"On the device: an answer took at most {max(answer.us for answer in result.answers)} us, "
            f"any step {max(answer.max_us for answer in result.answers)} us, "
            f"of a {1e6 / result.hello.rate_hz:.0f} us period."
        )
