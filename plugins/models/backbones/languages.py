"""Encoders for the tasks that are not in English. Specs import this: no heavy imports."""

from typing import Any, Literal

from harness import Checkpoint, ModelSpec

from .text_params import SMALL_BERT

MULTILINGUAL = Checkpoint("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")

# What replaces the small English BERT, by parameter. It is too large to fine-tune on a CPU.
REPLACEMENTS: dict[str, dict[str, Any]] = {
    "text_encoder": {"text_encoder": MULTILINGUAL, "freeze_text_encoder": True},
    "word_vectors": {"word_vectors": MULTILINGUAL},
}
LANGUAGE_NOTE = (
    "On a task in another language than English, a multilingual MiniLM takes the place of the cpu "
    "profile's small English BERT. The paper profile's checkpoints are the same in any language."
)


def outside_english(**values: Any) -> dict[str, dict[str, Any]]:
    """A spec's `per_language`, with these values for every known language but English."""
    return {"en": {}, "*": values}


class MultilingualSpec(ModelSpec):
    """A model whose cpu profile follows the task's language.

    `per_language` cannot express this: a profile overrides it, and it would change `paper` too.
    """

    def profile_values(
        self, profile: Literal["paper", "cpu", "smoke"], language: str | None
    ) -> dict[str, Any]:
        values = super().profile_values(profile, language)
        return values if language in ("en", None) else _multilingual(values)


def _multilingual(values: dict[str, Any]) -> dict[str, Any]:
    changed = dict(values)
    for name, value in values.items():
        if isinstance(value, dict):  # a bagged member
            changed[name] = _multilingual(value)
        elif value == SMALL_BERT:
            changed |= REPLACEMENTS.get(name, {})
    return changed
