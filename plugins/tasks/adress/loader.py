"""Reading ADReSS as distributed: a recording and a CHAT transcript for each speaker."""

from collections.abc import Set
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness import BenchError, CorpusFiles, Problems, Sample, read_chat, read_table

from ..challenge import (
    Challenge,
    SpeakerFile,
    SpeakerLabels,
    add_labels,
    find_labels,
    parse_diagnosis,
    parse_mmse,
    read_recording,
)
from ..reading import AUDIO, TABLE

FOLDERS = {"cc": "control", "cd": "dementia"}
TEST_LABELS = {"0": "control", "1": "dementia"}
SPEAKER = r"(?:(?P<folder>cc|cd)/)?(?P<speaker>S\d+)"


def _read_transcript(path: Path) -> dict[str, object]:
    chat = read_chat(path)
    return {"text": chat.text, "spoken": chat.spoken, "turns": chat.turns}


def _read_training_labels(files: CorpusFiles, problems: Problems) -> SpeakerLabels:
    by_speaker: SpeakerLabels = {}
    for folder, diagnosis in FOLDERS.items():
        tables = files.find(f"{folder}_meta_data{TABLE}")
        if not tables:
            problems.add(f"train/{folder}_meta_data.txt is missing")
        for file in tables:
            with problems.at(file.name):
                for row in read_table(file.path, header={"id", "mmse"}.issubset).rows:
                    with problems.at(f"{file.name}, row {row.number}"):
                        add_labels(by_speaker, row.cells["id"], diagnosis=diagnosis)
                        add_labels(by_speaker, row.cells["id"], mmse=parse_mmse(row.cells["mmse"]))
    return by_speaker


def _read_test_labels(files: CorpusFiles, speakers: Set[str], problems: Problems) -> SpeakerLabels:
    by_speaker: SpeakerLabels = {}
    # With ID and Label alone, it could be somebody's predictions.
    for where, cells in find_labels(files, ["id", "label", "mmse"], speakers, problems):
        with problems.at(where):
            diagnosis = parse_diagnosis(cells["label"], TEST_LABELS)
            add_labels(by_speaker, cells["id"], diagnosis=diagnosis, mmse=parse_mmse(cells["mmse"]))
    return by_speaker


def _read_attributes(files: CorpusFiles, with_test: bool) -> dict[str, dict[str, str]]:
    """By speaker. The test labels may give gender as a code; the archives' own tables name it."""
    attributes = {}
    for file in files.find(f"(?:c[cd]_){'?' if with_test else ''}meta_data{TABLE}"):
        with suppress(BenchError):  # no run needs them, so a table without them stops none
            for row in read_table(file.path, header={"id", "age", "gender"}.issubset).rows:
                cells = row.cells
                attributes[cells["id"].upper()] = {"gender": cells["gender"], "age": cells["age"]}
    return attributes


ADRESS = Challenge(
    name="adress",
    advice="Unpack both ADReSS archives into one folder, then run `bench data check adress`.",
    example="train/Full_wave_enhanced_audio/cc/S001.wav",
    folders=FOLDERS,
    parts=(
        SpeakerFile("recording", f"Full_wave_enhanced_audio/{SPEAKER}{AUDIO}", read_recording),
        SpeakerFile("transcript", rf"transcription/{SPEAKER}\.cha", _read_transcript),
    ),
    read_training_labels=_read_training_labels,
    read_test_labels=_read_test_labels,
)


def load(root: Path, target: str, with_test: bool) -> list[Sample]:
    files = CorpusFiles(root)
    samples = ADRESS.read(files, target, with_test)
    attributes = _read_attributes(files, with_test)
    return [replace(s, attributes=attributes.get(str(s.group), {})) for s in samples]
