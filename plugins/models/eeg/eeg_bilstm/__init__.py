"""A BiLSTM on the course of the EEG spectrum: a baseline of Ilias 2024, section 10.5.1."""

from pydantic import PositiveFloat, PositiveInt

from harness import ModelSpec, Recipe, hookimpl

from ..preprocessing import EegRecipe


class BiLstmParams(EegRecipe):
    frame_seconds: PositiveFloat = 1
    width: PositiveInt = 100  # in each direction

    smoke = {**Recipe.smoke, "width": 16}


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        ModelSpec(
            name="eeg_bilstm",
            summary="A BiLSTM on the instantaneous frequency and spectral entropy of each frame",
            implementation=f"{__name__}.model:BiLstmModel",
            inputs=("eeg",),
            params=BiLstmParams,
            values={"patience": 15, "clip_norm": 1},
            citation="Tuncer and Doğru Bolat 2022, as described in Ilias 2024, section 10.5.1",
            notes=(
                "A re-implementation from the thesis's description, which gives no sizes and no "
                "recipe: one layer of 100 units in each direction, whose last states are read.",
                "Both features come from the power spectrum of Hann windows of 1 s, overlapping by "
                "half. The instantaneous frequency is that spectrum's mean frequency.",
                "Each channel has its own two features, standardised on the training part.",
            ),
        )
    ]
