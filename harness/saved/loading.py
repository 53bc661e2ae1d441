"""From a saved folder to a model that predicts. Only installed code is run."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..data.inputs import Inputs
from ..digests import digest_path
from ..errors import BenchError, Problems
from ..model import Context, Model
from ..runner.unit import checked, seeded_model
from ..sources import engine_digest, library_versions, source_digest
from ..specs.base import load
from ..specs.model import ModelSpec, Values
from ..specs.params import Params
from .card import Card, read_card
from .parameters import saved_parameters
from .trust import Trust
from .unpacking import Unpacker

CHANGED = "CHANGED CODE: the model's code is not what it was trained with, so it may be wrong."


@dataclass(frozen=True)
class SavedModel:
    card: Card
    model: Model[Any]
    caveats: Sequence[str]  # to show beside its output

    def predict(self, inputs: Inputs) -> np.ndarray:
        with redirect_stdout(sys.stderr):  # which is for the command's own result
            return checked(self.model.predict(inputs), self.card.target, len(inputs))


def load_model(
    folder: Path,
    spec: ModelSpec,
    *,
    locations: Values | None = None,
    device: str = "cpu",
    allow_changed: bool = False,
) -> SavedModel:
    """`spec` is the installed model that the card names. The folder cannot choose what is run."""
    card = read_card(folder)
    _check_whole(folder, card)
    identity, modules = card.identity, spec.source_modules
    changed = (identity.source, identity.engine) != (source_digest(*modules), engine_digest())
    if changed and not allow_changed:
        raise BenchError(
            f"The code of {spec.name} has changed since {folder} was trained, so the saved weights "
            "may mean something else to it. Fit it again, or install the version that trained it. "
            "--allow-changed-code applies it all the same."
        )
    params = saved_parameters(spec, identity, locations or {})
    try:
        with redirect_stdout(sys.stderr):
            model = restore(folder, card, spec, params, device)
    except BenchError:
        raise
    except Exception as error:  # any part of the files may be other than it should
        raise BenchError(
            f"{folder} cannot be loaded ({type(error).__name__}: {error}). Fit the model again."
        ) from error
    caveats = [*card.caveats, *[CHANGED] * changed, *_other_libraries(card, modules)]
    return SavedModel(card, model, caveats)


def restore(folder: Path, card: Card, spec: ModelSpec, params: Params, device: str) -> Model[Any]:
    context = Context(card.target, card.auxiliary, card.seed, card.identity.language, device)
    model = seeded_model(load(spec.implementation), params, context)
    Unpacker(folder, model, Trust(spec)).restore()
    return model


def _check_whole(folder: Path, card: Card) -> None:
    problems = Problems(str(folder), "Copy the whole folder again, or fit the model again.")
    present = {path.name: path for path in folder.iterdir() if path.is_file()}
    for name, digest in card.files.items():
        if name not in present:
            problems.add(f"{name!r} is missing")
        elif digest_path(present[name]) != digest:
            problems.add(f"{name} is not as it was saved")
    problems.raise_if_any()


def _other_libraries(card: Card, modules: Sequence[str]) -> list[str]:
    then, now = card.identity.libraries, library_versions(*modules)
    other = [f"{name} {then[name]}" for name in now if then.get(name, now[name]) != now[name]]
    return [f"It was trained with other library versions: {', '.join(other)}."] if other else []
