"""RAVDESS: 24 actors say two English sentences with eight emotions."""

from harness import Corpus, Download, ExternalTest, Protocol, Target, TaskSpec, hookimpl

# In the order of their codes, and under EmoDB's names where it has them.
EMOTIONS = ("neutral", "calm", "happiness", "sadness", "anger", "fear", "disgust", "surprise")
COUNTS = dict.fromkeys(EMOTIONS, 192) | {"neutral": 96}
SIX_COUNTS = {emotion: 48 for emotion in EMOTIONS if emotion not in ("calm", "surprise")}

RAVDESS = Corpus(
    name="ravdess",
    title="RAVDESS",
    access="open",
    citation=(
        "Livingstone and Russo 2018. The Ryerson Audio-Visual Database of Emotional Speech and "
        "Song (RAVDESS). PLoS ONE 13(5), e0196391."
    ),
    terms="CC BY-NC-SA 4.0: not for commercial use.",
    obtain="Its audio-only speech archive is at https://zenodo.org/record/1188976.",
    language="en",
    downloads=(
        Download(
            "https://codeload.github.com/ZenvilleErasmus/RAVDESS-emotions-speech-audio-only/"
            "tar.gz/29dc10e08b419f805a29c691c4dbc03da0b2b43e",
            "ravdess.tar.gz",
            sha256=None,
        ),
    ),
    stand_in=f"{__name__}.stand_in:write",
)

# A corpus of its own, so that neither its folder nor its 13 GB are asked of users of the audio.
RAVDESS_VIDEO = Corpus(
    name="ravdess_video",
    title="RAVDESS's video",
    access="open",
    citation=RAVDESS.citation,
    terms=RAVDESS.terms,
    obtain=(
        "Download Video_Speech_Actor_01.zip to Video_Speech_Actor_24.zip, about 13 GB, from "
        "https://zenodo.org/record/1188976 into one folder."
    ),
    language="en",
    stand_in=f"{__name__}.stand_in:write_videos",
)

FROM_EMODB = ExternalTest(
    train_on="emodb",
    test_on="ravdess_six",
    summary="Six acted emotions: from German to English",
)


@hookimpl
def bench_tasks() -> list[TaskSpec]:
    # No fingerprint: the loader has met only the clips of `ravdess_six`.
    strict = Protocol(
        name="strict",
        summary="stratified 5-fold by actor",
        scheme="k_fold",
        n_samples=sum(COUNTS.values()),
    )
    eight = TaskSpec(
        name="ravdess",
        summary="Eight acted emotions from a spoken English sentence",
        corpus=RAVDESS,
        inputs=("audio",),
        target=Target(name="emotion", classes=EMOTIONS),
        main_metric="uar",
        protocols=(strict,),
        loader=f"{__name__}.loader:load",
        demographics=True,
    )
    six = eight.replace(
        name="ravdess_six",
        summary="The six emotions that RAVDESS shares with EmoDB, strongly acted",
        target=Target(name="emotion", classes=tuple(SIX_COUNTS)),
        protocols=(
            strict.replace(
                n_samples=sum(SIX_COUNTS.values()), fingerprint="c1d8a50f09303e5f0a75e15509ac6e10"
            ),
        ),
        options={"only_six": True},
        external_tests=(FROM_EMODB,),
    )
    video = eight.replace(
        name="ravdess_video",
        summary="Eight acted emotions from the voice and face in a spoken English sentence",
        corpus=RAVDESS_VIDEO,
        inputs=("audio", "video"),
        loader=f"{__name__}.loader:load_videos",
    )
    return [eight, six, video]
