"""The packed image, its declaration, and the runtimes' refusals."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace as Values

import pytest

from enose.base.errors import EnoseError
from enose.model import load_model
from enose.model.c_sources import c_sources
from enose.model.image import layout
from enose.model.image.declaration import Part, Run
from enose.model.image.narrowing import narrow
from enose.model.image.packing import pack_opening
from enose.prediction import verify
from enose.training import TrainOptions, fit_recordings
from tests.firmware.c.rig import changed
from tests.host.made_up import PATTERNS, odours, pulses
from tests.host.model.images import with_image, with_last_byte_damaged
from tests.released.format_1 import FORMAT_1
from tests.support import ROOT, STRICT_C, tool

MQ7_CYCLE = [{"volts": 5.0, "seconds": 60.0}, {"volts": 1.4, "seconds": 90.0}]


@pytest.fixture(params=["mean", "summary", "table", "two classes, three channels", "no onsets", "amounts"])
def model(request, trained, model_for):
    if request.param == "amounts":
        return model_for("uno-mq6")[0]
    if request.param == "no onsets":
        return trained("odours", lambda: fit_recordings(odours()))
    if request.param.startswith("two"):
        recordings = [
            replace(r, values=r.values[:, :3], channels=r.channels[:3]) for r in pulses(PATTERNS, "ab")
        ]
        return trained("image-two", lambda: fit_recordings(recordings, TrainOptions(early=False)))
    return load_model(FORMAT_1 / "models" / {"mean": "counts", "summary": "ohms"}.get(request.param, "table"))


def test_working_memory_is_the_size_of_the_struct_on_a_32_bit_chip(model, tmp_path):
    for name, text in c_sources(model).items():
        (tmp_path / name).write_text(text)
    (tmp_path / "size.c").write_text('#include "enose_pipeline.h"\nenose_pipeline_t pipeline;\n')
    compiler = [tool("arm-none-eabi-gcc"), "-mcpu=cortex-m0plus", *STRICT_C]
    subprocess.run([*compiler, "-c", "size.c"], cwd=tmp_path, check=True)
    symbol = subprocess.check_output([tool("arm-none-eabi-nm"), "-S", "size.o"], cwd=tmp_path)
    assert int(symbol.split()[1], 16) == model.image.ram_bytes


def test_the_core_is_whole_but_for_the_models_own_two_files(model):
    core = {path.name for path in (ROOT / "firmware/c/core").iterdir()}
    assert set(c_sources(model)) - core == {"enose_model.c", "enose_model.h"}


def test_c_refuses_bytes_other_than_those_it_was_compiled_for():
    model = load_model(FORMAT_1 / "models/ohms")
    with pytest.raises(EnoseError, match="error -1"):
        verify(with_last_byte_damaged(model), on=["c"])


def test_c_gets_only_the_fields_that_differ_in_as_few_bytes_as_hold_them():
    def wires(*gains):
        rows = [
            Values(gains=gain, tops=1023, open_codes=-1, short_codes=-gain % 99, inputs=0) for gain in gains
        ]
        return narrow([Part(layout.BINDING, 0, [Run(layout.WIRE, layout.WIRE.pack_each(rows))])])

    assert wires(99, 198).data == bytes([99, 198])
    assert wires(99, 297).data == bytes([99, 0, 41, 1])
    assert wires(99, -99).data == bytes([99, 157])
    assert len(wires(99, 99 * 662).data) == len(wires(-99, 99 * 331).data) == 8
    assert wires(99, 198).defines["ENOSE_EVERY_WIRE_OPEN_CODE"] == -1


def test_micropython_refuses_a_section_from_a_later_release():
    tool("micropython")
    model = load_model(FORMAT_1 / "models/counts")
    *parts, last = model.image.parts
    parts.append(last._replace(section=replace(last.section, tag=200)))
    later = with_image(model, parts=tuple(parts), opening=pack_opening(parts, int(model.hash, 16)))
    with pytest.raises(EnoseError, match="a part that this runtime lacks"):
        verify(later, on=["micropython"])


def test_a_model_has_only_the_sections_that_it_needs():
    def sections(name):
        return {part.section for part in load_model(FORMAT_1 / "models" / name).image.parts}

    later = {section for section in layout.SECTIONS if section.tag >= layout.SLIDING.tag}
    everything = set(layout.SECTIONS) - later
    assert not any(later & sections(name) for name in ("counts", "ohms", "table"))
    assert everything - sections("counts") == {layout.ROW, layout.SUMMARY}
    assert everything - sections("ohms") == {layout.ROW, layout.PROJECTIONS}
    assert everything - sections("table") == {layout.BINDING, layout.EXPOSURE, layout.SUMMARY}


@pytest.mark.slow
def test_a_new_field_is_one_edit_and_lint_notices_what_is_stale(tmp_path):
    tool("micropython")
    for folder in ("host", "firmware", "tools", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "host/enose/firmware").symlink_to(tmp_path / "firmware")
    declaration = tmp_path / "host/enose/model/image/layout.py"
    first = '    Field("floor", I32,'
    added = '    Field("extra", I16, "a new field", "features.gains"),\n'
    declaration.write_text(declaration.read_text().replace(first, added + first))

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "host")}
        return subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env=environment, capture_output=True
        )

    assert (
        "tools/generate.py --check"
        in (ROOT / "Makefile").read_text().partition("\nlint:")[2].partition("\n\n")[0]
    )
    assert b"is stale" in python("tools/generate.py", "--check").stderr
    assert python("tools/generate.py").returncode == python("tools/generate.py", "--check").returncode == 0
    for path in ("firmware/c/core/enose_fields.h", "firmware/micropython/enose/layout.py", "docs/image.md"):
        assert "extra" in (tmp_path / path).read_text()
    model = FORMAT_1 / "models/counts"
    assert python("-m", "enose", "verify", model, "--on", "c,micropython").returncode == 0
    grown = python("-c", f"import enose; print(len(enose.load_model({str(model)!r}).image.data))").stdout
    before = load_model(model)
    assert int(grown) == len(before.image.data) + 2 * len(before.inputs.used)


def test_the_hash_names_the_model_and_the_signature_its_board():
    model = load_model(FORMAT_1 / "models/ohms")
    moved = model.on_board(FORMAT_1 / "boards/stm32f4-tgs8.toml")
    assert moved.hash == model.hash
    assert moved.binding.signature != model.binding.signature


@pytest.mark.parametrize("name", ["counts", "ohms"])
@pytest.mark.parametrize("heater", [{"phases": MQ7_CYCLE}, {"volts": 4.5}])
def test_a_model_is_not_bound_to_other_heating(name, heater):
    model = load_model(FORMAT_1 / "models" / name)
    first, *others = model.board.model_dump(mode="json")["heaters"]
    board = changed(model.board, heaters=[first | heater, *others])
    assert replace(model, board=board).binding.signature != model.binding.signature
    with pytest.raises(EnoseError, match=r"heats \S+ at .* V.*, but the model was trained at a steady 5 V"):
        model.on_board(board)


def test_the_same_heat_from_another_supply_is_the_same_binding():
    model = load_model(FORMAT_1 / "models/counts")
    first, *others = model.board.model_dump(mode="json")["heaters"]
    board = changed(model.board, heaters=[first | {"supply_volts": 12.0, "volts": 5.0}, *others])
    assert model.on_board(board).image.data == model.image.data
