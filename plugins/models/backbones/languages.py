"""Encoders for the tasks that are not in English. Specs import this: no heavy imports."""

from fnmatch import fnmatchcase
from typing import Any, Literal

from harness import Checkpoint, ModelSpec, Params

from .text_params import SMALL_BERT

NOT_IN_ENGLISH = ("androids*", "emodb", "ramas*", "usoms*")
MULTILINGUAL = Checkpoint("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")

# What replaces the small English BERT, by parameter. It is too large to fine-tune on a CPU.
REPLACEMENTS: dict[str, dict[str, Any]] = {
    "text_encoder": {"text_encoder": MULTILINGUAL, "freeze_text_encoder": True},
    "word_vectors": {"word_vectors": MULTILINGUAL},
}
LANGUAGE_NOTE = (
    "On a built-in task that is not in English, a multilingual MiniLM takes the place of the cpu "
    "profile's small English BERT. The paper profile's checkpoints are the same in any language."
)


class MultilingualSpec(ModelSpec):
    """A model whose cpu profile follows the task's language.

    `per_task` cannot express this: a profile overrides it, and it would change `paper` too.
    """

    def resolve(
        self,
        task: str = "",
        profile: Literal["paper", "cpu", "smoke"] = "paper",
        overrides: dict[str, Any] | None = None,
    ) -> Params:
        spec = self
        if profile == "cpu" and any(fnmatchcase(task, tasks) for tasks in NOT_IN_ENGLISH):
            spec = self.replace(profiles={"cpu": _multilingual(self.profiles["cpu"])})
        return ModelSpec.resolve(spec, task, profile, overrides)


def _multilingual(values: dict[str, Any]) -> dict[str, Any]:
    changed = dict(values)
    for name, value in values.items():
        if isinstance(value, dict):  # an ensemble's member
            changed[name] = _multilingual(value)
        elif value == SMALL_BERT:
            changed |= REPLACEMENTS.get(name, {})
    return changed
