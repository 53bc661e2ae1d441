"""A literature baseline that reads the raw waveform."""

from pydantic import Field, PositiveInt

from harness import ModelSpec, Recipe, hookimpl


class DemCnnParams(Recipe):
    rate: PositiveInt = 8000  # samples a second
    segment_samples: int = Field(default=16_000, ge=2048)
    channels: tuple[PositiveInt, PositiveInt, PositiveInt, PositiveInt] = (32, 32, 64, 128)
    dropout: float = Field(default=0.2, ge=0, lt=1)

    smoke = {**Recipe.smoke, "segment_samples": 4096, "channels": (8, 8, 16, 32)}


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        ModelSpec(
            name="demcnn",
            summary="A one-dimensional convolutional network on the raw waveform",
            implementation=f"{__name__}.model:DemCnnModel",
            inputs=("audio",),
            params=DemCnnParams,
            values={"batch_size": 32, "patience": 10},
            profiles={"cpu": {"epochs": 30}},
            citation="Chlasta and Wołk 2021, as described in Ilias 2024, table 7.3",
            notes=(
                "A re-implementation from the thesis's description, which says only that a "
                "convolutional network reads the raw waveform. Every size and the recipe are "
                "assumed.",
                "It learns from segments of 2 s at 8 kHz, and a recording gets the mean of its "
                "segments' predictions. A shorter recording is repeated to fill one.",
            ),
        )
    ]
