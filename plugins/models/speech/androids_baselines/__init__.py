"""The two baselines published with the Androids corpus."""

from pydantic import PositiveInt

from harness import ModelSpec, Recipe, hookimpl

from ...transfer.probes import ProbeParams


class Bs2Params(Recipe):
    segment_frames: PositiveInt = 128
    lstm_width: PositiveInt = 32

    smoke = {**Recipe.smoke, "segment_frames": 32}


CITATION = "Tao et al. 2023, as described in Ilias 2024, section 4.3.2.2"
FEATURES_NOTE = (
    "A re-implementation from the thesis's description, which names no features. They are "
    "openSMILE's 16 IS09 descriptors and their deltas, on windows of 25 ms every 10 ms, "
    "standardised."
)


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        ModelSpec(
            name="androids_bs1",
            summary="The mean of a recording's IS09 frame descriptors under a linear SVM",
            implementation=f"{__name__}.svm:Bs1",
            version=2,
            oldest_saved_version=1,
            inputs=("audio",),
            params=ProbeParams,
            values={"head": "linear_svm", "balanced": False},
            citation=CITATION,
            notes=(FEATURES_NOTE, "The linear kernel and C are assumed."),
            deterministic=True,
        ),
        ModelSpec(
            name="androids_bs2",
            summary="An LSTM on runs of 128 IS09 frames, and a majority vote of the runs",
            implementation=f"{__name__}.lstm:Bs2",
            inputs=("audio",),
            params=Bs2Params,
            values={"batch_size": 32, "patience": 10},
            citation=CITATION,
            notes=(
                FEATURES_NOTE,
                "The LSTM's width and the recipe are assumed.",
                "The last run ends with the recording, so it may overlap the one before, and a "
                "shorter recording is repeated to fill one.",
                "The runs' mean probability settles a tie. For regression they are averaged.",
            ),
        ),
    ]
