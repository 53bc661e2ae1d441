"""A literature baseline: a bag of convolutional-recurrent networks on MFCCs."""

from pydantic import Field, PositiveInt

from harness import ModelSpec, Recipe, hookimpl


class CnnLstmParams(Recipe):
    members: PositiveInt = 21  # each on a bootstrap sample; a single one gets all samples
    coefficients: int = Field(default=40, ge=1, le=128)
    segment_frames: int = Field(default=224, ge=32)
    channels: tuple[PositiveInt, ...] = Field(
        default=(32, 64, 128, 128, 128), min_length=1, max_length=5
    )
    lstm_width: PositiveInt = 64
    lstm_layers: PositiveInt = 2
    dropout: float = Field(default=0.2, ge=0, lt=1)

    smoke = {
        **Recipe.smoke,
        "members": 1,
        "coefficients": 13,
        "segment_frames": 64,
        "channels": (4, 4, 8, 8, 8),
        "lstm_width": 16,
    }


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        ModelSpec(
            name="cnn_lstm_mfcc",
            summary="A vote of bagged CNN-LSTMs on segments of MFCCs and their deltas",
            implementation=f"{__name__}.model:BaggedCnnLstm",
            inputs=("audio",),
            params=CnnLstmParams,
            values={"batch_size": 32, "patience": 10},
            profiles={"cpu": {"members": 3, "channels": (8, 16, 32, 32, 32), "epochs": 20}},
            citation="Meghanani et al. 2021, as described in Ilias 2024, section 3.3.1",
            notes=(
                "A re-implementation from the thesis's description: segments of 224 frames, five "
                "convolutions, LSTM layers, and a vote of 21 bootstrapped models. The other "
                "sizes, the frames (25 ms every 10 ms, at 16 kHz) and the recipe are assumed.",
                "A member gives a recording the mean of its segments' predictions. The last "
                "segment ends with the recording, so it may overlap the one before, and a "
                "shorter recording is repeated to fill one.",
                "The members' mean probability settles a tie. For regression they are averaged.",
            ),
        )
    ]
