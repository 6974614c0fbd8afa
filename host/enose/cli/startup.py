"""A short command spends most of its time on imports. These steps suit only a process that is enose's own."""

import atexit
import gc
import sys
from importlib import import_module

# Python's default is 700, at which it searches the libraries' many lasting objects over and over as they load.
# Those that training needs make 300,000.
_OBJECTS_BETWEEN_COLLECTIONS = 400_000


def collect_garbage_seldom() -> None:
    """And not at exit, when the system takes all the memory back anyway."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def import_xgboost_alone() -> None:
    """As where scikit-learn is not installed. XGBoost would load it, and most of SciPy, only for `XGBClassifier`."""
    unwanted = [name for name in ("sklearn", "xgboost.sklearn") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(unwanted, None))  # type: ignore[arg-type]
    try:
        import_module("xgboost")
    finally:
        for name in unwanted:
            del sys.modules[name]
