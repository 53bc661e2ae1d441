"""From a saved folder to a model that predicts. Only installed code is run."""

import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from ..data.inputs import Inputs
from ..digests import digest_path
from ..errors import BenchError, Problems
from ..identity import HARNESS, code_of, source_file
from ..models.calling import checked, seeded_model
from ..models.interface import Context, Model
from ..moves import current_name
from ..specs.base import load
from ..specs.model import ModelSpec, Values
from ..specs.params import Params
from .card import Card, read_card
from .parameters import saved_parameters
from .sameness import changes_since, check_sameness
from .trust import Trust
from .unpacking import Unpacker

HARNESS_MODULE = rf"{HARNESS}(\.\w+)+"
CHANGED = "CHANGED CODE: the model may not predict what it did when it was saved."


@dataclass(frozen=True)
class SavedModel:
    card: Card
    model: Model[Any]
    caveats: Sequence[str]  # to show beside its output
    notes: Sequence[str] = ()  # for standard error alone

    def predict(self, inputs: Inputs) -> np.ndarray:
        with redirect_stdout(sys.stderr):  # standard output is for the command's result
            return checked(self.model.predict(inputs), self.card.target, len(inputs))


def load_model(
    folder: Path,
    spec: ModelSpec,
    *,
    locations: Values | None = None,
    device: str = "cpu",
    allow_changed: bool = False,
) -> SavedModel:
    """`spec` is the installed model that the card names. The folder cannot choose the code."""
    card = read_card(folder)
    _check_digests(folder, card)
    params = saved_parameters(spec, card.identity, locations or {})
    code = code_of([*spec.modules_for(params), *_harness_modules(card)])
    try:
        with redirect_stdout(sys.stderr):
            model = restore(folder, card, spec, params, device)
            doubt, by_probes, caveat = check_sameness(model, folder, card, spec, code)
    except BenchError:
        raise
    except Exception as error:  # any of the files may hold anything
        raise BenchError(
            f"{folder} cannot be loaded ({type(error).__name__}: {error}). Fit the model again, or "
            "install the code that saved it."
        ) from error
    if doubt and not allow_changed:
        raise BenchError(
            f"{spec.name} has changed since {folder} was saved: {doubt}. Fit it again, or install "
            "the code that saved it. --allow-changed-code applies it all the same."
        )
    unchecked = "" if by_probes or doubt else "; ".join(changes_since(card, code))
    notes = [f"Changed since saving, with no probes to check it: {unchecked}."] if unchecked else []
    return SavedModel(
        card, model, [*card.caveats, *filter(None, [doubt and CHANGED, caveat])], notes
    )


def restore(folder: Path, card: Card, spec: ModelSpec, params: Params, device: str) -> Model[Any]:
    context = Context(card.target, card.auxiliary, card.seed, card.identity.language, device)
    model = new_model(spec, card, params, context)
    Unpacker(folder, model, Trust(spec, params)).restore()
    return model


def new_model(spec: ModelSpec, card: Card, params: Params, context: Context) -> Model[Any]:
    if "torch" in card.identity.libraries:
        import_module("torch")  # the model may import it too late to have it seeded
    return seeded_model(load(spec.implementation), params, context)


def _check_digests(folder: Path, card: Card) -> None:
    problems = Problems(str(folder), "Copy the whole folder again, or fit the model again.")
    present = {path.name: path for path in folder.iterdir() if path.is_file()}
    for name, digest in card.files.items():
        if name not in present:
            problems.add(f"{name!r} is missing")
        elif digest_path(present[name]) != digest:
            problems.add(f"{name} is not as it was saved")
    problems.raise_if_any()


def _harness_modules(card: Card) -> list[str]:
    """Those that it was trained with and that still exist, such as its inputs' readers."""
    names = (current_name(name) for name in card.modules if re.fullmatch(HARNESS_MODULE, name))
    return [name for name in names if source_file(name)]
