import dataclasses
import json
import subprocess

import pytest

from enose.base.errors import EnoseError
from enose.board import load_board
from enose.board.chips import CHIPS
from enose.build import build
from enose.build.notes import firmware_notes
from tests.support import enose, tool


@pytest.fixture
def model(model_for):
    return model_for("pico-ads1115")[0]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "architecture"),
    [("pico-ads1115", "armv6m"), ("pico-mcp3208", "armv6m"), ("esp32-mux", "xtensawin")],
)
def test_each_micropython_project_compiles_with_mpy_cross(tmp_path, name, architecture):
    build(None, tmp_path / "project", name)
    sources = list((tmp_path / "project").rglob("*.py"))
    assert len(sources) > 20
    for source in sources:
        if name == "pico-ads1115" or source.stem in ("board", "loops_viper"):
            command = [tool("mpy-cross"), f"-march={architecture}", "-o", tmp_path / "out.mpy", source]
            subprocess.run(command, check=True)


def test_the_command_reports_sizes_and_writes_the_same_bytes_each_time(tmp_path, model):
    model.save(tmp_path / "model")
    report = json.loads(enose("build", tmp_path / "model", "-o", tmp_path / "a", "--json").stdout)
    assert report["model_bytes"] == (tmp_path / "a/enose/model.bin").stat().st_size
    assert (report["ram_bytes"], report["board"]) == (model.image.ram_bytes, "pico-ads1115")
    build(None, tmp_path / "b", "esp32-mux")
    build(model, tmp_path / "b")
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert "| TGS821 | TGS821 | ADS1115 0x48 A0 |" in (tmp_path / "a/README.md").read_text()


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("model_flash_bytes", "has room for .* --flash"),
        ("model_ram_bytes", "of RAM"),
        ("storage_bytes", "to store"),
    ],
)
def test_a_model_that_will_not_fit_is_refused(tmp_path, model, monkeypatch, limit, cause):
    monkeypatch.setitem(CHIPS, "rp2040", dataclasses.replace(CHIPS["rp2040"], **{limit: 9}))
    with pytest.raises(EnoseError, match=cause):
        build(model, tmp_path / "project")
    assert not list(tmp_path.iterdir())


def test_a_wrong_board_no_board_and_a_folder_in_use_are_refused(tmp_path, model):
    (tmp_path / "mine.txt").write_text("kept")
    with pytest.raises(EnoseError, match="holds other files"):
        build(model, tmp_path)
    with pytest.raises(EnoseError, match="mega-mq8"):
        build(model, tmp_path / "project", load_board("mega-mq8"))
    with pytest.raises(EnoseError, match="--board"):
        build(None, tmp_path / "project")
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


def test_a_port_too_slow_for_readings_beside_samples_is_pointed_out(model_for):
    model = model_for("mega-mq8")[0]
    slow, enough = (model.board.model_copy(update={"baud": baud}) for baud in (19200, 38400))
    assert "while samples stream" in firmware_notes(model, slow)[0]
    assert firmware_notes(None, slow) == firmware_notes(model, enough) == ()
