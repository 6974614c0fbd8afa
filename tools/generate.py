"""Write the files that follow from the image's declaration, or with --check fail if one is stale."""

import sys
from importlib.resources import files
from pathlib import Path

import jinja2

from enose.model.image import layout
from enose.model.image.declaration import INDEX, Array, Number, Record, Section

ROOT = Path(__file__).resolve().parents[1]
TEMPLATES = {
    "firmware/c/core/enose_layout.h": "enose_layout.h.j2",
    "firmware/c/core/enose_fields.h": "enose_fields.h.j2",
    "firmware/c/core/enose_rules.h": "enose_rules.h.j2",
    "firmware/micropython/enose/layout.py": "layout.py.j2",
    "docs/image.md": "image.md.j2",
}


def records() -> list[Record]:
    """Those of the sections."""
    found = []
    for section in layout.SECTIONS:
        items = (section.record, *(array.item for array in section.arrays))
        found += [item for item in items if isinstance(item, Record)]
    return found


def offsets(section: Section) -> list[tuple[str, int, tuple[Array, ...]]]:
    """The name of each place in a section, and what comes before it: the record's bytes, and arrays."""
    record_bytes = section.record.size if section.record else 0
    places = [
        (f"{array.name}_at", record_bytes, section.arrays[:k]) for k, array in enumerate(section.arrays)
    ]
    return [*places, ("end", record_bytes, section.arrays)] if section.each_stage else places


def c_size(item: Number | Record) -> str:
    """As C has it, where records and indices may be narrowed."""
    if isinstance(item, Record):
        return f"ENOSE_SIZEOF_{item.name.upper()}"
    return "ENOSE_SIZEOF_INDEX" if item is INDEX else str(item.size)


def counts_of(arrays: tuple[Array, ...]) -> list[str]:
    return list(dict.fromkeys(name for array in arrays for name in array.counts))


def generated() -> dict[str, str]:
    """Each file's text, by its path from the project's root."""
    loaders = [ROOT / "tools/templates", str(files("enose_codegen") / "templates")]
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(loaders),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        layout=layout, records=records(), offsets=offsets, c_size=c_size, counts_of=counts_of
    )
    return {path: environment.get_template(template).render() for path, template in TEMPLATES.items()}


def main() -> None:
    for path, text in generated().items():
        if "--check" not in sys.argv:
            (ROOT / path).write_text(text, encoding="utf-8")
        elif (ROOT / path).read_text(encoding="utf-8") != text:
            sys.exit(f"{path} is stale: run `make generate`.")


if __name__ == "__main__":
    main()
