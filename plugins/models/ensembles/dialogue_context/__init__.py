"""Text models that read a turn's dialogue: Verkholyak 2021, sections 7.2.3 and 8.2.2."""

from harness import EnsembleSpec, ModelSpec, Params, hookimpl

from ...speech.dialogue_lstm import CREATIVE_IT
from ..bimodal_fusion import FUSION_NOTES
from .params import (
    ContextParams,
    DialogueFusionParams,
    DialogueTextParams,
    IntegratedParams,
    IntegratedSelfParams,
)

PLACE = ("dialogue", "turn_order")


class ContextSpec(EnsembleSpec):
    """Beside its members' inputs, it needs those that say which turns belong together."""

    def composed(self, params: Params) -> "ContextSpec":
        assert isinstance(params, ContextParams)
        spec = super().composed(params)
        inputs = tuple(dict.fromkeys([*spec.inputs, "text", *params.joined_by, "turn_order"]))
        optional = tuple(name for name in spec.optional_inputs if name not in inputs)
        return spec.model_copy(update={"inputs": inputs, "optional_inputs": optional})


CONTEXT_NOTE = (
    "turns_before and turns_after limit the turns that are read with a turn, and null takes all. "
    "partner=false reads only the speaker's own. Turns are joined only within the training, the "
    "validation or the scored part, and their labels are never read."
)
WHOLE_DIALOGUE_NOTES = (
    "Every turn's text is that of its whole dialogue, so all its turns get one textual prediction.",
    "The thesis labels a dialogue by the emotion that its scenario prescribed, which no task has. "
    "Here the dialogue is learnt once for each of its turns, with that turn's label.",
    CONTEXT_NOTE,
)
INTEGRATED_NOTES = (
    "The thesis proposes this system, and neither runs it nor reports a score.",
    "It suggests accumulating the words of a speaker's turns. The lexicons here read a turn with "
    "its speaker's 19 before it, as the dialogue LSTM reads 20 turn changes.",
    CONTEXT_NOTE,
    "Each member keeps its own preset's parameters and assumptions, under acoustic. and text.; "
    "members=ACOUSTIC,TEXT chooses others.",
    *FUSION_NOTES,
)

DIALOGUE_TEXT = ContextSpec(
    name="dialogue_text",
    summary="Any text model, by default word2vec_logreg, reading each turn's whole dialogue",
    implementation=f"{__name__}.model:DialogueText",
    inputs=("text", *PLACE),
    params=DialogueTextParams,
    deterministic=True,
    citation="Verkholyak 2021, sections 7.2.3 and 7.4.3",
    notes=(
        "members=NAME chooses the model, such as one of the nine of tables 7.6 to 7.9. Its "
        "parameters are under text., and an encoder still reads only its max_length tokens.",
        *WHOLE_DIALOGUE_NOTES,
    ),
)
DIALOGUE_FUSION = ContextSpec(
    name="dialogue_fusion",
    summary="bimodal_fusion, its text members reading each turn's whole dialogue",
    implementation=f"{__name__}.model:DialogueFusion",
    inputs=("text", *PLACE),
    optional_inputs=("audio",),
    params=DialogueFusionParams,
    deterministic=True,
    citation="Verkholyak 2021, sections 7.2.3 and 7.3.2",
    notes=(*WHOLE_DIALOGUE_NOTES, *FUSION_NOTES),
)
INTEGRATED_SELF = ContextSpec(
    name="integrated_self",
    summary="dialogue_lstm_self, fused with lexicon_combined on the speaker's turns so far",
    implementation=DIALOGUE_FUSION.implementation,
    inputs=("audio", "text", *PLACE, "speaker"),
    optional_inputs=("gender",),
    params=IntegratedSelfParams,
    citation="after Verkholyak 2021, section 8.2.2",
    notes=INTEGRATED_NOTES,
)
INTEGRATED = INTEGRATED_SELF.replace(
    name="integrated",
    summary="dialogue_lstm_cca, fused with lexicon_combined on the speaker's turns so far",
    targets=("classification",),
    params=IntegratedParams,
    citation="Verkholyak 2021, section 8.2.2",
    extra_training_data=CREATIVE_IT,
)


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [DIALOGUE_TEXT, DIALOGUE_FUSION, INTEGRATED, INTEGRATED_SELF]
