"""Emotion from the sound of an utterance: Verkholyak 2021, sections 7.2.1 and 7.3.1."""

from typing import Literal

from pydantic import PositiveInt

from harness import ModelSpec, Range, Recipe, hookimpl

from ...transfer.probes import ProbeParams


class AcousticParams(ProbeParams):
    head: Literal["linear", "linear_svm", "rbf_svm"] = "linear"
    feature_set: Literal["IS10", "IS13"] = "IS13"
    scaling: Literal["z_score", "min_max", "unscaled"] = "z_score"
    components: PositiveInt | None = 300  # of the PCA, at most; None for no PCA


class LldParams(Recipe):
    window_frames: PositiveInt = 300  # a frame every 10 ms

    smoke = {**Recipe.smoke, "window_frames": 32}


PCA_NOTE = (
    "The thesis finds 50 to 300 components best, by the case. There are 300 here, or as many as "
    "there are training samples. C and the balanced class weights are assumed."
)

IS13_LOGREG = ModelSpec(
    name="is13_logreg",
    summary="The 6373 IS13 ComParE functionals, z-scored and reduced by PCA, under a linear model",
    implementation=f"{__name__}.functionals:ReducedFunctionals",
    inputs=("audio",),
    params=AcousticParams,
    ranges={
        "components": Range(50, 300),
        "scaling": ("z_score", "min_max"),
        "c": Range(1e-3, 10, log=True),
    },
    deterministic=True,
    citation="Verkholyak 2021, sections 7.2.1 and 7.4.2",
    notes=(
        PCA_NOTE,
        "scaling and components give the other rows of tables 7.4 and 7.5. Their baseline is "
        "scaling=unscaled with components=null.",
        "The linear model is logistic regression, or ridge regression for a number.",
    ),
)
IS10_LOGREG = IS13_LOGREG.preset(
    "is10_logreg",
    "The 1582 IS10 functionals, z-scored and reduced by PCA, under a linear model",
    feature_set="IS10",
)
IS13_PCA_SVM = IS13_LOGREG.preset(
    "is13_pca_svm",
    "300 principal components of the IS13 ComParE functionals under a linear SVM",
    head="linear_svm",
    c=0.01,
).replace(
    version=2,
    oldest_saved_version=1,
    citation="Verkholyak 2021, section 7.3.1",
    notes=("The linear kernel, C, the z-scoring and the balanced class weights are assumed.",),
)
LLD_LSTM = ModelSpec(
    name="lld_lstm",
    summary="The frame-level LSTM on eGeMAPS descriptors, MFCCs and the MFCCs' deltas",
    implementation=f"{__name__}.lstm:LldLstm",
    inputs=("audio",),
    params=LldParams,
    values={
        "optimizer": "rmsprop",
        "batch_size": 32,
        "clip_norm": 1,
        "patience": 10,
        "balanced": ("main",),
    },
    profiles={"cpu": {"window_frames": 100, "epochs": 30, "patience": 5}},
    citation="Verkholyak 2021, section 7.3.1",
    notes=(
        "The thesis speaks of 88 eGeMAPS features a frame, but those are functionals. A frame here "
        "is eGeMAPS's 25 descriptors, and ComParE's 14 MFCCs with their deltas, standardised.",
        "The layers, the optimiser and the windows of 3 s (1 s in the cpu profile) are those of "
        "section 5.3. The rest of the recipe is assumed.",
        "A recording's prediction is the mean of its windows'. The last window ends with the "
        "recording, and a shorter recording is repeated to fill one.",
    ),
)


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [IS10_LOGREG, IS13_LOGREG, IS13_PCA_SVM, LLD_LSTM]
