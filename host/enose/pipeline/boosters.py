"""Stock XGBoost, loaded only once trees are to be walked: a command that builds or records need not wait for it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from xgboost import Booster


def load_booster(booster_json: bytes) -> "Booster":
    from xgboost import Booster

    return Booster({"nthread": 1}, model_file=bytearray(booster_json))
