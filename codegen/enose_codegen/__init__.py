"""Compile XGBoost boosters to exact C and MicroPython."""

from importlib import import_module
from typing import TYPE_CHECKING

from enose_codegen.booster import read_forest
from enose_codegen.errors import EnoseError
from enose_codegen.forest import Forest
from enose_codegen.pack import PackedForest, pack_forest
from enose_codegen.snap import Snapped, snap_booster

if TYPE_CHECKING:
    from enose_codegen.exporter import Export, export
else:

    def __getattr__(name: str) -> object:
        """The exporter and its templates load on first use, since every command imports this package."""
        if name not in ("Export", "export"):
            raise AttributeError(f"module 'enose_codegen' has no attribute {name!r}")
        return getattr(import_module("enose_codegen.exporter"), name)


__all__ = [
    "EnoseError",
    "Export",
    "Forest",
    "PackedForest",
    "Snapped",
    "export",
    "pack_forest",
    "read_forest",
    "snap_booster",
]
