"""Reading IEMOCAP as distributed: a recording for each turn, two text files for each dialogue."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from harness import BenchError, CorpusFile, CorpusFiles, Problems, Sample, one_per_key, read_audio

from ..reading import AUDIO, GENDERS, check_counts, corpus_not_found
from . import AROUSAL, COUNTS, RATING, VALENCE
from .annotations import TURN, Evaluation, read_evaluations, read_words

ADVICE = "Give all of IEMOCAP_full_release, then run `bench data check iemocap`."

DIALOGUE = r"(?P<dialogue>Ses\d\d[FM]_\w+)\.txt"

EMOTIONS = {
    "ang": "anger",
    "hap": "happiness",
    "exc": "happiness",
    "neu": "neutral",
    "sad": "sadness",
}
# The highest mean of the first level, and the lowest of the third (Verkholyak 2021, section 5.3).
LEVELS = {AROUSAL.name: (AROUSAL, 2.5, 3.5), VALENCE.name: (VALENCE, 2.3, 3.5)}


def load_emotions(root: Path) -> list[Sample]:
    problems = Problems("iemocap", ADVICE)
    samples = [
        replace(sample, target=EMOTIONS[evaluation.code])
        for sample, evaluation in _turns(root, problems)
        if evaluation.code in EMOTIONS
    ]
    problems.raise_if_any()  # first, as each turn that could not be read also spoils a count
    check_counts(samples, (sample.target for sample in samples), COUNTS, problems)
    problems.raise_if_any()
    return samples


def load_levels(root: Path, dimension: str) -> list[Sample]:
    target, low, high = LEVELS[dimension]
    problems = Problems("iemocap", ADVICE)
    samples = []
    for sample, evaluation in _turns(root, problems):
        if ratings := evaluation.ratings[dimension]:
            mean = fmean(ratings)
            level = target.classes[(mean > low) + (mean >= high)]
            samples.append(replace(sample, target=level, auxiliary={RATING.name: mean}))
        else:
            problems.add(f"{sample.origin}: nobody rated its {dimension}")
    problems.raise_if_any()
    return samples


def _turns(root: Path, problems: Problems) -> Iterator[tuple[Sample, Evaluation]]:
    """Every turn, still without a target."""
    files = CorpusFiles(root)

    def by(name: str, pattern: str) -> dict[str, CorpusFile]:
        return one_per_key(files.find(pattern), lambda file: file.match[name].upper(), problems)

    # The folders inside EmoEvaluation hold each evaluator's notes, on reversed scales.
    evaluated = by("dialogue", f"EmoEvaluation/{DIALOGUE}")
    if not evaluated:
        example = "Session1/dialog/EmoEvaluation/Ses01F_impro01.txt"
        raise corpus_not_found(files, "evaluations", example, problems)
    transcribed = by("dialogue", f"transcriptions/{DIALOGUE}")
    recordings = by("turn", f"wav/[^/]+/{TURN}{AUDIO}")

    for dialogue, file in evaluated.items():
        evaluations: dict[str, Evaluation] = {}
        words: dict[str, str] | None = None
        with problems.at(file.name):
            evaluations = read_evaluations(file, problems)
        if dialogue in transcribed:
            with problems.at(transcribed[dialogue].name):
                words = read_words(transcribed[dialogue])
        else:
            problems.add(f"{file.name}: there is no file of its name in dialog/transcriptions")
        for order, (turn, evaluation) in enumerate(evaluations.items()):
            if not (recording := recordings.pop(turn, None)):
                problems.add(f"{file.name}: {turn} has no recording in sentences/wav")
            elif words is not None:
                with problems.at(recording.name):
                    yield _sample(recording, words.get(turn), order), evaluation
    for recording in recordings.values():
        problems.add(f"{recording.name}: it has no evaluation in dialog/EmoEvaluation")


def _sample(recording: CorpusFile, words: str | None, order: int) -> Sample:
    if words is None:
        raise BenchError("it has no line in its dialogue's transcript")
    session, sex = recording.match["session"].upper(), recording.match["sex"].upper()
    inputs = {
        "audio": read_audio(recording.path),
        "text": words,
        "dialogue": recording.match["dialogue"].upper(),
        "turn_order": order,
        "speaker": f"{session}{sex}",
        "gender": GENDERS[sex],
    }
    attributes = {"gender": GENDERS[sex]}
    return Sample(inputs, None, group=session, origin=recording.name, attributes=attributes)
