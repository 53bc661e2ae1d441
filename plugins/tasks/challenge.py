"""Reading an ADReSS challenge: a few files for each speaker, and tables of their labels.

Training files lie in a folder for each diagnosis. Test files lie in neither, and their labels come
separately, under many names.
"""

from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from harness import (
    BenchError,
    CorpusFile,
    CorpusFiles,
    NoHeaderError,
    Problems,
    Sample,
    one_per_key,
    parse_number,
    read_audio,
    read_table,
)

from .dementia import DIAGNOSIS, MMSE, labels
from .reading import TABLE, corpus_not_found

SpeakerLabels = dict[str, dict[str, Any]]  # by speaker: the diagnosis and the MMSE score, if given

NOT_GIVEN = {"", "NA", "N/A"}


class SpeakerFile(NamedTuple):
    """A file that each speaker has. `pattern` has the groups `speaker` and `folder`."""

    noun: str
    pattern: str
    read: Callable[[Path], Mapping[str, object]]  # gives inputs


@dataclass(frozen=True)
class Challenge:
    name: str
    advice: str
    example: str  # the path of a training recording
    folders: Mapping[str, str]  # the diagnosis that each stands for
    parts: Sequence[SpeakerFile]
    read_training_labels: Callable[[CorpusFiles, Problems], SpeakerLabels]
    read_test_labels: Callable[[CorpusFiles, Set[str], Problems], SpeakerLabels]

    def read(self, files: CorpusFiles, target: str, with_test: bool) -> list[Sample]:
        problems = Problems(self.name, self.advice)
        files_of: dict[str, dict[SpeakerFile, CorpusFile]] = {}
        for part in self.parts:
            found = [file for file in files.find(part.pattern) if with_test or folder_of(file)]
            for speaker, file in one_per_key(found, speaker_of, problems).items():
                files_of.setdefault(speaker, {})[part] = file
        in_test = {
            speaker for speaker, own in files_of.items() if not any(map(folder_of, own.values()))
        }
        if in_test == files_of.keys():
            raise corpus_not_found(files, "training set", self.example, problems)
        training = self.read_training_labels(files, problems)
        unscored = [name for name, row in training.items() if row.get(MMSE.name, 0) is None]
        if len(unscored) > 1:
            problems.add(f"at most one speaker has no MMSE score, not {', '.join(unscored)}")
        test = self.read_test_labels(files, in_test, problems) if in_test else {}

        samples = []
        for speaker in sorted({*files_of, *training, *test}):
            with problems.at(speaker):
                own = files_of.get(speaker, {})
                inputs = self._inputs(own)
                self._check_folder(list(own.values()), training.get(speaker))
                known = labels(**(test | training).get(speaker, {}))
                origin = own[self.parts[0]].name
                if speaker not in training:
                    # No auxiliary labels: no model sees them, and not every user has them.
                    samples.append(Sample(inputs, known[target], speaker, "test", origin=origin))
                elif known[target] is not None:  # one speaker may have no score
                    samples.append(
                        Sample(inputs, known[target], speaker, "train", None, known, origin)
                    )
        problems.raise_if_any()
        return samples

    def _inputs(self, own: Mapping[SpeakerFile, CorpusFile]) -> dict[str, object]:
        inputs: dict[str, object] = {}
        errors = Problems("its files")
        for part in self.parts:
            if part in own:
                with errors.at(own[part].name):
                    inputs |= part.read(own[part].path)
            else:
                errors.add(f"there is no {part.noun}")
        if errors.found:
            raise BenchError("; ".join(errors.found))
        return inputs

    def _check_folder(self, own: Sequence[CorpusFile], known: Mapping[str, Any] | None) -> None:
        """Each file's folder must agree with the diagnosis in the training tables."""
        listed = known[DIAGNOSIS.name] if known else None
        for file in own:
            if self.folders.get(folder_of(file)) != listed:
                row = f"have it as {listed}" if listed else "have no row for it"
                raise BenchError(f"it lies at {file.name}, but the training tables {row}")


def read_recording(path: Path) -> dict[str, object]:
    return {"audio": read_audio(path)}


def find_labels(
    files: CorpusFiles, columns: Sequence[str], speakers: Set[str], problems: Problems
) -> list[tuple[str, dict[str, str]]]:
    """The rows, and where each is, of every table whose `columns` label any of `speakers`.

    The first column is the id and the second the label. Blank templates are skipped, and so are
    the tables of the other challenge, which may lie beside this one.
    """
    id_, label, *_ = columns
    found = []
    for file in files.find(f"[^/]*{TABLE}"):
        with problems.at(file.name), suppress(NoHeaderError):
            rows = read_table(file.path, header=set(columns).issubset).rows
            if any(row.cells[label] and row.cells[id_].upper() in speakers for row in rows):
                found += [(f"{file.name}, row {row.number}", row.cells) for row in rows]
    return found


def add_labels(by_speaker: SpeakerLabels, speaker: str, **new: object) -> None:
    if not speaker:
        raise BenchError("the speaker's id is empty")
    known = by_speaker.setdefault(speaker.upper(), {})
    for name, value in new.items():
        if known.setdefault(name, value) != value:
            raise BenchError(f"another row gives {speaker} another {name}")


def parse_diagnosis(cell: str, codes: Mapping[str, str]) -> str:
    if cell.lower() not in codes:
        raise BenchError(f"the label is {cell!r}, not {' or '.join(codes)}")
    return codes[cell.lower()]


def parse_mmse(cell: str) -> float | None:
    if cell.upper() in NOT_GIVEN:
        return None
    # A fraction would be somebody's prediction, not a score.
    if (score := parse_number(cell)) not in range(31):
        raise BenchError(f"the MMSE score is {cell}, not a whole number from 0 to 30")
    return score


def speaker_of(file: CorpusFile) -> str:
    return file.match["speaker"].upper()


def folder_of(file: CorpusFile) -> str:
    return (file.match["folder"] or "").lower()
