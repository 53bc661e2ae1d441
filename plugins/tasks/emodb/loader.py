"""Reading EmoDB: `03a01Fa.wav` is speaker 03, sentence a01, emotion F, take a."""

from pathlib import Path

from harness import BenchError, CorpusFiles, Problems, Sample, one_per_key, read_audio

from ..reading import AUDIO, check_counts, corpus_not_found
from . import COUNTS

ADVICE = "`bench data fetch emodb` downloads the whole corpus."

# The initials of the German words.
EMOTIONS = {
    "W": "anger",
    "L": "boredom",
    "E": "disgust",
    "A": "fear",
    "F": "happiness",
    "T": "sadness",
    "N": "neutral",
}
# Each actor's gender and age, from the corpus's documentation.
SPEAKERS = {
    "03": {"gender": "male", "age": "31"},
    "08": {"gender": "female", "age": "34"},
    "09": {"gender": "female", "age": "21"},
    "10": {"gender": "male", "age": "32"},
    "11": {"gender": "male", "age": "26"},
    "12": {"gender": "male", "age": "30"},
    "13": {"gender": "female", "age": "32"},
    "14": {"gender": "female", "age": "35"},
    "15": {"gender": "male", "age": "25"},
    "16": {"gender": "female", "age": "31"},
}
CLIP = rf"(?P<stem>(?P<speaker>\d\d)[ab]\d\d(?P<emotion>[a-z])[a-z]){AUDIO}"


def load(root: Path) -> list[Sample]:
    files, problems = CorpusFiles(root), Problems("emodb", ADVICE)
    # Beside wav/ there may be processed copies under the same names.
    found = files.find(f"wav/{CLIP}") or files.find(CLIP)
    if not found:
        raise corpus_not_found(files, "clips", "03a01Fa.wav", problems)

    clips = one_per_key(found, lambda file: file.match["stem"].lower(), problems).values()
    letters = [clip.match["emotion"].upper() for clip in clips]
    samples = []
    for clip, letter in zip(clips, letters, strict=True):
        with problems.at(clip.name):
            if letter not in EMOTIONS:
                raise BenchError(f"its emotion is {letter}, not one of {' '.join(EMOTIONS)}")
            samples.append(
                Sample(
                    {"audio": read_audio(clip.path)},
                    EMOTIONS[letter],
                    group=clip.match["speaker"],
                    origin=clip.name,
                    attributes=SPEAKERS.get(clip.match["speaker"], {}),
                )
            )
    check_counts(samples, map(EMOTIONS.get, letters), COUNTS, problems)
    problems.raise_if_any()
    return samples
