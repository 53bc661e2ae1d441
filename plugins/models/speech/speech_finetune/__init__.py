"""A pretrained speech encoder, fine-tuned."""

from pydantic import Field, PositiveInt

from harness import Checkpoint, ModelSpec, Range, Recipe, hookimpl


class FineTuneParams(Recipe):
    encoder: Checkpoint = Checkpoint("facebook/wav2vec2-base")
    layers: PositiveInt | None = None  # keep only the lowest of the transformer's layers
    window_seconds: float = Field(default=10, ge=1, le=30)  # Whisper reads no more than 30

    smoke = {**Recipe.smoke, "encoder": "random:wav2vec2", "layers": 1}


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        ModelSpec(
            name="wav2vec2_finetune",
            summary="wav2vec 2.0 or another speech encoder, fine-tuned, and averaged over time",
            implementation=f"{__name__}.model:FineTuneModel",
            inputs=("audio",),
            params=FineTuneParams,
            values={
                "optimizer": "adamw",
                "weight_decay": 0.01,
                "lr": 1e-3,
                "group_lr": {"pretrained": 3e-5},
                "clip_norm": 1,
                "balanced": ["main"],
                "epochs": 30,
                "patience": 5,
            },
            profiles={
                "cpu": {
                    "encoder": "facebook/wav2vec2-base-960h",
                    "layers": 3,
                    "group_lr": {"pretrained": 1e-4},
                    "epochs": 8,
                    "patience": 2,
                }
            },
            ranges={
                "lr": Range(1e-4, 3e-3, log=True),
                "group_lr.pretrained": Range(5e-6, 2e-4, log=True),
            },
            citation="after Baevski et al. 2020",
            notes=(
                "The convolutions that read the waveform stay frozen, and their output is cached. "
                "No frames are masked in training.",
                "A recording is cut into equal windows of at most window_seconds. Each is a "
                "training sample, and every recording gives as many as the median one has. The "
                "prediction is the mean over all its windows.",
                "The cpu profile takes the lowest layers of speech_probe's checkpoint, which was "
                "fine-tuned to transcribe English.",
                "The encoder is the same whatever the task's language.",
            ),
        )
    ]
