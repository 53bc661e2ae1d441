"""Reading RAMAS as distributed. A sample is an interval on whose emotion enough raters agree.

Each emotion is agreed on by itself, as in the thesis, so intervals of two emotions may overlap.
None is left out for that, or for being short.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from harness import (
    Audio,
    BenchError,
    CorpusFiles,
    Problems,
    Sample,
    UnavailableError,
    Video,
    one_per_key,
    read_audio,
    read_video,
)

from ..reading import AUDIO, TABLE, VIDEO, Span, only_file
from . import SENTIMENTS
from .agreement import Mark, Marks, agreed, ratings
from .fixed_split import tested_dialogues
from .tables import RECORDING, dialogue_of, read_actor_groups, read_marks

R = TypeVar("R", Audio, Video)

ADVICE = "Give Data/Audio and Annotations_by_emotions, then run `bench data check ramas`."
CLOSE_UP = f"_video{VIDEO}"  # the whole scene's is called _web

# The tables of shame, tiredness and the social roles are not read.
EMOTIONS = {
    "Angry": "anger",
    "Disgusted": "disgust",
    "Happy": "happiness",
    "Neutral": "neutral",
    "Sad": "sadness",
    "Scared": "fear",
    "Surprised": "surprise",
}


class Interval(NamedTuple):
    start: float
    end: float
    emotion: str
    only: Literal["train", "test"] | None
    recording: str


def load_sentiments(root: Path, *levels: Any, **options: Any) -> list[Sample]:
    return [
        replace(
            sample,
            target=SENTIMENTS[str(sample.target)],
            ratings=tuple(SENTIMENTS[emotion] for emotion in sample.ratings),
        )
        for sample in load_emotions(root, *levels, **options)
    ]


def load_emotions(
    root: Path,
    agreement: int,
    train_agreement: int | None,
    *,
    fixed_split: bool = False,
    with_video: bool = False,
) -> list[Sample]:
    files, problems = CorpusFiles(root), Problems("ramas", ADVICE)
    marks = _marks(files, problems)
    if with_video and marks and not files.find(RECORDING + CLOSE_UP):
        raise UnavailableError(
            f"ramas_video: {root} holds no close-up video, such as "
            "Data/Video_close/10dec_D11_1_Video.mov. The task ramas needs none."
        )
    sounds = _read(files, marks, f"_mic{AUDIO}", "_mic.wav", read_audio, problems)
    videos = _read(files, marks, CLOSE_UP, "_Video.mov", read_video, problems) if with_video else {}
    actor_groups = {} if fixed_split else _actor_groups(files, sorted(marks), problems)
    tested = tested_dialogues(marks) if fixed_split else set()

    # By content: where a microphone failed, the partner's recording stands in for it.
    intervals: dict[Audio, list[Interval]] = defaultdict(list)
    for name, (_, sound) in sounds.items():
        levels = agreement, train_agreement or agreement
        if fixed_split:  # a dialogue is cut only at the level of its own side
            levels = (levels[0 if dialogue_of(name) in tested else 1],) * 2
        intervals[sound] += _intervals(name, marks[name], *levels)

    samples = []
    for sound, cuts in intervals.items():
        for tie, (start, end, emotion, only, name) in _with_ties(cuts):
            origin = f"{sounds[name][0]}, {emotion} from {start} to {end} s"
            dialogue = dialogue_of(name)
            inputs: dict[str, Any] = {"dialogue": dialogue, "turn_order": start}
            with problems.at(origin):
                inputs["audio"] = sound.excerpt([_within(sound, start, end)])
            if name in videos:
                file, video = videos[name]
                with problems.at(file):
                    inputs["video"] = video.excerpt(*_within(video, start, end))
            samples.append(
                Sample(
                    inputs,
                    emotion,
                    actor_groups.get(name, dialogue),
                    split=("test" if dialogue in tested else "train") if fixed_split else None,
                    origin=origin,
                    only=only,
                    tie=tie,
                    ratings=ratings(marks[name], (start, end), emotion),
                )
            )
    problems.raise_if_any()
    return samples


def _read(
    files: CorpusFiles,
    recordings: Iterable[str],
    ending: str,
    usual_ending: str,
    read: Callable[[Path], R],
    problems: Problems,
) -> dict[str, tuple[str, R]]:
    """For each recording, the name of its file with that ending, and what the file holds."""
    found = files.find(RECORDING + ending)
    by_recording = one_per_key(found, lambda file: file.match["recording"].lower(), problems)
    contents = {}
    for name in recordings:
        file = by_recording.get(name)
        with problems.at(file.name if file else name + usual_ending):
            if not file:
                raise BenchError("is missing")
            contents[name] = file.name, read(file.path)
    return contents


def _within(whole: Audio | Video, start: float, end: float) -> Span:
    """A mark may outlast the sound or the pictures. One that starts after them stays an error."""
    return start, min(end, whole.duration) if start < whole.duration else end


def _marks(files: CorpusFiles, problems: Problems) -> dict[str, dict[str, list[Mark]]]:
    """By recording, then by emotion."""
    marks: dict[str, dict[str, list[Mark]]] = defaultdict(dict)
    for title, emotion in EMOTIONS.items():
        found = files.find(f"data_(?P<emotion>{title}){TABLE}")
        if table := only_file(found, f"Annotations_by_emotions/data_{title}.csv", problems):
            with problems.at(table.name):
                for recording, own in read_marks(table, problems).items():
                    marks[recording][emotion] = own
    return marks


def _actor_groups(
    files: CorpusFiles, recordings: Sequence[str], problems: Problems
) -> dict[str, str]:
    """Empty without a table of actors: the corpus has none."""
    found = files.find(f"actors{TABLE}")
    if found and (table := only_file(found, "actors.csv", problems)):
        with problems.at(table.name):
            actor_groups = read_actor_groups(table, problems)
            if unnamed := [name for name in recordings if name not in actor_groups]:
                raise BenchError(f"it names no actor for {', '.join(unnamed)}")
            return actor_groups
    return {}


def _intervals(
    recording: str, marks: Marks, test_level: int, train_level: int
) -> Iterator[Interval]:
    for emotion, own in marks.items():
        tested, learnt = set(agreed(own, test_level)), set(agreed(own, train_level))
        yield from (Interval(*span, emotion, None, recording) for span in tested & learnt)
        yield from (Interval(*span, emotion, "test", recording) for span in tested - learnt)
        yield from (Interval(*span, emotion, "train", recording) for span in learnt - tested)


def _with_ties(intervals: Sequence[Interval]) -> Iterator[tuple[str, Interval]]:
    """Each interval, with a name shared by those that overlap it, directly or through others."""
    tie, reach = "", 0.0
    for interval in sorted(intervals, key=lambda interval: interval.start):
        if interval.start >= reach:
            tie = f"{interval.recording} from {interval.start}"
        reach = max(reach, interval.end)
        yield tie, interval
