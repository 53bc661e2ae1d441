"""Reading ADReSSo as distributed: a recording and a table of who speaks when for each speaker."""

from collections.abc import Set
from pathlib import Path

from harness import BenchError, CorpusFiles, Problems, Sample, Turn, parse_number, read_table

from ..challenge import (
    NOT_GIVEN,
    Challenge,
    SpeakerFile,
    SpeakerLabels,
    add_labels,
    find_labels,
    parse_diagnosis,
    parse_mmse,
    read_recording,
)
from ..reading import AUDIO, TABLE, only_file

FOLDERS = {"cn": "control", "ad": "dementia"}
LABELS = FOLDERS | {"control": "control", "probablead": "dementia"}
SCORES = "adresso-train-mmse-scores"

# adrso024 or adrsdt15. The progression task, which may lie beside this one, has adrsp003.
SPEAKER = r"(?:(?P<folder>ad|cn)/)?(?P<speaker>adrs(?!p)[a-z]*\d+)"


def _read_segmentation(path: Path) -> dict[str, object]:
    turns, problems = [], Problems("its rows")
    for row in read_table(path, header={"speaker", "begin", "end"}.issubset).rows:
        times = row.cells["begin"], row.cells["end"]
        if {time.upper() for time in times} <= NOT_GIVEN:  # an utterance that was never timed
            continue
        with problems.at(f"row {row.number}"):
            begin, end = map(parse_number, times)
            if not (0 <= begin <= end and begin.is_integer() and end.is_integer()):
                raise BenchError(f"{' to '.join(times)} is no stretch in whole milliseconds")
            speaker = row.cells["speaker"]
            if not (speaker.isascii() and speaker.isalnum()):
                raise BenchError(f"the speaker is {speaker!r}, not a code such as PAR or INV")
            turns.append(Turn(begin / 1000, end / 1000, speaker.upper() == "PAR"))
    if problems.found:
        raise BenchError("; ".join(problems.found))
    return {"turns": tuple(sorted(turns))}


def _read_training_labels(files: CorpusFiles, problems: Problems) -> SpeakerLabels:
    by_speaker: SpeakerLabels = {}
    if file := only_file(files.find(SCORES + TABLE), f"train/{SCORES}.csv", problems):
        with problems.at(file.name):
            for row in read_table(file.path, header={"adressfname", "mmse", "dx"}.issubset).rows:
                with problems.at(f"{file.name}, row {row.number}"):
                    speaker = row.cells["adressfname"]
                    add_labels(
                        by_speaker, speaker, diagnosis=parse_diagnosis(row.cells["dx"], LABELS)
                    )
                    add_labels(by_speaker, speaker, mmse=parse_mmse(row.cells["mmse"]))
    return by_speaker


def _read_test_labels(files: CorpusFiles, speakers: Set[str], problems: Problems) -> SpeakerLabels:
    by_speaker: SpeakerLabels = {}
    for where, cells in find_labels(files, ["id", "dx"], speakers, problems):
        with problems.at(where):
            add_labels(by_speaker, cells["id"], diagnosis=parse_diagnosis(cells["dx"], LABELS))
    for where, cells in find_labels(files, ["id", "mmse"], speakers, problems):
        with problems.at(where):
            add_labels(by_speaker, cells["id"], mmse=parse_mmse(cells["mmse"]))
    return by_speaker


ADRESSO = Challenge(
    name="adresso",
    advice=(
        "Unpack both of ADReSSo's diagnosis archives into one folder, "
        "then run `bench data check adresso`."
    ),
    example="diagnosis/train/audio/ad/adrso024.wav",
    folders=FOLDERS,
    parts=(
        SpeakerFile("recording", f"audio/{SPEAKER}{AUDIO}", read_recording),
        SpeakerFile("segmentation", f"segmentation/{SPEAKER}{TABLE}", _read_segmentation),
    ),
    read_training_labels=_read_training_labels,
    read_test_labels=_read_test_labels,
)


def load(root: Path, target: str, with_test: bool) -> list[Sample]:
    return ADRESSO.read(CorpusFiles(root), target, with_test)
