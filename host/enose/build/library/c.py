"""The library's C, under a name of its own, and what each build system needs to find it."""

import re
import zlib

from enose.build.c import firmware_sources
from enose.build.library import limits, model_file
from enose.build.library.limits import Room
from enose.build.library.rows import Rows
from enose.model import Model
from enose.model.c_sources import c_sources
from enose.model.image import layout
from enose_codegen.render import render

# The sources are written with the prefixes `nose`, for the interface, and `enose`, for the core.
# A comment's numbered list of quoted names is the user's own text, and is matched only to be left alone.
_PREFIX = re.compile(r'^ \* +\d+ ".*|\b(e?nose|E?NOSE)(?=_|\.[ch]\b)', re.MULTILINE)
_BUILD_FILES = ("CMakeLists.txt", "library.json", "zephyr/module.yml")


def library_files(model: Model, name: str, room: Room | None) -> dict[str, str]:
    """By relative path. With `room` the library is updatable."""
    sources = {_renamed(path, name): _renamed(text, name) for path, text in _sources(model, room).items()}
    return sources | {path: _fill(path, model=model, name=name) for path in _BUILD_FILES}


def _sources(model: Model, room: Room | None) -> dict[str, str]:
    rows, core, interface = Rows(model), c_sources(model, traces=False), firmware_sources("library")
    example = interface.pop("example.c")
    values = {"model": model, "rows": rows, "room": room}
    interface["nose_config.h"] = _fill("nose_config.h", state_format=_state_format(room), **values)
    if not rows.scalings:
        del interface["nose_scale.c"]
    if not model.uses_weather:
        del interface["nose_weather.c"]
    if room:
        del core["enose_model.c"]
        core["enose_model.h"] = _fill("enose_model.h", limits=limits, **values)
        values |= {"file": model_file, "parts": model_file.titled_parts(model)}
        interface["nose_file.h"] = _fill("nose_file.h", kind_key=limits.kind_key(model), **values)
        interface["nose_file.c"] = _fill("nose_file.c", **values)
    else:
        del interface["nose_update.c"]
    files = {f"core/{file}": text for file, text in core.items()} | interface
    files = {re.sub(r"\.c$", ".inc", file): text for file, text in files.items()}
    files["nose.c"] = _fill("nose.c", parts=[file for file in files if file.endswith(".inc")])
    return {"example/example.c": example} | {f"src/{file}": text for file, text in files.items()}


def _state_format(room: Room | None) -> int:
    """A unit is saved as it lies in memory. That follows from its model, or else from the room."""
    return zlib.crc32(repr((layout.VERSION, room and room.lengths())).encode())


def _renamed(text: str, name: str) -> str:
    """Every symbol, type, macro and file gets the name, so that two libraries share nothing."""
    prefixes = {"nose": name, "enose": f"{name}_core"}
    prefixes |= {old.upper(): new.upper() for old, new in prefixes.items()}
    return _PREFIX.sub(lambda found: prefixes.get(found[1], found[0]), text)


def _fill(path: str, **values: object) -> str:
    return render(f"library/{path}.j2", package="enose.build", **values)
