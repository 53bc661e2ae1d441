"""Context in a dialogue: Verkholyak 2021, chapter 5."""

from harness import BenchError, ModelSpec, Params, TaskSpec, hookimpl

from .params import FrameRecipe, OwnDialogueParams, SourceDialogueParams, SourceParams, StagedParams
from .scale import levels_of, scale_of


class FrameSpec(ModelSpec):
    """A model that can z-score by speaker only if the task says who speaks."""

    def incompatibility(self, task: TaskSpec, params: Params | None = None) -> str | None:
        frames = params.frames if isinstance(params, StagedParams) else params
        if isinstance(frames, FrameRecipe) and frames.by_speaker and "speaker" not in task.inputs:
            return (
                f"{self.name} is set to normalise by speaker, but {task.name} has no such input. "
                "A manifest gives it with --speaker-column"
            )
        return ModelSpec.incompatibility(self, task, params)


class SourceSpec(FrameSpec):
    """A model that only fits a task whose classes are levels of what its source is rated for."""

    def incompatibility(self, task: TaskSpec, params: Params | None = None) -> str | None:
        if reason := FrameSpec.incompatibility(self, task, params):
            return reason
        try:
            if isinstance(params, SourceParams):
                scale_of(task.target, params.dimension)
            else:  # the user may yet say which dimension it is
                levels_of(task.target)
        except BenchError as error:
            return f"{self.name} {error}"
        return None


PLACE = ("dialogue", "turn_order", "speaker")
STAGED = f"{__name__}.model:StagedModel"
CITATION = "Verkholyak 2021, sections 5.2 and 5.3, table 5.1"
CREATIVE_IT = "the source corpus given as `source` (USC CreativeIT in the thesis)"

CPU_FRAMES = {
    "frames_per_step": 5,
    "context_steps": 60,
    "hop_steps": 10,
    "batch_size": 64,
    "steps_per_epoch": 200,
    "epochs": 20,
    "patience": 3,
}
CPU_TURNS = {"lr": 1e-3, "epochs": 100, "patience": 10}

FRAME_NOTES = (
    "Cascaded normalisation is taken to be z-scores per speaker within a dialogue, then L2 per "
    "frame, scaled to a mean square of 1. Without dialogues, the z-scores are by the training "
    "part, and a window stays within its recording.",
    "The first stage's normalise_by=speaker takes the z-scores over all of a speaker's samples in "
    "one part. A prediction then depends on the other samples that are predicted with it.",
    "A window of 3 s ends every 100 ms, not at every frame. The batch size and the early stopping "
    "are assumed.",
    "The cpu profile averages every 5 frames, ends a window every 500 ms, and stops sooner.",
)
SOURCE_NOTES = (
    "The source's ratings from -1 to 1 map linearly to the 1-5 scale. 15% of its recordings stop "
    "the first stage's training.",
    "The likeliest class is always the one that the thesis's thresholds give. The probabilities "
    "are an adjacent-categories model of the rating, with a temperature fitted on validation.",
)
CCA_NOTE = (
    "PCA-CCA is fitted on the source and the task's training part, never on its test part. The "
    "thesis finds 50 to 80 components best; 80 are assumed."
)
TURN_NOTES = (
    "A turn change pairs a turn with the one before or after it, so a prediction may use the "
    "partner's reply. Utterances that are merged into one turn share one prediction.",
    "The second stage reads standardised states, and masks a short history where the thesis pads "
    "it with zeros. Its batch size and patience are assumed; the cpu profile raises its rate.",
)
OWN_NOTE = (
    "Not in the thesis: with no source corpus, every window learns the label of the turn in which "
    "it ends. Classes are learnt by balanced cross-entropy, and nothing is thresholded."
)

FRAME_LSTM_SELF = FrameSpec(
    name="frame_lstm_self",
    summary="An LSTM on 3 s of ComParE frames, trained on the task's own labels",
    implementation=f"{__name__}.frame_stage:FrameStage",
    inputs=("audio",),
    optional_inputs=PLACE,
    params=FrameRecipe,
    profiles={"cpu": CPU_FRAMES},
    citation="after Verkholyak 2021, section 5.2.2",
    notes=(OWN_NOTE, *FRAME_NOTES),
)
DIALOGUE_LSTM_SELF = ModelSpec(
    name="dialogue_lstm_self",
    summary="frame_lstm_self, refined by an LSTM on the speaker's and the partner's turns",
    implementation=STAGED,
    inputs=("audio", *PLACE),
    optional_inputs=("gender",),
    params=OwnDialogueParams,
    profiles={"cpu": {"frames": CPU_FRAMES, "turns": CPU_TURNS}},
    citation="after Verkholyak 2021, section 5.2",
    notes=(
        OWN_NOTE,
        "The second stage learns from held-out predictions of the first, by three folds of the "
        "training part's groups.",
        *FRAME_NOTES,
        *TURN_NOTES,
    ),
)
FRAME_LSTM = SourceSpec(
    name="frame_lstm",
    summary="An LSTM on 3 s of ComParE frames, trained on another corpus's continuous ratings",
    implementation=STAGED,
    inputs=("audio",),
    optional_inputs=PLACE,
    targets=("classification",),
    params=SourceParams,
    profiles={"cpu": {"frames": CPU_FRAMES}},
    citation=CITATION,
    notes=(*FRAME_NOTES, *SOURCE_NOTES),
    extra_training_data=CREATIVE_IT,
)
DIALOGUE_LSTM = FRAME_LSTM.replace(
    name="dialogue_lstm",
    summary="frame_lstm, refined by an LSTM on the speaker's and the partner's turns",
    inputs=DIALOGUE_LSTM_SELF.inputs,
    optional_inputs=DIALOGUE_LSTM_SELF.optional_inputs,
    params=SourceDialogueParams,
    family="dialogue_lstm",
    profiles=DIALOGUE_LSTM_SELF.profiles,
    notes=(
        *FRAME_LSTM.notes,
        *TURN_NOTES,
        "On a task without mean ratings, the second stage regresses the centres of the classes.",
    ),
)


def _adapted(spec: ModelSpec) -> ModelSpec:
    summary = f"{spec.name} with PCA-CCA between the source corpus and the task"
    return spec.preset(f"{spec.name}_cca", summary, components=80).replace(
        notes=(*spec.notes, CCA_NOTE)
    )


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        FRAME_LSTM_SELF,
        DIALOGUE_LSTM_SELF,
        FRAME_LSTM,
        _adapted(FRAME_LSTM),
        DIALOGUE_LSTM,
        _adapted(DIALOGUE_LSTM),
    ]
