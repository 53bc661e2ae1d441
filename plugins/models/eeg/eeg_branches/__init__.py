"""The two-branch EEG network of Ilias 2024, section 10.4, with and without its image."""

from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from harness import Checkpoint, ModelSpec, Range, hookimpl

from ...backbones.image_params import ImageEncoderParams
from ..preprocessing import EegRecipe


class BranchesParams(EegRecipe):
    branches: tuple[Literal["small", "large"], ...] = Field(
        default=("small", "large"), min_length=1
    )
    window_seconds: PositiveFloat | None = 30  # at most
    dropout: float = Field(default=0.5, ge=0, lt=1)


class MultimodalParams(BranchesParams, ImageEncoderParams):
    image_encoder: Checkpoint = Checkpoint("torchvision:efficientnet_b7")
    stft_window: PositiveInt = 256  # in points
    hop: PositiveInt = 32

    fusion: Literal["gmu", "concat"] = "gmu"
    width: PositiveInt = 256  # d_proj

    smoke = {**ImageEncoderParams.smoke, "image_encoder": "random:cnn", "width": 16}


EEG_CNN = ModelSpec(
    name="eeg_cnn",
    summary="Two convolutional branches, with small and large filters, on the raw signal",
    implementation=f"{__name__}.model:BranchesModel",
    inputs=("eeg",),
    params=BranchesParams,
    values={"lr": 1e-4, "schedule": "plateau", "schedule_epochs": 3, "patience": 8},
    ranges={
        "lr": Range(1e-5, 1e-2, log=True),
        "weight_decay": Range(1e-6, 1e-2, log=True),
        "dropout": Range(0.1, 0.7),
    },
    citation="Ilias 2024, sections 10.4 and 10.7",
    notes=(
        "The branches have the sizes of DeepSleepNet (Supratak et al. 2017), which the "
        "thesis follows, scaled to the sampling rate, and are padded by half a filter.",
        "The signal is standardised by the training part's one mean and deviation.",
        "The branches read windows as long as the median training signal, 30 s at most, and their "
        "output is averaged over a signal's windows. A Bonn segment is one window.",
        "The batch size and the cap on epochs are not stated: 8 and 100.",
    ),
)

MULTIMODAL = EEG_CNN.replace(
    name="eeg_multimodal",
    summary="The two branches on the signal and EfficientNet on its STFT image, fused by a gate",
    implementation=f"{__name__}.multimodal:MultimodalModel",
    params=MultimodalParams,
    profiles={
        "cpu": {"image_encoder": "timm/efficientnet_b0.ra_in1k", "freeze_image_encoder": True}
    },
    notes=(
        *EEG_CNN.notes,
        "The STFT's size is not stated: 256 points, with a hop of 32. Several channels give one "
        "image, of their mean power.",
        "EfficientNet-B7, which the thesis calls a feature extractor, is assumed to be fine-tuned. "
        "The cpu profile has a frozen EfficientNet-B0.",
    ),
)


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        EEG_CNN,
        MULTIMODAL,
        MULTIMODAL.preset(
            "eeg_multimodal_concat",
            "eeg_multimodal with concatenation in place of the gate",
            fusion="concat",
        ),
        *(
            MULTIMODAL.preset(
                f"eeg_multimodal_{size}_filter",
                f"eeg_multimodal with only the branch of {size} filters",
                branches=(size,),
            )
            for size in ("small", "large")
        ),
    ]
