"""`skops.io`, imported without torch and Dask.

skops lists scikit-learn's estimators as it loads. That visits every package of scikit-learn, and
two of them import torch and Dask: half of the time that a classical model takes to predict.
"""

import sys
from importlib import import_module
from types import ModuleType

ADAPTERS = [f"sklearn.externals.array_api_compat.{name}" for name in ("torch", "dask")]


def _import_skops() -> ModuleType:
    # With None in its place, a package counts as not installed, and the visit passes over it.
    hidden = [name for name in ADAPTERS if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        return import_module("skops.io")
    finally:
        for name in hidden:
            del sys.modules[name]


skops_io = _import_skops()
