"""The files that the cases name. Every version reads the same data, and its own models."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from benchmarks.host import cases
from benchmarks.host.versions import Version
from tests.support import shared


@dataclass(frozen=True)
class Inputs:
    """For `str.format_map`: a name gives a path in the folder of `version`. Recordings are simulated by `maker`."""

    version: Version
    maker: Version

    def __getitem__(self, name: str) -> str:
        path = self.version.folder / name
        if name.endswith("_model"):
            if not path.exists():
                self.version.enose(cases.training("", name.removesuffix("_model")).text.format_map(self))
            return name
        source = self._data(name)
        link = path.with_suffix(source.suffix)
        if not link.exists():
            link.symlink_to(source)
        return link.name

    def _data(self, name: str) -> Path:
        if name in cases.SHARED:
            return shared(cases.SHARED[name])
        if name == "one":
            return min(self._data("few").glob("*.csv"))
        folder = self.maker.folder / "data" / name
        if folder.exists():
            return folder
        if name.endswith("_dozen"):
            folder.mkdir(parents=True)
            for path in sorted(self._data(name.removesuffix("_dozen")).glob("*.csv"))[:12]:
                shutil.copy(path, folder)
        else:
            self.maker.enose(f"simulate -o data/{name} {cases.SIMULATED[name]}")
        return folder
