"""Reading ADReSSo's progression task: a recording for each patient, in a folder for its class.

No table lists the training set, so only the official counts show a misplaced recording.
"""

from collections.abc import Set
from pathlib import Path

from harness import CorpusFiles, Problems, Sample, one_per_key

from ..challenge import (
    SpeakerLabels,
    add_labels,
    find_labels,
    folder_of,
    parse_diagnosis,
    read_recording,
    speaker_of,
)
from ..reading import AUDIO, check_counts, corpus_not_found
from . import TRAINING_COUNTS

# adrsp003, or adrspt1 in the test set.
RECORDING = rf"audio/(?:(?P<folder>(?:no_)?decline)/)?(?P<speaker>adrsp[a-z]*\d+){AUDIO}"
LABELS = {
    **dict.fromkeys(("decline", "true", "yes", "1"), "decline"),
    **dict.fromkeys(("no_decline", "false", "no", "0"), "no_decline"),
}
EXAMPLE = "progression/train/audio/decline/adrsp003.wav"
ADVICE = (
    "Unpack both of ADReSSo's progression archives into the corpus's folder, "
    "then run `bench data check adresso_progression`."
)


def load(root: Path, with_test: bool) -> list[Sample]:
    files, problems = CorpusFiles(root), Problems("adresso", ADVICE)
    found = [file for file in files.find(RECORDING) if with_test or folder_of(file)]
    if not any(map(folder_of, found)):
        raise corpus_not_found(files, "training set of the progression task", EXAMPLE, problems)
    recordings = one_per_key(found, speaker_of, problems)
    in_test = {speaker for speaker, file in recordings.items() if not folder_of(file)}
    test = _read_test_labels(files, in_test, problems) if in_test else {}
    for speaker in sorted(test.keys() - in_test):
        problems.add(f"{speaker} has a test label, but no recording in the test set")

    samples = []
    for speaker, file in sorted(recordings.items()):
        with problems.at(file.name):
            label = folder_of(file) or test.get(speaker, {}).get("label")
            samples.append(
                Sample(
                    read_recording(file.path),
                    label,
                    speaker,
                    "test" if speaker in in_test else "train",
                    origin=file.name,
                )
            )
    check_counts(samples, map(folder_of, recordings.values()), TRAINING_COUNTS, problems)
    problems.raise_if_any()
    return samples


def _read_test_labels(files: CorpusFiles, speakers: Set[str], problems: Problems) -> SpeakerLabels:
    by_speaker: SpeakerLabels = {}
    for where, cells in find_labels(files, ["id", "decline"], speakers, problems):
        with problems.at(where):
            add_labels(by_speaker, cells["id"], label=parse_diagnosis(cells["decline"], LABELS))
    return by_speaker
