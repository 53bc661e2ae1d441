"""Reading RAVDESS's speech, whose file names are seven codes.

`03-01-05-02-01-01-12.wav` is audio only, speech, anger, strong, sentence 1, take 1 and actor 12.
With sound and video, the first code is 01.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from harness import (
    CorpusFile,
    CorpusFiles,
    Problems,
    Sample,
    UnavailableError,
    one_per_key,
    read_audio,
    read_video,
)

from ..reading import AUDIO, VIDEO, check_counts, corpus_not_found
from . import COUNTS, EMOTIONS, RAVDESS_VIDEO, SIX_COUNTS

ADVICE = "`bench data fetch ravdess` downloads the whole corpus."

SPEECH = r"01-0(?P<emotion>[1-8])-0(?P<intensity>[12])-0[12]-0(?P<take>[12])-(?P<actor>\d\d)"
CLIP, VIDEO_CLIP = f"(?P<stem>03-{SPEECH}){AUDIO}", f"(?P<stem>01-{SPEECH}){VIDEO}"


def load(root: Path, only_six: bool = False) -> list[Sample]:
    files, problems = CorpusFiles(root), Problems("ravdess", ADVICE)
    if not (found := files.find(CLIP)):
        raise corpus_not_found(files, "clips", "03-01-01-01-01-01-01.wav", problems)
    if only_six:
        found = [*filter(_is_of_six, found)]
    elif all(map(_is_of_six, found)):
        raise UnavailableError(f"ravdess: {root} holds only clips of ravdess_six.\n{ADVICE}")
    return _samples(found, {"audio": read_audio}, SIX_COUNTS if only_six else COUNTS, problems)


def load_videos(root: Path) -> list[Sample]:
    files, problems = CorpusFiles(root), Problems("ravdess_video", RAVDESS_VIDEO.obtain)
    if not (found := files.find(VIDEO_CLIP)):
        raise corpus_not_found(files, "videos with sound", "01-01-01-01-01-01-01.mp4", problems)
    return _samples(found, {"audio": read_audio, "video": read_video}, COUNTS, problems)


def _samples(
    found: Sequence[CorpusFile],
    readers: Mapping[str, Callable[[Path], Any]],
    counts: Mapping[str, int],
    problems: Problems,
) -> list[Sample]:
    clips = one_per_key(found, lambda file: file.match["stem"], problems)
    samples = []
    for stem, clip in clips.items():
        actor = clip.match["actor"]
        with problems.at(clip.name):
            samples.append(
                Sample(
                    {name: read(clip.path) for name, read in readers.items()},
                    _emotion(clip),
                    group=actor,
                    origin=clip.name,
                    name=stem,
                    attributes={"gender": "male" if int(actor) % 2 else "female"},
                )
            )
    check_counts(samples, map(_emotion, clips.values()), counts, problems)
    problems.raise_if_any()
    return samples


def _emotion(clip: CorpusFile) -> str:
    return EMOTIONS[int(clip.match["emotion"]) - 1]


def _is_of_six(clip: CorpusFile) -> bool:
    """The first take at strong intensity. Neutral has only the normal one."""
    strongest = clip.match["intensity"] == "2" or _emotion(clip) == "neutral"
    return _emotion(clip) in SIX_COUNTS and strongest and clip.match["take"] == "1"
