"""Whether a loaded model still predicts what it did when it was saved."""

from pathlib import Path
from typing import Any, NamedTuple

from ..errors import BenchError
from ..identity import Code
from ..model_file import PREFIX
from ..models.interface import Model
from ..runner.reasons import code_changes, library_changes
from ..specs.model import ModelSpec
from ..specs.params import Params
from .card import Card
from .probes import PROBES, Replay, replay


class Finding(NamedTuple):
    doubt: str | None  # why the model may predict otherwise now; None if it is the same
    by_probes: bool
    caveat: str | None = None  # its author says that it changed, which a few probes can miss


def check_sameness(
    model: Model[Any], folder: Path, card: Card, spec: ModelSpec, code: Code
) -> Finding:
    """Its probes decide. If it has none, or gave them all the same, its version or source does."""
    if PROBES in card.files:
        try:
            found = replay(folder, model, card.target, card.identity.precision)
        except BenchError:  # such as a checkpoint that cannot be downloaded
            raise
        except Exception as error:
            return Finding(f"it fails on the saved probes ({type(error).__name__}: {error})", True)
        if not found.matches:
            return Finding(_mismatch(found, changes_since(card, code)), True)
        if found.is_informative:
            change = _version_change(card, spec, model.params)
            return Finding(
                None, True, change and f"NEW VERSION: {change}, though its probes match."
            )
    return Finding(_declared_change(card, spec, model.params, code), False)


def changes_since(card: Card, code: Code) -> list[str]:
    edits = code_changes(card.modules, code.modules) if card.modules else []
    return [*edits, *library_changes(card.identity.libraries, code.libraries)]


def _mismatch(found: Replay, changes: list[str]) -> str:
    what = f"its outputs for the saved probes are off by {found.difference:.2g}"
    if found.difference <= found.tolerance:
        what = "it computes other features for the saved probes"
    if not changes:
        return f"{what}, with the same code and libraries"
    return f"{what}, after a change in {'; '.join(changes)}"


def _version_change(card: Card, spec: ModelSpec, params: Params) -> str | None:
    for each in spec.with_members(params):
        saved = card.versions.get(each.name, 1)
        if not (each.oldest_saved_version or each.version) <= saved <= each.version:
            subject = "it" if each is spec else f"its member {each.name}"
            return f"{subject} was version {saved} and is now {each.version}"
    return None


def _declared_change(card: Card, spec: ModelSpec, params: Params, code: Code) -> str | None:
    no_probes = "and it has no probes that could show whether that matters"
    if change := _version_change(card, spec, params):
        return f"{change}, {no_probes}"
    if spec.name.startswith(PREFIX) and not _has_same_source(card, code):
        return f"its file or a module that it imports has changed, {no_probes}"
    return None


def _has_same_source(card: Card, code: Code) -> bool:
    if not card.modules:  # format 1 knows only the exact text
        return card.identity.source == code.plugin_text_digest
    return all(card.modules.get(name) == code.modules[name] for name in code.outside_harness)
