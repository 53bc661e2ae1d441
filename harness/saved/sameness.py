"""Whether a loaded model still predicts what it did when it was saved."""

from pathlib import Path
from typing import Any

from ..errors import BenchError
from ..identity import Code
from ..kit.model_file import PREFIX
from ..model import Model
from ..runner.reasons import code_changes, library_changes
from ..specs.model import ModelSpec
from .card import Card
from .probes import PROBES, replay


def doubt_about(
    model: Model[Any], folder: Path, card: Card, spec: ModelSpec, code: Code
) -> str | None:
    """Why the model may predict otherwise now, or None if it is the same.

    Its probes decide. If it has none, or gave them all one output, its version or source does.
    """
    if PROBES not in card.files:
        return _declared_change(card, spec, code)
    try:
        found = replay(folder, model, card.target, card.identity.precision)
    except BenchError:  # such as a checkpoint that cannot be downloaded
        raise
    except Exception as error:
        return f"it fails on the saved probes ({type(error).__name__}: {error})"
    if not found.matches:
        changes = "; ".join(changes_since(card, code))
        since = f"after a change in {changes}" if changes else "with the same code and libraries"
        return f"its outputs for the saved probes are off by {found.difference:.2g}, {since}"
    return None if found.is_informative else _declared_change(card, spec, code)


def changes_since(card: Card, code: Code) -> list[str]:
    edits = code_changes(card.modules, code.modules) if card.modules else []
    return [*edits, *library_changes(card.identity.libraries, code.libraries)]


def _declared_change(card: Card, spec: ModelSpec, code: Code) -> str | None:
    no_probes = "and it has no probes that could show whether that matters"
    if card.identity.version != spec.version:
        return f"it was version {card.identity.version} and is now {spec.version}, {no_probes}"
    if spec.name.startswith(PREFIX) and not _has_same_source(card, code):
        return f"its file or a module that it imports has changed, {no_probes}"
    return None


def _has_same_source(card: Card, code: Code) -> bool:
    if not card.modules:  # format 1 knows only the exact text
        return card.identity.source == code.plugin_text_digest
    return all(card.modules.get(name) == code.modules[name] for name in code.outside_harness)
