"""The C core and one model, as files that compile in one flat folder."""

from importlib.resources import files

from enose.model.model import Model
from enose_codegen.device_model import render_device_model


def c_sources(model: Model) -> dict[str, str]:
    """By file name."""
    core = sorted((files("enose.firmware") / "c" / "core").iterdir(), key=lambda path: path.name)
    runtime = {
        path.name: path.read_text(encoding="utf-8") for path in core if path.name.endswith((".c", ".h"))
    }
    image = model.image
    return runtime | render_device_model(
        image.titled(), image.defines | image.uniform, model.classes, model.training.simulated
    )
