"""Explaining one prediction with every method that its model supports."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from .lime import SAMPLES, lime
from .occlusion import band_effects, modality_effects
from .signals import Waveform
from .subject import SIGNALS, Subject, temporary_cache

STEPS = 50


@dataclass(frozen=True)
class Picture:
    """An image that the network reads. Each array is (rows, columns), with row 0 at the bottom."""

    image: np.ndarray  # its first channel
    gradients: np.ndarray
    attention: np.ndarray | None
    ticks: dict[int, float]  # Hz by row, if the rows are frequencies
    bands: dict[str, float]  # the sum of each band's gradients


@dataclass
class Explanation:
    """A positive number supports the predicted class, or a higher value."""

    subject: Subject
    modalities: dict[str, float] = field(default_factory=dict)
    lime: dict[str, float] = field(default_factory=dict)  # by distinct word
    bands: dict[str, dict[str, float]] = field(default_factory=dict)  # by input

    # From inside a network. An array has a number for each of the subject's words.
    word_gradients: np.ndarray | None = None
    word_attention: np.ndarray | None = None
    other_attention: list[np.ndarray] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    gradient_sums: tuple[float, float] | None = None  # what they add up to, and what they should

    @property
    def shares(self) -> dict[str, float]:
        total = sum(map(abs, self.modalities.values()))
        return {name: abs(effect) / (total or 1) for name, effect in self.modalities.items()}


def explain(subject: Subject, samples: int = SAMPLES, steps: int = STEPS) -> Explanation:
    with temporary_cache() as folder:
        waves = {n: Waveform(subject.values[n], folder) for n in SIGNALS if n in subject.values}
        found = Explanation(
            subject,
            modalities=modality_effects(subject, waves),
            lime=lime(subject, samples) if subject.words else {},
            bands={name: band_effects(subject, name, each) for name, each in waves.items()},
        )
        # A trace follows a single row through the network, so it cannot hold a dialogue.
        if hasattr(subject.saved.model, "network") and not subject.others:
            with temporary_cache():  # empty again, so that the frozen encoders run and are traced
                _add_network_explanations(found, waves, steps)
    return found


def _add_network_explanations(found: Explanation, waves: dict[str, Waveform], steps: int) -> None:
    # Only here, as these import torch.
    from .alignment import band_rows, word_owners
    from .attention import attention
    from .gradients import integrated_gradients
    from .trace import trace

    subject = found.subject
    if not (seen := trace(subject)):
        return
    owners = word_owners(subject, seen)
    if not (gradients := integrated_gradients(seen, owners, int(subject.output.argmax()), steps)):
        return
    by_column, attended = gradients.by_column, attention(seen, owners)
    found.gradient_sums = sum(float(a.sum()) for a in by_column.values()), gradients.change
    found.word_attention, found.other_attention = attended.words, attended.others
    if owners:
        found.word_gradients = np.sum([of @ by_column[name] for name, of in owners.items()], axis=0)

    # For each image that is a spectrogram: its recording's bands, and the rows between them.
    axes = {
        column: (each.bands, rows)
        for name, each in waves.items()
        for column, rows in band_rows(subject, name, each, seen).items()
    }
    for column in (name for name in by_column if name not in owners):
        pixels, (bands, rows) = by_column[column], axes.get(column, ([], []))
        spans = zip(bands, pairwise([0, *rows, len(pixels)]), strict=False)
        found.pictures.append(
            Picture(
                image=seen.routes[column].source[0, 0].cpu().numpy(),
                gradients=pixels,
                attention=attended.patches.get(column),
                ticks={row: band.low for row, band in zip(rows, bands[1:], strict=True)},
                bands={str(band): float(pixels[low:high].sum()) for band, (low, high) in spans},
            )
        )
