"""Reading RAMAS as distributed. A sample is an interval on whose emotion enough raters agree.

Each emotion is agreed on by itself, as in the thesis, so intervals of two emotions may overlap.
None is left out for that, or for being short.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from harness import Audio, BenchError, CorpusFiles, Problems, Sample, one_per_key, read_audio

from ..reading import AUDIO, TABLE, only_file
from . import SENTIMENTS
from .agreement import Mark, agreed
from .tables import RECORDING, dialogue_of, read_actor_groups, read_marks

ADVICE = "Give Data/Audio and Annotations_by_emotions, then run `bench data check ramas`."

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


def load_sentiments(root: Path, agreement: int, train_agreement: int | None) -> list[Sample]:
    samples = load_emotions(root, agreement, train_agreement)
    return [replace(sample, target=SENTIMENTS[str(sample.target)]) for sample in samples]


def load_emotions(root: Path, agreement: int, train_agreement: int | None) -> list[Sample]:
    files, problems = CorpusFiles(root), Problems("ramas", ADVICE)
    marks = _marks(files, problems)
    found = files.find(f"{RECORDING}_mic{AUDIO}")
    recordings = one_per_key(found, lambda file: file.match["recording"].lower(), problems)
    actor_groups = _actor_groups(files, sorted(marks), problems)

    # By content: where a microphone failed, the partner's recording stands in for it.
    intervals: dict[Audio, list[Interval]] = defaultdict(list)
    for name, own in marks.items():
        with problems.at(recordings[name].name if name in recordings else f"{name}_mic.wav"):
            if name not in recordings:
                raise BenchError("is missing")
            whole = read_audio(recordings[name].path)
            intervals[whole] += _intervals(name, own, agreement, train_agreement or agreement)

    samples = []
    for whole, cuts in intervals.items():
        for tie, (start, end, emotion, only, name) in _with_ties(cuts):
            origin = f"{recordings[name].name}, {emotion} from {start} to {end} s"
            with problems.at(origin):
                # The marks were made on the video, which may outlast the sound.
                stop = min(end, whole.duration) if start < whole.duration else end
                audio = whole.excerpt([(start, stop)])
                inputs = {"audio": audio, "dialogue": dialogue_of(name), "turn_order": start}
                group = actor_groups.get(name, dialogue_of(name))
                samples.append(Sample(inputs, emotion, group, origin=origin, only=only, tie=tie))
    problems.raise_if_any()
    return samples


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
    recording: str, marks: Mapping[str, Sequence[Mark]], test_level: int, train_level: int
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
