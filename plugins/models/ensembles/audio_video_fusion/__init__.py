"""The weighted fusion of voice and face: Verkholyak 2021, sections 7.3.1 and 7.4.1."""

from harness import EnsembleParams, EnsembleSpec, ModelNames, ModelSpec, hookimpl


class AudioVideoParams(EnsembleParams):
    roles = ("audio", "video")

    members: ModelNames = ("lld_lstm", "face_efficientnet")


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        EnsembleSpec(
            name="audio_video_fusion",
            summary="A weighted sum of the LSTM on the voice and EfficientNet on the face",
            implementation=f"{__name__}.model:AudioVideoFusion",
            inputs=("audio", "video"),
            params=AudioVideoParams,
            citation="Verkholyak 2021, sections 7.3.1 and 7.4.1",
            notes=(
                "The members are the thesis's: lld_lstm and face_efficientnet. "
                "members=AUDIO,VIDEO chooses any two installed models instead.",
                "The thesis does not say how it fuses them. This is its rule for sound and words: "
                "a weighted sum of probabilities, in steps of 0.1.",
                "The validation part's UAR, or squared error, picks the weights, with members that "
                "have not seen it, and a tie goes to those nearest a half. The members then learn "
                "from both parts. Each unit's fusion.json gives the weights.",
                "A sample without a face is predicted from its sound alone.",
            ),
        )
    ]
