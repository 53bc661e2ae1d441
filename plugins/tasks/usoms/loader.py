"""Reading USoMS-e as distributed. A sample is a story: its chunks joined, and its transcript."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from harness import (
    Audio,
    BenchError,
    CorpusFile,
    CorpusFiles,
    Problems,
    Sample,
    join_audio,
    one_per_key,
    read_audio,
    read_text,
)

from ..reading import AUDIO
from . import Transcripts
from .labels import CHUNK, STORY, Story, read_stories

ADVICE = "Give all of ComParE2020_Elderly, then run `bench data check usoms_valence`."

# Both kinds of transcript have the same file names, so the folder's name decides.
FOLDER_WORDS = {"manual": "manu|hand", "machine": "auto|asr|machine|google"}


Split = Literal["train", "validation", "test"]


def load(
    root: Path,
    column: str,
    transcripts: Transcripts,
    train_transcripts: Transcripts | None,
    splits: Mapping[str, Split],
) -> list[Sample]:
    """`splits` names the partitions to read, and the part that each plays.

    With `train_transcripts` a story is two samples: one to learn from, and one to score.
    """
    files, problems = CorpusFiles(root), Problems("usoms", ADVICE)
    stories = read_stories(files, column, problems)
    found = files.find(f"wav/{CHUNK}{AUDIO}")
    chunks = one_per_key(
        (file for file in found if file.match["partition"].lower() in splits),
        lambda file: _chunk_name(file.match["partition"], int(file.match["number"])),
        problems,
    )
    uses: dict[Transcripts, Literal["train", "test"] | None] = {transcripts: None}
    if train_transcripts:
        uses = {transcripts: "test", train_transcripts: "train"}
    texts = {kind: _transcripts(files, kind, problems) for kind in uses}

    samples = []
    for name, story in stories.items():
        if story.partition not in splits:
            continue
        audio = _take_recording(name, story, chunks, problems)
        for kind, only in uses.items():
            if not (file := texts[kind].get(name)):
                problems.add(f"{name}: it has no {kind} transcript")
                continue
            with problems.at(file.name):
                if not (text := read_text(file.path)).strip():
                    raise BenchError("is empty")
                inputs = {"audio": audio, "text": text, "speaker": story.speaker}
                split, origin = splits[story.partition], f"{name}, {kind}" if only else name
                samples.append(
                    Sample(inputs, story.level, story.speaker, split, origin=origin, only=only)
                )
    for chunk in chunks.values():
        problems.add(f"{chunk.name}: it has no row in lab/labels.csv")
    problems.raise_if_any()
    return samples


def _take_recording(
    name: str, story: Story, chunks: dict[str, CorpusFile], problems: Problems
) -> Audio | None:
    """Join the story's chunks, and take them out of `chunks`: none is part of two stories."""
    clips = []
    for chunk in (_chunk_name(story.partition, number) for number in sorted(story.chunks)):
        if file := chunks.pop(chunk, None):
            with problems.at(file.name):
                clips.append(read_audio(file.path))
        else:
            problems.add(f"{name}: wav/{chunk}.wav is missing, or is another story's too")
    return join_audio(clips) if clips else None


def _chunk_name(partition: str, number: int) -> str:
    return f"{partition.lower()}_{number:04}"


def _transcripts(files: CorpusFiles, kind: str, problems: Problems) -> dict[str, CorpusFile]:
    """By story. A folder that names neither kind, or both, is never read."""
    found = files.find(rf"(?P<folder>[^/]+)/(?:(?:train|devel|test)/)?{STORY}\.txt")
    chosen = [file for file in found if _kinds(file.match["folder"]) == [kind]]
    if not chosen:
        folders = ", ".join(sorted({file.match["folder"] for file in found}))
        problems.add(
            f"there are no {kind} transcripts. Put them in a folder named {kind}"
            + (f": nothing says that those in {folders} are {kind}" if folders else "")
        )
        problems.raise_if_any()
    return one_per_key(chosen, lambda file: file.match["story"].upper(), problems)


def _kinds(folder: str) -> list[str]:
    return [
        kind
        for kind, words in FOLDER_WORDS.items()
        if re.search(f"(?<![a-z])(?:{words})", folder, re.IGNORECASE)
    ]
