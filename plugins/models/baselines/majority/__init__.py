"""The majority baseline, which every board shows."""

from harness import ModelSpec, hookimpl


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        ModelSpec(
            name="majority",
            summary="The training part's most frequent class, or its mean",
            implementation=f"{__name__}.model:Majority",
            inputs=(),
            notes=("Its probabilities are the classes' shares of the training part.",),
            floor=True,
            deterministic=True,
        )
    ]
