"""Recordings as models receive them: verified, loaded on demand, and without their paths."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..cache.files import remembered
from ..digests import digest
from ..errors import BenchError
from .audio_file import AudioFile, Waveform, is_silent
from .synthetic import SYNTHETIC_MARK

OVERSHOOT_SECONDS = 1.0  # annotated times often run a little past a recording's end


class _Piece(NamedTuple):
    """The frames of a file from `start` up to `stop`."""

    file: AudioFile
    start: int
    stop: int

    @property
    def rate(self) -> int:
        return self.file.info.rate

    @property
    def duration(self) -> float:
        return (self.stop - self.start) / self.rate

    @property
    def key(self) -> tuple[str, int, int | None]:
        # Decoders of lossy formats may disagree on where a recording ends.
        info = self.file.info
        return info.digest, self.start, None if self.stop == info.frames else self.stop


@dataclass(frozen=True)
class Audio:
    """A recording, or parts of recordings joined. It is decoded on demand, and hides its path.

    `read_audio` makes one.

    Attributes
    ----------
    digest
        A hash of the sound, whatever the file is called or tagged with.
    duration
        In seconds.
    rate
        The sampling rate in Hz.
    synthetic
        Whether it comes from a stand-in corpus.

    Examples
    --------
    >>> waveforms = [audio.load(16_000) for audio in inputs.audio]
    """

    digest: str
    duration: float
    rate: int
    synthetic: bool
    _pieces: tuple[_Piece, ...] = field(repr=False, compare=False)

    def load(self, rate: int | None = None, *, min_seconds: float = 0) -> Waveform:
        """Decode it into mono float32 samples.

        Parameters
        ----------
        rate
            The rate to resample to. By default its own.
        min_seconds
            A shorter recording is padded with zeros to this length.
        """
        import soxr

        rate = rate or self.rate
        parts = []
        for file, pieces in groupby(self._pieces, key=lambda piece: piece.file):
            part = np.concatenate(file.read([(piece.start, piece.stop) for piece in pieces]))
            own_rate = file.info.rate
            parts.append(part if own_rate == rate else soxr.resample(part, own_rate, rate))
        samples = np.concatenate(parts)
        return np.pad(samples, (0, max(0, ceil(min_seconds * rate) - len(samples))))

    def excerpt(self, spans: Sequence[tuple[float, float]]) -> "Audio":
        """Cut parts out of it, and join them in the order given.

        Parameters
        ----------
        spans
            Each part's start and end, in seconds.

        Examples
        --------
        >>> answers = interview.excerpt([(1.5, 9.0), (12.0, 30.5)])
        """
        for start, end in spans:
            if not 0 <= start <= end <= self.duration + OVERSHOOT_SECONDS:
                raise BenchError(
                    f"has no stretch from {start:g} to {end:g} s: it lasts {self.duration:.2f} s"
                )
        pieces = [piece for start, end in spans for piece in self._between(start, end)]
        if not pieces:
            raise BenchError("has no samples in the stretches asked for")
        excerpt = _assemble(pieces)
        if remembered("silence-1", excerpt.digest, lambda: is_silent(excerpt.load())):
            raise BenchError("is silent in the stretches asked for")
        return excerpt

    def _between(self, start: float, end: float) -> Iterator[_Piece]:
        elapsed = 0.0
        for piece in self._pieces:
            first = max(piece.start, piece.start + round((start - elapsed) * piece.rate))
            stop = min(piece.stop, piece.start + round((end - elapsed) * piece.rate))
            if first < stop:
                yield _Piece(piece.file, first, stop)
            elapsed += piece.duration


def read_audio(path: Path) -> Audio:
    """Check an audio file by decoding it once. The result is cached until the file changes.

    Parameters
    ----------
    path
        A WAV, FLAC, MP3 or OGG file.

    Raises
    ------
    BenchError
        If it is empty, silent, truncated or no audio. The caller adds the file's name.

    Examples
    --------
    >>> with problems.at(file.name):
    ...     samples.append(Sample({"audio": read_audio(file.path)}, "control", origin=file.name))
    """
    file = AudioFile.verify(path)
    return _assemble([_Piece(file, 0, file.info.frames)])


def join_audio(clips: Iterable[Audio]) -> Audio:
    """Join clips into one recording, at the highest of their rates.

    Parameters
    ----------
    clips
        At least one, in the order to play them.

    Examples
    --------
    >>> story = join_audio(read_audio(path) for path in sorted(folder.glob("*.wav")))
    """
    pieces = [piece for clip in clips for piece in clip._pieces]
    if not pieces:
        raise BenchError("has no clips to join")
    return _assemble(pieces)


def write_stand_in_audio(path: Path, samples: ArrayLike, rate: int) -> None:
    """Write a 16-bit WAV file that is marked as synthetic.

    Parameters
    ----------
    path
        The file. Missing folders are made.
    samples
        Between -1 and 1: (time,) or (time, channels).
    rate
        The sampling rate in Hz.

    Examples
    --------
    >>> write_stand_in_audio(folder / "s01.wav", 0.5 * np.sin(np.arange(16_000) / 10), 16_000)
    """
    import soundfile

    path.parent.mkdir(parents=True, exist_ok=True)
    sound = np.asarray(samples, dtype=np.float64)
    channels = 1 if sound.ndim == 1 else sound.shape[1]
    with soundfile.SoundFile(path, "w", rate, channels, "PCM_16", format="WAV") as file:
        file.comment = SYNTHETIC_MARK
        file.write(sound)


def _assemble(pieces: Sequence[_Piece]) -> Audio:
    return Audio(
        digest=digest([piece.key for piece in pieces]),
        duration=sum(piece.duration for piece in pieces),
        rate=max(piece.rate for piece in pieces),
        synthetic=any(piece.file.info.synthetic for piece in pieces),
        _pieces=tuple(pieces),
    )
