"""Shortcut baselines: each sees only something that should not reveal the disorder.

Judge a model by how much it gains over these.
"""

from typing import Self

from pydantic import Field, PositiveFloat, model_validator

from harness import ModelSpec, hookimpl

from ...transfer.probes import ProbeParams


class MainsParams(ProbeParams):
    low: PositiveFloat = 48  # Hz
    high: PositiveFloat = 52

    @model_validator(mode="after")
    def _check_band(self) -> Self:
        if self.low >= self.high:
            raise ValueError("low must lie below high")
        return self


class KeywordParams(ProbeParams):
    keywords: tuple[str, ...] = Field(default=("depress",), min_length=1)


class SilenceParams(ProbeParams):
    share: float = Field(default=0.1, gt=0, le=1)  # of a recording's frames, the quietest


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        ModelSpec(
            name="shortcut_mains_band",
            summary="Only the EEG's power around the mains frequency, 48 to 52 Hz",
            implementation=f"{__name__}.mains_band:MainsBand",
            version=2,
            oldest_saved_version=1,
            inputs=("eeg",),
            params=MainsParams,
            values={"c": 10},  # as in spectral_svm, which sees the whole spectrum
            notes=("Where the mains run at 60 Hz, set low=58 and high=62.",),
            floor=True,
            deterministic=True,
        ),
        ModelSpec(
            name="shortcut_keyword",
            summary='Only whether the text holds "depress"',
            implementation=f"{__name__}.keyword:Keyword",
            inputs=("text",),
            params=KeywordParams,
            values={"head": "linear", "balanced": False},
            notes=(
                "A keyword counts in any letter case, and as part of a word.",
                "For texts that are not in English, set keywords. Texts in another script than "
                "the keywords' are refused.",
            ),
            floor=True,
            deterministic=True,
        ),
        ModelSpec(
            name="shortcut_length",
            summary="Only how long the text or the recording is",
            implementation=f"{__name__}.length:Length",
            version=2,
            oldest_saved_version=1,
            inputs=(),
            optional_inputs=("text", "audio", "video", "eeg"),
            params=ProbeParams,
            values={"balanced": False},
            notes=("It measures what the corpus itself has, so it needs no transcription.",),
            floor=True,
            deterministic=True,
        ),
        ModelSpec(
            name="shortcut_silence",
            summary="Only the spectrum of a recording's quietest tenth: the room and microphone",
            implementation=f"{__name__}.silence:Silence",
            version=2,
            oldest_saved_version=1,
            inputs=("audio",),
            params=SilenceParams,
            notes=(
                "It is not told how much silence there is, as pausing can be a symptom.",
                "In a clip that is cut close around its words, the quietest frames hold some "
                "speech.",
            ),
            floor=True,
            deterministic=True,
        ),
        ModelSpec(
            name="shortcut_demographics",
            summary="Only the person's age and sex",
            implementation=f"{__name__}.confounds:Demographics",
            inputs=("demographics",),
            params=ProbeParams,
            values={"head": "linear"},
            floor=True,
            deterministic=True,
        ),
        ModelSpec(
            name="shortcut_recording",
            summary="Only how it was recorded: the format, rate, channels, duration and date",
            implementation=f"{__name__}.confounds:Recording",
            inputs=("recording",),
            notes=("It sees the files as they were, before a study is brought to one form.",),
            floor=True,
            deterministic=True,
        ),
        ModelSpec(
            name="shortcut_interviewer",
            summary="Only how often and how long the interviewer speaks",
            implementation=f"{__name__}.interviewer:Interviewer",
            version=2,
            oldest_saved_version=1,
            inputs=("turns",),
            params=ProbeParams,
            notes=(
                "It has the lengths of the interviewer's turns, not their words or sound.",
                "Where a protocol cuts the interviewer out, it has nothing and stays at chance.",
            ),
            floor=True,
            deterministic=True,
        ),
    ]
