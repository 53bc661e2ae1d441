"""A literature baseline: a vote of other baselines, each with its own preset's parameters."""

from harness import ModelSpec, Params, hookimpl

from .. import androids_baselines, probes, tfidf, word_embeddings
from ..backbones.languages import LANGUAGE_NOTE, MultilingualSpec
from ..members import by_member, member_specs, smoke_values


class LateFusionParams(Params):
    """A field for each member, under its preset's name."""

    tfidf_logreg: tfidf.TfidfParams
    char4_logreg: tfidf.TfidfParams
    bilstm_attention: word_embeddings.BiLstmParams
    egemaps_svm: probes.FunctionalsParams
    compare_svm: probes.FunctionalsParams
    androids_bs1: probes.ProbeParams

    def check_available(self) -> None:
        self.bilstm_attention.require_vectors("bilstm_attention.word_vectors")


MEMBERS = member_specs(LateFusionParams, tfidf, word_embeddings, probes, androids_baselines)


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        MultilingualSpec(
            name="late_fusion_vote",
            summary="A majority vote of three text baselines and three speech baselines",
            implementation=f"{__name__}.model:LateFusion",
            inputs=("audio", "text"),
            params=LateFusionParams,
            values={spec.name: spec.values for spec in MEMBERS},
            profiles={
                "cpu": by_member(MEMBERS, lambda spec: spec.profiles.get("cpu", {})),
                "smoke": by_member(MEMBERS, smoke_values),
            },
            citation="Syed et al. 2021, as described in Ilias 2024, sections 3.3.2 and 6.4.1",
            notes=(
                "A re-implementation of the vote, not of its six voters, which the thesis does not "
                f"name. They are {', '.join(spec.name for spec in MEMBERS)}.",
                "The members' mean probability settles a tie. For regression they are averaged.",
                LANGUAGE_NOTE,
            ),
        )
    ]
