"""EEGNet and the shallow ConvNet: small networks that filter in time, then across channels."""

from pydantic import Field, PositiveFloat, PositiveInt

from harness import ModelSpec, Range, hookimpl

from ..preprocessing import EegRecipe


class CompactParams(EegRecipe):
    highpass: PositiveFloat | None = 0.5
    lowpass: PositiveFloat | None = 45
    window_seconds: PositiveFloat = 4
    dropout: float = Field(ge=0, lt=1)


class EegNetParams(CompactParams):
    max_rate: PositiveFloat | None = 128
    temporal_filters: PositiveInt = 8  # F1
    depth: PositiveInt = 2  # D, the spatial filters of each


class ShallowParams(CompactParams):
    max_rate: PositiveFloat | None = 250
    filters: PositiveInt = 40

    smoke = {**CompactParams.smoke, "filters": 4}


NOTES = (
    "Filters and pools keep the paper's lengths in seconds at any sampling rate. A signal above "
    "the paper's rate is resampled to it.",
    "The passband, the windows and the recipe are chosen for resting EEG and are not the paper's, "
    "which decodes trials. Classes weigh the same.",
    "The signal is divided by the training part's one deviation.",
)

EEGNET = ModelSpec(
    name="eegnet",
    summary="EEGNet-8,2: temporal, depthwise and separable convolutions on each window",
    implementation=f"{__name__}.model:EegNetModel",
    inputs=("eeg",),
    params=EegNetParams,
    # The paper's dropout for tests on other people than those of training.
    values={"dropout": 0.25, "batch_size": 32, "patience": 10, "balanced": ("main",)},
    ranges={"lr": Range(1e-4, 1e-2, log=True), "dropout": Range(0.1, 0.7)},
    citation="Lawhern et al. 2018",
    notes=(
        *NOTES,
        "Weights are scaled to their greatest norm as they are used, not after each step. Batch "
        "norm has torch's defaults.",
    ),
)
SHALLOW = EEGNET.replace(
    name="shallow_convnet",
    summary="The shallow ConvNet: the log power of learnt temporal and spatial filters",
    implementation=f"{__name__}.model:ShallowModel",
    params=ShallowParams,
    values={**EEGNET.values, "dropout": 0.5},
    citation="Schirrmeister et al. 2017",
    notes=(*NOTES, "The temporal filters have no bias, which batch norm would remove."),
)


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [EEGNET, SHALLOW]
