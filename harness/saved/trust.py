"""Which classes and functions a saved model may name. Saving and loading apply the same rules."""

import json
import sys
from importlib import import_module
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from ..identity import code_of
from ..specs.model import ModelSpec
from ..specs.params import Params
from .skops_io import skops_io

# Saved like the plugin's own. skops would take 40 MB and five seconds for a vocabulary.
TAKEN_APART = (
    *("harness.models.calibration", "harness.specs.task", "harness.models.training.objective"),
    *("sklearn.feature_extraction.text", "sklearn.pipeline"),
)

# Parts of fitted estimators that skops does not trust by itself. No module here opens a file.
LIBRARY_MODULES = (
    "sklearn.calibration",
    "sklearn.ensemble._hist_gradient_boosting.predictor",
    "sklearn.feature_selection._mutual_info",
    "sklearn.feature_selection._univariate_selection",
    "sklearn.gaussian_process.kernels",
    "sklearn.metrics._classification",
    "sklearn.metrics._ranking",
    "sklearn.metrics._regression",
    "sklearn.metrics._scorer",
    "sklearn.model_selection._split",
    "sklearn.neighbors._ball_tree",
    "sklearn.neighbors._kd_tree",
    "sklearn.metrics._dist_metrics",
    "sklearn.neural_network._stochastic_optimizers",
    "sklearn.tree._tree",
    "sklearn.utils._bunch",
    "torch.nn.functional",
)
LAYERS = "torch.nn.modules."
PLAIN_TYPES = ("collections.Counter", "functools.partial", "numpy.dtype")

SCHEMA = "schema.json"  # in a skops file
# The kinds of node in a skops file that refer to a name, or fill in a blank instance of it.
# Any other kind calls it, with arguments of the file's choosing.
INERT_NODES = ("DTypeNode", "FunctionNode", "ObjectNode", "PartialNode", "TreeNode", "TypeNode")


class Trust:
    """The installed source of the model and its members, and a short list from libraries."""

    def __init__(self, spec: ModelSpec, params: Params) -> None:
        self.modules = {*code_of(spec.modules_for(params)).outside_harness, *TAKEN_APART}

    def find(self, name: str) -> Any:
        """The class or function "module.name", or None. Only a trusted module is ever imported."""
        module, _, attribute = name.rpartition(".")
        if module in self.modules or module in LIBRARY_MODULES:
            import_module(module)
        elif module.startswith(LAYERS):
            import_module("torch")
        elif name not in PLAIN_TYPES:
            return None
        found = getattr(sys.modules.get(module), attribute, None)
        # Defined there: what a module merely imports could be `os.system`.
        return found if callable(found) and getattr(found, "__module__", None) == module else None

    def refused_in(self, archive: bytes) -> list[str]:
        """The names in a skops file that forbid loading it. Checking runs no code."""
        called = {
            f"{node.get('__module__')}.{node.get('__class__')}"
            for node in skops_nodes(archive)
            if node.get("__loader__", INERT_NODES[0]) not in INERT_NODES
        }

        def is_allowed(name: str) -> bool:
            found = self.find(name)
            is_container = isinstance(found, type) and issubclass(found, dict | tuple)
            return is_container or (found is not None and name not in called)

        return [name for name in skops_io.get_untrusted_types(data=archive) if not is_allowed(name)]

    def takes_apart(self, kind: type) -> bool:
        """Whether an instance is saved attribute by attribute, and not whole by skops."""
        return kind.__module__ in self.modules or kind.__module__.startswith(LAYERS)


def skops_nodes(archive: bytes) -> list[dict[str, Any]]:
    """Every JSON object in a skops file's schema."""
    nodes: list[dict[str, Any]] = []

    def keep(node: dict[str, Any]) -> dict[str, Any]:
        nodes.append(node)
        return node

    json.loads(ZipFile(BytesIO(archive)).read(SCHEMA), object_hook=keep)
    return nodes


def name_of(named: Any) -> str:
    return f"{named.__module__}.{named.__qualname__}"
