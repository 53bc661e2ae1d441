"""The built-in comparisons. `paired_t` gives the verdict; `aso` is shown beside it."""

from harness import ComparisonSpec, hookimpl


@hookimpl
def bench_comparisons() -> list[ComparisonSpec]:
    return [
        ComparisonSpec(
            name="paired_t",
            summary="p of a paired test over test groups and seeds, before Holm's correction",
            function=f"{__name__}.paired:p_value",
        ),
        ComparisonSpec(
            name="aso",
            summary="Almost Stochastic Order over folds: eps_min, with Bonferroni's correction",
            function=f"{__name__}.aso:eps_min",
        ),
        ComparisonSpec(
            name="aso_deepsig",
            summary="eps_min from the deepsig library, as papers print it; needs the deepsig extra",
            function=f"{__name__}.aso_deepsig:eps_min",
        ),
    ]
