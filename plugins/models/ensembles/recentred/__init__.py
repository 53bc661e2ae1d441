"""Our own: any classifier, adapted to another corpus by that corpus's unlabelled inputs."""

from pydantic import Field, PositiveInt

from harness import EnsembleParams, EnsembleSpec, ModelNames, ModelSpec, hookimpl


class RecentredParams(EnsembleParams):
    members: ModelNames = Field(default=("stacked",), max_length=1)
    min_samples: PositiveInt = 20  # to test: the mean of fewer is mostly their classes' mix

    smoke = {"min_samples": 1}


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        EnsembleSpec(
            name="recentred",
            summary="Any model, less each class's mean log probability over the test inputs",
            implementation=f"{__name__}.model:Recentred",
            inputs=(),
            optional_inputs=("text", "audio", "eeg"),
            targets=("classification",),
            params=RecentredParams,
            deterministic=True,
            transductive=True,
            notes=(
                "members=NAME chooses the model, and the inputs follow it.",
                "It runs only on external tests, where a new site or device moves every sample "
                "towards one class.",
                "It assumes that the tested classes are about equally common. Among healthy people "
                "alone, it would call about half of them ill.",
            ),
        )
    ]
