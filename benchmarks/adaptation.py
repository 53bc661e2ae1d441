"""Measure PCA-CCA on EmoDB over a changed channel: `python benchmarks/adaptation.py`.

The ten actors make five pairs of a woman and a man. In each fold two pairs, as recorded, are the
source corpus. The other three are the task's training, validation and test parts, either as
recorded too or over a noisy telephone line. The task is the activation that an emotion implies.
"""

from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
import torch
from scipy import signal, stats
from sklearn.metrics import balanced_accuracy_score

from harness import Audio, Context, Examples, Sample, Target, read_audio
from harness.data.loading import load_dataset
from harness.models.calling import seeded_model
from harness.registry import installed
from harness.specs.base import load

AROUSAL = Target(name="arousal", classes=("low", "medium", "high"))
LEVELS = {
    **dict.fromkeys(("boredom", "sadness"), 0),
    **dict.fromkeys(("neutral", "disgust"), 1),
    **dict.fromkeys(("anger", "fear", "happiness"), 2),
}
ACTIVATIONS = (-0.625, 0.0, 0.625)  # the middle of each level, from -1 to 1
BAND, SNR_DB = (300, 3400), 15
MODELS, SEEDS = ("frame_lstm", "frame_lstm_cca"), (0, 1)


def over_the_telephone(audio: Audio, folder: Path) -> Audio:
    band_pass = signal.butter(4, BAND, "bandpass", fs=audio.rate, output="sos")
    sound = signal.sosfilt(band_pass, audio.load())
    noise = np.random.default_rng(int(audio.digest, 16)).normal(0, sound.std(), len(sound))
    path = folder / f"{audio.digest}.wav"
    soundfile.write(path, sound + noise / 10 ** (SNR_DB / 20), audio.rate, "FLOAT")
    return read_audio(path)


def write_source(clips: list[Sample], folder: Path) -> Path:
    folder.mkdir()
    manifest = ["audio,ratings"]
    for number, clip in enumerate(clips):
        audio, activation = clip.inputs["audio"], ACTIVATIONS[LEVELS[str(clip.target)]]
        soundfile.write(folder / f"{number}.wav", audio.load(), audio.rate, "FLOAT")
        rows = [f"{time},{activation}," for time in (0, audio.duration)]
        (folder / f"{number}.csv").write_text("\n".join(["time,activation,valence", *rows]))
        manifest.append(f"{number}.wav,{number}.csv")
    (folder / "manifest.csv").write_text("\n".join(manifest))
    return folder


def pairs_of_actors(clips: list[Sample]) -> list[list[Sample]]:
    women, men = (
        sorted({str(clip.group) for clip in clips if clip.attributes["gender"] == gender})
        for gender in ("female", "male")
    )
    return [[c for c in clips if c.group in pair] for pair in zip(women, men, strict=True)]


def examples(clips: list[Sample], channel: dict[Audio, Audio]) -> Examples:
    audio = [channel[clip.inputs["audio"]] for clip in clips]
    levels = np.array([LEVELS[str(clip.target)] for clip in clips])
    speakers = np.array([clip.group for clip in clips])
    return Examples([each.digest for each in audio], {"audio": audio}, levels, {}, speakers)


def uar(name: str, source: Path, seed: int, parts: list[Examples]) -> float:
    spec, (train, validation, test) = installed().models[name], parts
    params = spec.resolve(profile="cpu", overrides={"source": source})
    model = seeded_model(load(spec.implementation), params, Context(AROUSAL, seed=seed))
    model.fit(train, validation)
    return 100 * balanced_accuracy_score(test.targets, model.predict(test.inputs).argmax(axis=1))


def report(channel: str, by_fold: np.ndarray) -> None:
    """`by_fold` is (folds, models)."""
    for name, scores in zip(MODELS, by_fold.T, strict=True):
        print(f"{channel}, {name}: UAR {scores.mean():.1f} ± {scores.std(ddof=1):.1f}")
    gains = by_fold[:, 1] - by_fold[:, 0]
    low, high = stats.ttest_1samp(gains, 0).confidence_interval()
    print(f"{channel}, PCA-CCA's effect: {gains.mean():+.1f} (95%: {low:+.1f} to {high:+.1f})")


def main(folder: Path) -> None:
    task = installed().tasks["emodb"]
    clips = load_dataset(task, task.protocol(), None).samples
    recordings = [clip.inputs["audio"] for clip in clips]
    channels = {
        "matched": {audio: audio for audio in recordings},
        "changed": {audio: over_the_telephone(audio, folder) for audio in recordings},
    }
    pairs = pairs_of_actors(clips)
    scores = np.empty((len(channels), len(pairs), len(MODELS)))
    for fold in range(len(pairs)):
        test, first, second, train, validation = pairs[fold:] + pairs[:fold]
        source = write_source(first + second, folder / f"source{fold}")
        for (row, channel), (column, name) in product(enumerate(channels), enumerate(MODELS)):
            parts = [examples(part, channels[channel]) for part in (train, validation, test)]
            by_seed = [uar(name, source, seed, parts) for seed in SEEDS]
            scores[row, fold, column] = np.mean(by_seed)
            print(f"  fold {fold}, {channel}, {name}: {np.round(by_seed, 1)}", flush=True)
    for channel, by_fold in zip(channels, scores, strict=True):
        report(channel, by_fold)


if __name__ == "__main__":
    torch.set_num_threads(1)
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
