"""The `enose` command. Each module imports the library inside its commands, so `--help` answers at once."""

import errno
import io
import sys
import tempfile

import typer

from enose.base.errors import EnoseError
from enose.base.forks import allow_forks
from enose.base.programs import for_this_system
from enose.cli import adapt, bench, demo, evaluate, export, firmware, inspect, predict, train
from enose.cli.console import err
from enose.cli.startup import collect_garbage_seldom

app = typer.Typer(
    help="From gas sensor recordings to firmware that answers exactly as Python does.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for _module in (demo, inspect, train, adapt, predict, evaluate, export, firmware, bench):
    app.add_typer(_module.app)


def main() -> None:
    """Run the command line; bad input ends with one message and exit status 2."""
    collect_garbage_seldom()
    allow_forks()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a label may not fit the terminal's encoding
    try:
        app(prog_name="enose")
    except Exception as error:
        if (message := _explain(error)) is None:
            raise
        err.print(f"error: {message}")
        sys.exit(2)


def _explain(error: Exception) -> str | None:
    """What to tell the user, or None if the error is a bug in enose."""
    if isinstance(error, OSError) and error.errno == errno.ENOSPC and error.filename is None:
        # Whatever writes an output names its own path.
        return f"No space is left in {tempfile.gettempdir()}, or where standard output goes. Make room."
    if isinstance(error, EnoseError | OSError):
        return str(error)
    # The class cannot be imported: it is the import of XGBoost that raises this.
    if type(error).__name__ == "XGBoostError" and "could not be loaded" in str(error):
        way_out = for_this_system(
            linux="Install OpenMP's runtime (libgomp), and use a 64-bit Python.",
            macos="Run `brew install libomp`.",
            windows="Install Microsoft's Visual C++ Redistributable, and use a 64-bit Python.",
        )
        return f"XGBoost's library could not be loaded. {way_out}"
    return None
