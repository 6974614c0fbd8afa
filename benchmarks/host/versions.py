"""Run and time a version of enose: this checkout, or the release beside it."""

import compileall
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tests.support import ROOT

RELEASE = "40ddc7fb601549dd714c10248b3493978393af65"


class Cost(NamedTuple):
    """CPU time is user and system, children included. The memory is the peak of the largest process."""

    cpu_s: float
    elapsed_s: float
    megabytes: float
    output: str


@dataclass(frozen=True)
class Version:
    """Its commands run in `folder`, and find enose in `package` before the environment's own."""

    name: str
    folder: Path
    package: Path | None = None

    def python(self, *arguments: str) -> Cost:
        started_s = time.perf_counter()
        with self._started(arguments) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"In {self.name}, `python {shlex.join(arguments)}` failed:\n{output}")
        elapsed_s = time.perf_counter() - started_s
        return Cost(usage.ru_utime + usage.ru_stime, elapsed_s, usage.ru_maxrss / 1024, output)

    def enose(self, command: str) -> Cost:
        return self.python("-m", "enose", *shlex.split(command))

    @contextmanager
    def virtual_board(self, options: str) -> Iterator[None]:
        """Its port is `port` in the folder."""
        port = self.folder / "port"
        with self._started(("-m", "enose", "emulate", *shlex.split(options))) as process:
            try:
                first_line = process.stdout.readline().strip()
                if not first_line.startswith("/dev/"):
                    sys.exit(f"In {self.name}, `enose emulate {options}` gave no port: {first_line}")
                port.symlink_to(first_line)
                yield
            finally:
                process.terminate()
                port.unlink(missing_ok=True)

    def _started(self, arguments: tuple[str, ...]) -> subprocess.Popen:
        return subprocess.Popen(
            [sys.executable, *arguments],
            cwd=self.folder,
            env=os.environ | ({"PYTHONPATH": str(self.package)} if self.package else {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )


def checkout(work: Path) -> Version:
    # pip compiles what it installs, but an editable install is left to do that at each start if it may not write.
    for sources in ("host", "codegen"):
        compileall.compile_dir(ROOT / sources, quiet=1)
    (work / "checkout").mkdir()
    return Version("this checkout", work / "checkout")


def release(work: Path) -> Version:
    """From this repository's history, on the same libraries as the checkout."""
    package, source = work / "release-package", f"git+{ROOT.as_uri()}@{RELEASE}"
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", package, source]
    subprocess.run(install, check=True)
    (work / "release").mkdir()
    return Version("release 0.1", work / "release", package)
