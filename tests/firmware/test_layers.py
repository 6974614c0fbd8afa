"""The firmware's modules depend one way only, as import-linter holds the host's."""

import re
from collections import Counter
from graphlib import TopologicalSorter

from tests.support import ROOT


def graph(paths, pattern):
    uses = {}
    for path in paths:
        names = ",".join(re.findall(pattern, path.read_text(), re.MULTILINE))
        uses.setdefault(path.stem, set()).update(set(re.findall(r"\w+", names)) - {path.stem})
    return uses


def test_c_has_no_cycle_and_the_core_knows_no_device():
    include = r'^#include "(\w+)\.h"'
    core, device = (graph((ROOT / "firmware/c" / part).iterdir(), include) for part in ("core", "device"))
    assert list(TopologicalSorter(core | device).static_order())[-1] in ("enose_device", "enose_recorder")
    assert set().union(*core.values()) - set(core) == {"enose_model"}


def test_no_two_files_of_a_library_have_a_private_name_in_common():
    """They are compiled as one, and no model of the suite has every part."""
    private = r"^static [^(=]*?(\w+)\([^;{]*\)\n\{|^#define (\w+)"
    paths = [*(ROOT / "firmware/c/core").glob("*.c"), *(ROOT / "firmware/c/library").glob("nose*.c")]
    names = [
        {"".join(found) for found in re.findall(private, path.read_text(), re.MULTILINE)} for path in paths
    ]
    counts = Counter(name for own in names for name in own)
    assert counts and [name for name, files in counts.items() if files > 1] == []


def test_micropython_has_no_cycle():
    imports = r"(?<=from enose\.)\w+|(?<=from enose import ).+"
    uses = graph(
        (ROOT / "firmware/micropython/enose").glob("*.py"),
        imports,
    )
    order = list(TopologicalSorter(uses).static_order())
    assert order.index("layout") < order.index("pipeline") < order.index("device") < order.index("startup")
