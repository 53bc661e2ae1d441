"""Saving a fitted model, and reloading it to check that nothing was lost."""

import sys
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np

from ..data.inputs import Examples
from ..digests import digest_path
from ..errors import BenchError
from ..models.calling import checked
from ..models.interface import Model
from ..specs.model import ModelSpec
from .card import CARD, Card
from .loading import restore
from .packing import Packer
from .parameters import saved_parameters
from .probes import PROBES, replay, write_probes
from .trust import Trust

CHECKED_SAMPLES = 64
TOLERANCE = 1e-5


def save_model(
    folder: Path, model: Model[Any], spec: ModelSpec, card: Card, seen: tuple[Examples, Examples]
) -> Card:
    """Write into an empty folder. `seen` is the training part and the validation part."""
    train, validation = seen
    inputs = (validation + train).inputs
    inputs = inputs.take(range(min(len(inputs), CHECKED_SAMPLES)))
    with _input_shapes() as shapes:
        expected = checked(model.predict(inputs), card.target, len(inputs))

    write_probes(folder, model, like=inputs)
    probe_files = set(folder.iterdir())

    def reload_problems(shapes: Mapping[Any, Any]) -> list[str]:
        for path in set(folder.iterdir()) - probe_files:
            path.unlink()
        packer = Packer(model, Trust(spec, model.params), seen, shapes)
        packer.write(folder)
        try:
            params = saved_parameters(spec, card.identity, {}, known=model.params)
            found = restore(folder, card, spec, params, model.context.requested_device)
            if _passes_probes(folder, found, card) and np.allclose(
                found.predict(inputs), expected, rtol=TOLERANCE, atol=TOLERANCE
            ):
                return []
        except Exception as error:  # whatever a model raises when it misses an attribute
            return [f"reloaded, it fails with {type(error).__name__}: {error}", *packer.left_out]
        return ["reloaded, it predicts something else", *packer.left_out]

    # A `build` that reads more than shapes fails on a blank sample. Its network may still
    # be saved layer by layer.
    if (causes := reload_problems(shapes)) and (not shapes or reload_problems({})):
        raise BenchError("\n  ".join([f"{spec.name} cannot be saved:", *causes]))

    files = {path.name: digest_path(path) for path in sorted(folder.iterdir())}
    versions = {each.name: each.version for each in spec.with_members(model.params)}
    card = card.model_copy(update={"files": files, "versions": versions})
    (folder / CARD).write_text(card.model_dump_json(indent=2), encoding="utf-8")
    return card


def _passes_probes(folder: Path, model: Model[Any], card: Card) -> bool:
    has_probes = (folder / PROBES).exists()
    return not has_probes or replay(folder, model, card.target, card.identity.precision).matches


def _input_shapes() -> Any:
    if "torch" not in sys.modules:
        return nullcontext({})
    from .networks import input_shapes

    return input_shapes()
