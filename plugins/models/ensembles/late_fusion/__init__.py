"""A literature baseline: a vote of other models, each with its own preset's parameters."""

from harness import EnsembleParams, EnsembleSpec, ModelNames, ModelSpec, hookimpl

from ...backbones.languages import LANGUAGE_NOTE

BASELINES = (
    *("tfidf_logreg", "char4_logreg", "bilstm_attention"),
    *("egemaps_svm", "compare_svm", "androids_bs1"),
)


class LateFusionParams(EnsembleParams):
    members: ModelNames = BASELINES


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        EnsembleSpec(
            name="late_fusion_vote",
            summary="A majority vote of three text baselines and three speech baselines",
            implementation=f"{__name__}.model:LateFusion",
            version=2,
            oldest_saved_version=1,
            inputs=("audio", "text"),
            params=LateFusionParams,
            citation="Syed et al. 2021, as described in Ilias 2024, sections 3.3.2 and 6.4.1",
            notes=(
                "A re-implementation of the vote, not of its six voters, which the thesis does not "
                f"name. They are {', '.join(BASELINES)}.",
                "members=NAME,NAME chooses any installed models instead.",
                "The members' mean probability settles a tie. For regression they are averaged.",
                LANGUAGE_NOTE,
            ),
        )
    ]
