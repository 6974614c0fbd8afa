"""Where each section lies. C is told that, and so never searches an image's directory."""

from collections.abc import Sequence
from itertools import accumulate

from enose.model.image import layout
from enose.model.image.declaration import Part

# Each window has its own of these, and of the two kinds of map that its heads read.
_OF_HEADS = (
    *(layout.STAGES, layout.PROJECTIONS, layout.TREES, layout.VENN, layout.UNKNOWN),
    *(layout.SPACE, layout.AMOUNTS, layout.AMOUNT_TREES),
)
_SPACE_MAP, _AMOUNT_MAPS, _DAYS_MAP = "SPACE_MAP", "AMOUNT_MAPS", "DAYS_MAP"


def place_defines(parts: Sequence[Part], first: int, has_days: bool) -> dict[str, int]:
    """For parts that follow each other from byte `first`. What a model lacks is at 0, as no window's part can be."""
    windows = list(dict.fromkeys(part.window for part in parts if part.window))
    has_space = any(part.section is layout.SPACE for part in parts)
    places = dict.fromkeys(_names(len(windows)), 0)
    for part, at in zip(parts, accumulate((len(part.data) for part in parts), initial=first), strict=False):
        suffix = f"_{windows.index(part.window)}" if part.window else ""
        if part.section is layout.MAPS:
            days = [_DAYS_MAP] if has_days and part.window == layout.SLIDING.tag else []
            space = [_SPACE_MAP + suffix] if has_space else []
            places |= zip([*days, *space, _AMOUNT_MAPS + suffix], _maps_at(part, at), strict=False)
        else:
            places[part.section.name.upper() + (suffix if part.section in _OF_HEADS else "")] = at
    return {f"ENOSE_PLACE_OF_{name}": at for name, at in places.items()}


def _names(windows: int) -> list[str]:
    single = [each.name.upper() for each in layout.SECTIONS if each not in (*_OF_HEADS, layout.MAPS)]
    of_heads = [*(each.name.upper() for each in _OF_HEADS), _SPACE_MAP, _AMOUNT_MAPS]
    return [*single, _DAYS_MAP, *(f"{name}_{window}" for window in range(windows) for name in of_heads)]


def _maps_at(part: Part, first: int) -> list[int]:
    starts = accumulate((len(run.data) for run in part.runs), initial=first)
    return [at for run, at in zip(part.runs, starts, strict=False) if run.item is layout.MAPS.record]
