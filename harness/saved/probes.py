"""Made-up samples and the model's outputs for them, saved with it and replayed on loading.

They take only their shapes from the training data: how many features, channels and time points.
"""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file

from ..data.inputs import Inputs
from ..digests import digest
from ..io.audio import read_audio, write_stand_in_audio
from ..io.eeg import Signal
from ..io.turns import Turn
from ..io.video import read_video, write_stand_in_video
from ..models.interface import Model
from ..specs.base import Frozen
from ..specs.task import Target
from .probe_features import features_of, same_features

PROBES, ARRAYS, FEATURES = "probes.json", "probes.safetensors", "probe_features.safetensors"

# One for each probe. The data's own scale is private, and far from it a model's output is flat.
SCALES = (0.1, 1, 1, 10, 100, 1000)
EXAMPLES = range(600, 606)  # of the conformance suite's: two dialogues that it never trains on
# Added to the texts, so that a vocabulary in another language or a change in cleaning shows.
SENTENCES = (
    "I don't know, THEY were running & it's 12 o'clock!",
    "Ich bin heute nicht müde, und das war sehr schön.",
    "Non so perché, ma la giornata è stata molto lunga...",
    "Я не знаю, что это было.",
    "No sé por qué, mais je ne suis pas triste?",
    "",
)
AUDIO_RATE = 22_050  # no model's own, so that resampling is replayed too
VIDEO_RATE = 5
MOST_EEG_VALUES = 2**17  # in one probe

TOLERANCE = 1e-4
LOOSE_TOLERANCE = 1e-3  # on another kind of device
HALF_PRECISION_TOLERANCE = 2e-2


class ProbeFile(Frozen):
    columns: dict[str, list[Any]]  # recordings and arrays are in files of their own
    rows: list[int]  # those with a finite output: a model may overflow on the largest
    outputs: list[list[float]] | list[float]
    device: str


@dataclass(frozen=True)
class Replay:
    difference: float  # the largest: in probability or, for large numbers, relative
    tolerance: float
    has_same_features: bool
    is_informative: bool  # false if all probes gave the same, as they would after most changes

    @property
    def matches(self) -> bool:
        return self.difference <= self.tolerance and self.has_same_features


def write_probes(folder: Path, model: Model[Any], like: Inputs) -> None:
    """Into an empty folder, which stays empty if the model cannot predict made-up samples.

    That is so with a plugin's own kind of input, or a model that looks its texts up in a table.
    """
    try:
        columns = _write_inputs(folder, like)
        outputs, features = _apply(model, _read_inputs(folder, columns))
        rows = [row for row, output in enumerate(outputs) if np.isfinite(output).all()]
    except Exception:
        rows = []
    if not rows:
        for path in folder.iterdir():
            path.unlink()
        return
    if features:
        save_file(features, folder / FEATURES)
    kept = outputs[rows].tolist()
    probes = ProbeFile(columns=columns, rows=rows, outputs=kept, device=_device(model))
    (folder / PROBES).write_text(probes.model_dump_json(), encoding="utf-8")


def replay(folder: Path, model: Model[Any], target: Target, precision: str) -> Replay:
    probes = ProbeFile.model_validate_json((folder / PROBES).read_bytes())
    expected = np.array(probes.outputs)
    outputs, features = _apply(model, _read_inputs(folder, probes.columns))
    outputs = outputs[probes.rows]
    if outputs.shape != expected.shape:
        raise ValueError(f"predict returned the shape {outputs.shape}, not {expected.shape}.")
    tolerance = TOLERANCE if _device(model) == probes.device else LOOSE_TOLERANCE
    if precision == "bfloat16":
        tolerance = HALF_PRECISION_TOLERANCE
    # A regression's unit is arbitrary, so each number is measured against a size of its own.
    size = 1 if target.classes else np.maximum(abs(expected), np.median(abs(expected)) or 1)
    difference = float((abs(outputs - expected) / size).max())
    spread = float((abs(expected - expected[0]) / size).max())
    saved = load_file(folder / FEATURES) if (folder / FEATURES).exists() else {}
    pairs = [(features[place], saved[place]) for place in saved if place in features]
    return Replay(
        difference,
        tolerance,
        has_same_features=all(same_features(now, then) for now, then in pairs),
        is_informative=spread > 10 * tolerance or any((then != then[0]).any() for _, then in pairs),
    )


def _apply(model: Model[Any], inputs: Inputs) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    with warnings.catch_warnings(action="ignore"):  # the user would take them for their own data's
        return np.asarray(model.predict(inputs), dtype=float), features_of(model, inputs)


def _device(model: Model[Any]) -> str:
    return (model.context.device_used or "cpu").partition(":")[0]


def _write_inputs(folder: Path, like: Inputs) -> dict[str, list[Any]]:
    from ..data.synthetic_examples import make_examples  # the whole package is slow to import

    random, rows = np.random.default_rng(0), range(len(SCALES))
    arrays: dict[str, np.ndarray] = {}
    columns: dict[str, list[Any]] = {}
    for name in like.columns:
        if name == "features":
            shape = len(SCALES), len(like[name][0])
            arrays[name] = random.normal(size=shape) * np.array(SCALES)[:, None]
            columns[name] = [None] * len(rows)
        elif name == "eeg":
            typical = sorted(like.eeg, key=lambda signal: signal.duration)[len(like) // 2]
            arrays[name] = np.stack([_eeg(random, typical, row) for row in rows])
            columns[name] = [typical.rate] * len(rows)
        else:
            values = make_examples(EXAMPLES, [name], Target(name="probe"), {})[name]
            columns[name] = [_written(folder, name, row, values[row]) for row in rows]
    if arrays:
        save_file({k: array.astype(np.float32) for k, array in arrays.items()}, folder / ARRAYS)
    return columns


def _eeg(random: np.random.Generator, like: Signal, row: int) -> np.ndarray:
    """A rhythm in noise: (channels, time)."""
    channels, length = like.values.shape
    time = np.arange(min(length, MOST_EEG_VALUES // channels)) / like.rate
    noise = random.normal(size=(channels, len(time)))
    return 10 * SCALES[row] ** 0.5 * (np.sin(2 * np.pi * (2 + 4 * row) * time) + noise)


def _written(folder: Path, name: str, row: int, value: Any) -> Any:
    if name == "audio":
        write_stand_in_audio(_audio_path(folder, row), value.load(AUDIO_RATE), AUDIO_RATE)
        return None
    if name == "video":
        write_stand_in_video(_video_path(folder, row), [*value.frames(VIDEO_RATE)], VIDEO_RATE)
        return None
    if name == "turns":
        return [tuple(turn) for turn in value]
    return f"{value} {SENTENCES[row]}".strip() if name in ("text", "spoken") else value


def _read_inputs(folder: Path, saved: Mapping[str, list[Any]]) -> Inputs:
    arrays = load_file(folder / ARRAYS) if saved.keys() & {"features", "eeg"} else {}

    def value(name: str, row: int, stored: Any) -> Any:
        match name:
            case "features":
                return arrays[name][row].astype(float)
            case "eeg":
                return Signal(arrays[name][row], stored)
            case "audio":
                return read_audio(_audio_path(folder, row))
            case "video":
                return read_video(_video_path(folder, row))
            case "turns":
                return tuple(Turn(*turn) for turn in stored)
        return stored

    columns = {name: [value(name, *pair) for pair in enumerate(saved[name])] for name in saved}
    count = max(map(len, columns.values()), default=len(SCALES))
    return Inputs([digest("probe", row) for row in range(count)], columns)


def _audio_path(folder: Path, row: int) -> Path:
    return folder / f"probe{row}.wav"


def _video_path(folder: Path, row: int) -> Path:
    return folder / f"probe{row}.mp4"
