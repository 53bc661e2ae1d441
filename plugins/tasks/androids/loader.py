"""Reading Androids as distributed.

The participant's speech is always cut from the whole recording by the time table. audio_clip/ holds
the same speech but is never read, so that having it or not cannot change the fingerprint.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path

from harness import (
    Audio,
    BenchError,
    CorpusFile,
    CorpusFiles,
    Problems,
    Sample,
    Turn,
    one_per_key,
    read_audio,
)

from ..reading import AUDIO, TABLE, Span, check_counts, corpus_not_found, only_file
from . import INTERVIEW_COUNTS, READING_COUNTS
from .names import parse_name
from .tables import read_folds, read_times

ADVICE = "Give Androids-Corpus.zip, or the folder that holds all of it, with its two tables."

FOLDERS = {"HC": "control", "PT": "depression"}


def load_readings(root: Path) -> list[Sample]:
    problems = Problems("androids_reading", ADVICE)
    samples = _recordings(CorpusFiles(root), "Reading-Task", "Read", READING_COUNTS, problems)
    problems.raise_if_any()
    return list(samples.values())


def load_interviews(root: Path, with_interviewer: bool) -> list[Sample]:
    files, problems = CorpusFiles(root), Problems("androids", ADVICE)
    recordings = _recordings(files, "Interview-Task", "Interview", INTERVIEW_COUNTS, problems)
    table = only_file(files.find(f"interview_timedata{TABLE}"), "interview_timedata.csv", problems)
    samples = []
    if table:
        with problems.at(table.name):
            times = read_times(table, problems)
            for speaker, sample in recordings.items():
                with problems.at(sample.origin):
                    if speaker not in times:
                        raise BenchError(f"has no row in {table.name}")
                    if spans := times[speaker]:
                        inputs = _interview(sample.inputs["audio"], spans, with_interviewer)
                        samples.append(replace(sample, inputs=inputs))
    problems.raise_if_any()
    return samples


def _interview(whole: Audio, spans: Sequence[Span], with_interviewer: bool) -> dict[str, object]:
    speech = whole.excerpt(spans)  # which also checks that the times fit the recording
    if not with_interviewer:
        # One turn: their number and lengths would reveal how often the interviewer spoke.
        return {"audio": speech, "turns": (Turn(0.0, round(speech.duration, 3), True),)}
    # The table has the participant's turns only. What lies between counts as the interviewer's.
    edges = [round(min(time, whole.duration), 3) for time in (0.0, *chain(*spans), whole.duration)]
    turns = (Turn(*span, participant=i % 2 == 1) for i, span in enumerate(pairwise(edges)))
    return {"audio": whole, "turns": tuple(turn for turn in turns if turn.start < turn.end)}


def _recordings(
    files: CorpusFiles, folder: str, title: str, counts: Mapping[str, int], problems: Problems
) -> dict[str, Sample]:
    """Each speaker's whole recording in `folder`, with its labels and its fold under `title`."""
    found = files.find(rf"{folder}/(?:audio/)?(?P<folder>HC|PT)/(?P<name>[^/]+){AUDIO}")
    if not found:
        raise corpus_not_found(files, "recordings", f"{folder}/audio/HC/01_CF56_1.wav", problems)
    by_speaker = one_per_key(_with_valid_names(found, problems), _speaker, problems)
    folds = _folds(files, title, by_speaker, problems)

    samples, diagnoses = {}, []
    for speaker, file in by_speaker.items():
        _, diagnosis, auxiliary, attributes = parse_name(file.match["name"])
        diagnoses.append(diagnosis)
        with problems.at(file.name):
            if FOLDERS[file.match["folder"].upper()] != diagnosis:
                raise BenchError(f"is named as {diagnosis}, but lies in {file.match['folder']}")
            samples[speaker] = Sample(
                {"audio": read_audio(file.path)},
                diagnosis,
                group=speaker,
                fold=folds.get(speaker),
                auxiliary=auxiliary,
                origin=file.name,
                attributes=attributes,
            )
    check_counts(samples.values(), diagnoses, counts, problems)
    return samples


def _folds(
    files: CorpusFiles, title: str, recordings: Mapping[str, CorpusFile], problems: Problems
) -> dict[str, int]:
    if table := only_file(files.find(f"fold[-_]lists?{TABLE}"), "fold-lists.csv", problems):
        with problems.at(table.name):
            folds = read_folds(table, title, problems)
            for speaker in sorted(folds.keys() - recordings.keys()):
                problems.add(f"{table.name}: speaker {speaker} has no recording")
            for speaker in sorted(recordings.keys() - folds.keys()):
                problems.add(f"{recordings[speaker].name}: is in no {title} fold of {table.name}")
            return folds
    return {}


def _with_valid_names(found: Sequence[CorpusFile], problems: Problems) -> list[CorpusFile]:
    named = []
    for file in found:
        with problems.at(file.name):
            parse_name(file.match["name"])
            named.append(file)
    return named


def _speaker(file: CorpusFile) -> str:
    return parse_name(file.match["name"]).speaker
