"""Plain convolutional networks on the raw EEG signal: baselines of Ilias 2024, section 10.5.1."""

from pydantic import Field, PositiveFloat, PositiveInt

from harness import ModelSpec, hookimpl

from ..preprocessing import EegRecipe


class ConvNetParams(EegRecipe):
    blocks: tuple[tuple[PositiveInt, PositiveInt], ...]  # how many filters, and how many points
    dense: tuple[PositiveInt, ...]  # the hidden layers
    batch_norm: bool
    dropout: float = Field(ge=0, lt=1)  # in each block
    window_seconds: PositiveFloat | None  # at most


def _baseline(name: str, summary: str, source: str, note: str, **sizes: object) -> ModelSpec:
    return ModelSpec(
        name=name,
        summary=summary,
        implementation=f"{__name__}.model:ConvNetModel",
        inputs=("eeg",),
        params=ConvNetParams,
        values={"patience": 15, **sizes},
        citation=f"{source}, as described in Ilias 2024, section 10.5.1",
        notes=(
            "A re-implementation from the thesis's description, which counts the layers and no "
            "more. Their sizes, the leaky ReLU, the pooling by 2 and the recipe are assumed.",
            note,
            "The signal is standardised by the training part's one mean and deviation. The output "
            "is averaged over a signal's windows, which are no longer than the median training "
            "signal.",
        ),
    )


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        _baseline(
            "eeg_cnn3",
            "Three convolutional blocks and three dense layers, on each second of the signal",
            "Zhao et al. 2020",
            "A block is the paper's: convolution, batch norm, activation, dropout and pooling. "
            "Windows of 1 s are assumed.",
            blocks=((20, 40), (40, 20), (80, 10)),
            dense=(64, 32),
            batch_norm=True,
            dropout=0.2,
            window_seconds=1,
        ),
        _baseline(
            "eeg_cnn13",
            "Thirteen layers on the raw signal: five convolutions, five poolings and three dense",
            "Acharya et al. 2018",
            "A window lasts 30 s at most, so a Bonn segment is read whole.",
            blocks=((4, 6), (4, 5), (10, 4), (10, 4), (15, 4)),
            dense=(50, 20),
            batch_norm=False,
            dropout=0,
            window_seconds=30,
        ),
    ]
