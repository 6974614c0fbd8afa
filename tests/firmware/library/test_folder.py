"""The folder as a user meets it: through CMake, from C and C++, beside another, and from the command line."""

import json
import os
import re
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from enose.base.errors import EnoseError
from enose.base.programs import run_program
from enose.build.library import build_library
from enose.model import load_model
from enose.recordings import read_recordings
from enose.training import TrainOptions, fit_recordings
from tests.host.made_up import odours, power_laws, pulses
from tests.support import ROOT, STRICT_C, enose, tool

RELEASED = ROOT / "tests/released/format-1"
WARNINGS = " ".join(STRICT_C[1:])
AWKWARD = ('*/ #error "x" \\', "enose_a nose.h ??/", "Äthanol %s\n")


def cmake(source, *options, target="all"):
    """Any warning fails it, CMake's own included."""
    configure = [tool("cmake"), "-Werror=dev", "-S", source, "-B", source / "build", *options]
    for command in (configure, [tool("cmake"), "--build", source / "build", "--target", target]):
        done = subprocess.run(command, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return source / "build"


def csv(values):
    return "".join(",".join(map(repr, row)) + "\n" for row in np.asarray(values).tolist()).encode()


def said(model, recordings):
    """For each recording, what the example is given and the labels that the host answers."""
    for each in recordings:
        values = model.feed(each).codes if model.board else each.values
        yield csv(values), [answer.label for answer in model.answers(each) if answer.label]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["board", "no board", "table", "no onsets", "release 0.1"])
def test_the_example_equals_the_host(kind, model_for, table_model, trained, tmp_path):
    if kind == "table":
        model, values = table_model, power_laws(1).values
        cases = [(csv(values), [each.label for each in model.answer_rows(values)])]
    elif kind == "board":
        model, recordings = model_for("uno-mq6")
        cases = said(model, recordings[::7])
    elif kind == "no board":  # its onsets are given too, at the time that it was trained with
        model = fit_recordings(pulses(labels=AWKWARD), TrainOptions(trigger=4.0))
        cases = said(model, pulses(repeats=1, seed=1))
    elif kind == "no onsets":
        model = trained("odours", lambda: fit_recordings(odours()))
        cases = said(model, odours(repeats=1, seed=1))
    else:
        model = load_model(RELEASED / "models/counts")
        cases = said(model, read_recordings(RELEASED / "data/counts"))
    library = build_library(model, tmp_path / "gas", "gas")
    example = cmake(library.folder, f"-DCMAKE_C_FLAGS={' '.join(STRICT_C)}", target="example") / "example"
    twin = [tool("micropython"), library.folder / "micropython/example.py", library.model_file]
    labels = set()
    for rows, expected in cases:
        assert run_program([example], stdin=rows) == "".join(f"{label}\n" for label in expected)
        if model.trigger == "given" and kind != "table":
            lines = rows.splitlines(keepends=True)
            rows = b"".join([*lines[:40], b"trigger\n", *lines[40:]])
        assert run_program(twin, stdin=rows) == run_program([example], stdin=rows)
        labels.update(expected)
    assert len(labels) >= 3
    for bad in ("1,2", "time,a", "1," * len(model.inputs.names), "1," * len(model.inputs.names) + "1"):
        done = subprocess.run([example], input=f"\n{bad}\n", capture_output=True, text=True)
        assert (done.returncode, done.stdout) == (2, "") and done.stderr.startswith("line 2: a row is")
    build_library(model, library.folder, "gas")  # CMake's folder does not stand in the way


ROW = power_laws(0).values[1:2]
BOTH = """
#include "kitchen.h"
#include "lab.h"

static kitchen_t kitchen;
static lab_t lab;

int main(void)
{
    static const lab_value_t row[LAB_INPUTS] = {%s};
    lab_result_t answer;

    if (kitchen_init(&kitchen) || lab_init(&lab) || lab_step(&lab, row) != LAB_ANSWER) {
        return 100;
    }
    lab_answer(&lab, &answer);
    return 10 * kitchen_find(&kitchen, "methane") + answer.label;
}
"""
PROJECT = """
cmake_minimum_required(VERSION 3.13)
project(both C CXX)
add_subdirectory(kitchen)
add_subdirectory(lab)
foreach(language c cpp)
    add_executable(${language} main.${language})
    target_link_libraries(${language} PRIVATE kitchen lab)
endforeach()
if(NOT CMAKE_CROSSCOMPILING)
    add_executable(example lab/example/example.c)
    target_link_libraries(example PRIVATE lab)
endif()
"""


def build_both(folder, board_model, table_model, flags, *options):
    build_library(board_model, folder / "kitchen", "kitchen")
    build_library(table_model, folder / "lab", "lab", updatable=True)
    (folder / "CMakeLists.txt").write_text(PROJECT)
    for language in ("c", "cpp"):
        (folder / f"main.{language}").write_text(BOTH % csv(ROW).decode())
    return cmake(folder, f"-DCMAKE_C_FLAGS={flags}", f"-DCMAKE_CXX_FLAGS={flags}", *options)


@pytest.fixture(scope="module")
def both(tmp_path_factory, board_model, table_model):
    return build_both(tmp_path_factory.mktemp("both"), board_model, table_model, WARNINGS)


@pytest.mark.slow
def test_two_libraries_link_into_one_program_from_c_and_cpp(both, board_model, table_model):
    label = table_model.classes.index(table_model.answer_rows(ROW)[0].label)
    for language in ("c", "cpp"):
        assert (
            subprocess.run([both / language]).returncode == 10 * board_model.classes.index("methane") + label
        )
    for name in ("kitchen", "lab"):
        listed = run_program([tool("nm"), "--defined-only", "--extern-only", both / name / f"lib{name}.a"])
        assert set(re.findall(r" [A-Z] ([a-z]+)", listed)) == {name}


@pytest.mark.slow
def test_they_build_for_a_cortex_m0plus_with_no_warning(board_model, table_model, tmp_path):
    options = [
        "-DCMAKE_SYSTEM_NAME=Generic",
        f"-DCMAKE_C_COMPILER={tool('arm-none-eabi-gcc')}",
        f"-DCMAKE_CXX_COMPILER={tool('arm-none-eabi-g++')}",
        "-DCMAKE_EXE_LINKER_FLAGS=-nostartfiles --specs=nano.specs -Wl,--entry=main,--gc-sections",
    ]
    build_both(tmp_path, board_model, table_model, f"{WARNINGS} -Os -mthumb -mcpu=cortex-m0plus", *options)


@pytest.mark.slow
def test_the_example_takes_an_update_and_a_lesson_and_says_what_it_refuses(both, table_model, tmp_path):
    def run(script, *update):
        return subprocess.run([both / "example", *update], input=script, capture_output=True, text=True)

    row, first = csv(ROW).decode(), table_model.answer_rows(ROW)[0].label
    renamed = replace(table_model, classes=tuple(name.upper() for name in table_model.classes))
    assert run(row, build_library(renamed, tmp_path / "new").model_file).stdout == f"{first.upper()}\n"
    assert run(f"{row}teach {first}\r\n").returncode == 0
    for words, refused in {
        "no answer to teach": run(f"{row}teach a\nteach a\n"),
        "no class": run(f"{row}teach z\n"),
        "no clean air": run("zero\n"),
        "not finite": run("nan," + row.partition(",")[2]),
        "too long": run(" " * 2000 + row),
        "another board": run(row, both.parent / "kitchen/kitchen.bin"),
        "damaged": run(row, both.parent / "lab/README.md"),
        "cannot be read": run(row, tmp_path / "absent.bin"),
    }.items():
        assert refused.returncode == 2 and words in refused.stderr


def test_the_programs_in_the_docs_compile(board_model, tmp_path):
    folder = build_library(board_model, tmp_path / "gas", "gas").folder
    own = """
        #include <stdio.h>
        size_t read_state(void *, size_t);
        void write_state(void *, size_t), show(const char *, int);
    """
    for page in (ROOT / "docs/library.md", folder / "README.md"):
        (program,) = re.findall(r"```c\n(.*?)```", page.read_text(), re.DOTALL)
        command = [tool("gcc"), *STRICT_C, "-fsyntax-only", f"-I{folder / 'src'}", "-xc", "-"]
        run_program(command, stdin=(own + program).encode())


# Stand-ins that print their arguments. They show which branch is taken, and nothing of the real systems.
SYSTEMS = {
    "ESP_PLATFORM": ["idf_component_register"],
    "ZEPHYR_CURRENT_MODULE_DIR": [
        "zephyr_library_named",
        "zephyr_library_sources",
        "zephyr_include_directories",
    ],
}


@pytest.mark.parametrize("variable", SYSTEMS)
def test_esp_idf_and_zephyr_are_given_every_source_and_no_project(board_model, variable, tmp_path):
    folder = build_library(board_model, tmp_path / "nose").folder
    stand_ins = "".join(
        f'function({each})\nmessage(STATUS "${{ARGV}}")\nendfunction()\n' for each in SYSTEMS[variable]
    )
    (tmp_path / "script.cmake").write_text(f"{stand_ins}include({folder}/CMakeLists.txt)\n")
    words = re.split(
        r"[;\s]", run_program([tool("cmake"), f"-D{variable}=1", "-P", tmp_path / "script.cmake"])
    )
    assert {folder / word for word in words if word.endswith(".c")} == set(folder.glob("src/**/*.c"))
    assert "src" in words
    manifest = json.loads((folder / "library.json").read_text())
    assert (folder / manifest["build"]["includeDir"] / manifest["headers"]).is_file()


def test_a_users_names_stay_as_they_are(table_model, tmp_path):
    inputs = table_model.inputs.model_copy(update={"names": ("nose_1", *table_model.inputs.names[1:])})
    build_library(replace(table_model, classes=AWKWARD, inputs=inputs), tmp_path / "gas", "gas")
    config = (tmp_path / "gas/src/gas_config.h").read_text()
    assert (
        '0 "nose_1"' in config and '1 "enose_a nose.h ' in config and config.count("*/") == config.count("/*")
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        *(
            ({"name": name}, "--name")
            for name in ("", "2nd", "a-b", "../x", "x\n", "stdio", "example", "test")
        ),
        ({"most_classes": 9}, "needs --updatable"),
        ({"most_classes": 2, "updatable": True}, "from 3 to 100"),
        ({"board": "uno-mq6"}, "trained on a table"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(table_model, options, words, tmp_path):
    with pytest.raises(EnoseError, match=words):
        build_library(table_model, tmp_path / "out", **options)
    assert not os.listdir(tmp_path)


def test_the_command(tmp_path):
    model, folder = RELEASED / "models/table", tmp_path / "gas"
    done = enose("build", model, "-o", folder, "--library", "--name", "gas", "--updatable", "--json")
    assert json.loads(done.stdout)["model_file"] == str(folder / "gas.bin")
    assert "gas_load" in (folder / "README.md").read_text()
    assert "need --library" in enose("build", model, "-o", folder, "--name", "gas", status=2).stderr
    assert "name the model" in enose("build", "-o", folder, "--library", status=2).stderr
