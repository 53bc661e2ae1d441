"""Our own: a calibrated stack of the cheap models that suit a task's inputs."""

from collections.abc import Collection
from typing import Any, Self

from pydantic import Field

from harness import ModelSpec, Params, UnavailableError, hookimpl

from .. import eeg_classical, layer_probes, probes, tfidf
from ..backbones.languages import NOT_IN_ENGLISH
from ..eeg_classical.params import SvmParams
from ..members import by_member, member_specs, smoke_values


class StackedParams(Params):
    """A field for each member, under its preset's name. None leaves it out."""

    scattering_svm: SvmParams | None
    spectral_svm: SvmParams | None
    tfidf_logreg: tfidf.TfidfParams | None
    text_probe: probes.TextProbeParams | None
    roberta_probe: layer_probes.TextLayersParams | None
    compare_svm: probes.FunctionalsParams | None
    speech_probe: probes.SpeechProbeParams | None
    whisper_probe: layer_probes.WhisperParams | None

    folds: int = Field(default=5, ge=2)
    # 0 weighs every sample the same, which calibrates; 1 every class, which suits UAR.
    balance: float = Field(default=0, ge=0, le=1)

    def members(self) -> dict[str, Params]:
        return {name: value for name, value in self if isinstance(value, Params)}

    def given(self, inputs: Collection[str]) -> Self:
        unused = (spec.name for spec in MEMBERS if not set(spec.inputs) <= set(inputs))
        return self.model_copy(update=dict.fromkeys(unused))

    def check_available(self) -> None:
        if not self.members():
            raise UnavailableError("No member of the stack reads this task's inputs.")


MEMBERS = member_specs(StackedParams, eeg_classical, tfidf, probes, layer_probes)


def _members_on(tasks: str) -> dict[str, Any]:
    return by_member(MEMBERS, lambda spec: spec.per_task.get(tasks, {}))


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        ModelSpec(
            name="stacked",
            summary="A calibrated, out-of-fold stack of the cheap models for the task's inputs",
            implementation=f"{__name__}.model:Stacked",
            inputs=(),
            optional_inputs=("text", "audio", "eeg"),
            params=StackedParams,
            values={spec.name: spec.values for spec in MEMBERS},
            per_task={
                **{tasks: _members_on(tasks) for tasks in NOT_IN_ENGLISH},
                "depression_mixed": {"roberta_probe": {"c": 3}},
                "depression_severity": {
                    "text_probe": {"head": "linear", "c": 0.001},
                    "balance": 0.5,
                },
            },
            profiles={"smoke": {**by_member(MEMBERS, smoke_values), "folds": 2}},
            deterministic=True,
            citation="Wolpert 1992",
            notes=(
                f"Its members are those of {', '.join(spec.name for spec in MEMBERS)} whose input "
                "the corpus itself has: nothing is transcribed. MEMBER=null leaves one out.",
                "The members' log probabilities are weighed by their log loss in grouped folds of "
                "train and validation. The members then learn from both parts whole.",
                "The depression tasks' settings come from cross-validation within the training "
                "part of the first published fold. On depression_severity the rare classes weigh "
                "more, which raises the weighted F1 at some cost in calibration.",
            ),
        )
    ]
