"""The C core and one model, as files that compile in one flat folder."""

import json
from importlib.resources import files

from enose.model.image.places import place_defines
from enose.model.model import Model
from enose_codegen.device_model import render_device_model


def c_sources(model: Model, *, traces: bool = True) -> dict[str, str]:
    """By file name. With `traces`, answers keep their scores and rows."""
    core = sorted((files("enose.firmware") / "c" / "core").iterdir(), key=lambda path: path.name)
    runtime = {
        path.name: path.read_text(encoding="utf-8") for path in core if path.name.endswith((".c", ".h"))
    }
    narrowed, defines = model.image.narrowed, model.image.defines
    are_plain = all(json.dumps(name, ensure_ascii=False) == f'"{name}"' for name in model.classes)
    places = place_defines(narrowed.parts, 0, has_days=defines["ENOSE_DAYS"] > 0)
    defines = (
        defines
        | narrowed.defines
        | places
        | {"ENOSE_PLAIN_LABELS": int(are_plain), "ENOSE_TRACES": int(traces)}
    )
    sections = [(part.section.meaning, part.data) for part in narrowed.parts if part.data]
    return runtime | render_device_model(sections, defines, model.classes, model.training.simulated)
