"""Our own: a calibrated stack of any models, and the calibration of a single one."""

from collections.abc import Collection
from typing import Self

from pydantic import Field

from harness import EnsembleParams, EnsembleSpec, ModelNames, ModelSpec, hookimpl

CHEAP_MODELS = (
    *("scattering_svm", "spectral_svm"),
    *("tfidf_logreg", "text_probe", "roberta_probe"),
    *("compare_svm", "speech_probe", "whisper_probe"),
)


class HeldOutParams(EnsembleParams):
    folds: int = Field(default=5, ge=2)

    smoke = {"folds": 2}


class StackedParams(HeldOutParams):
    members: ModelNames = CHEAP_MODELS
    # 0 weighs every sample the same, which calibrates; 1 every class, which suits UAR.
    balance: float = Field(default=0, ge=0, le=1)

    def given(self, inputs: Collection[str]) -> Self:
        """A default member is left out if the task lacks its input. A chosen one never is."""
        if not self.has_default_members:
            return super().given(inputs)
        unused = [key for key, (spec, _) in self.active.items() if set(spec.inputs) - set(inputs)]
        return self.model_copy(update=dict.fromkeys(unused))


class CalibratedParams(HeldOutParams):
    members: ModelNames = Field(default=("tfidf_logreg",), max_length=1)


VALIDATION_NOTE = (
    "A member that needs a validation part, such as a network, takes one from its own training "
    "groups in each fold, and the task's validation part in the last fit."
)


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        EnsembleSpec(
            name="stacked",
            summary="A calibrated, out-of-fold stack of the cheap models for the task's inputs",
            implementation=f"{__name__}.model:Stacked",
            version=2,
            oldest_saved_version=1,
            inputs=(),
            optional_inputs=("text", "audio", "eeg"),
            params=StackedParams,
            family="stacked",
            deterministic=True,
            try_first=True,
            citation="Wolpert 1992",
            notes=(
                "Of the default members it takes those whose input the corpus itself has: nothing "
                "is transcribed. MEMBER=null leaves one out, and members=NAME,NAME chooses any "
                "installed models instead.",
                "The members' log probabilities are weighed by their log loss in grouped folds of "
                "train and validation. The members then learn from both parts whole.",
                VALIDATION_NOTE,
            ),
        ),
        EnsembleSpec(
            name="calibrated",
            summary="Any model, its probabilities scaled by a temperature from held-out groups",
            implementation=f"{__name__}.model:Calibrated",
            inputs=("text",),
            targets=("classification",),
            params=CalibratedParams,
            deterministic=True,
            citation="Guo et al. 2017",
            notes=(
                "members=NAME chooses the model, and the inputs follow it.",
                "The temperature minimises the log loss in grouped folds of train and validation. "
                "The model is then fitted as it would be alone, and predicts the same classes.",
                VALIDATION_NOTE,
            ),
        ),
    ]
