"""Recordings as models receive them: verified, loaded on demand, and without their paths."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from math import ceil, inf
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..cache.files import remembered
from ..digests import digest
from ..errors import BenchError
from .audio_decoders import Waveform
from .audio_file import AudioFile, is_silent
from .audio_measures import Signature
from .synthetic import SYNTHETIC_MARK

OVERSHOOT_SECONDS = 1.0  # annotated times often run a little past a recording's end
# The share of a sampling rate below which anti-aliasing filters leave the sound alone. At 8 kHz
# that is 3.4 kHz, where the telephone band ends too.
USABLE_BAND = 0.425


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


class _Sound(NamedTuple):
    silent: bool
    signature: str
    loudest: float  # when, in seconds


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
        The sampling rate in Hz. If it is band-limited, this follows from `bandwidth` alone.
    synthetic
        Whether it comes from a stand-in corpus.
    bandwidth
        The frequency in Hz above which `band_limited` removed everything, or None.

    Examples
    --------
    >>> waveforms = [audio.load(16_000) for audio in inputs.audio]
    """

    digest: str
    duration: float
    rate: int
    synthetic: bool
    bandwidth: float | None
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
        rate = rate or self.rate
        content = bytearray()  # grows in place, where joining the blocks would hold them twice
        for block in self._blocks(rate):
            content += block.tobytes()
        content += bytes(max(0, 4 * ceil(min_seconds * rate) - len(content)))
        return np.frombuffer(content, np.float32)

    def band_limited(self, hz: float) -> "Audio":
        """Low-pass it, so that it no longer shows the rate at which it was recorded.

        Parameters
        ----------
        hz
            Nothing above this remains. The filter's slope takes up the last 9% below it.

        Examples
        --------
        >>> as_by_telephone = audio.band_limited(3400)
        """
        if not 1 <= hz < inf:
            raise BenchError(f"A bandwidth must be a frequency of at least 1 Hz, not {hz}.")
        return _assemble(self._pieces, float(min(hz, self.bandwidth or hz)))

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
        excerpt = self._cut(spans)
        if not excerpt._pieces:
            raise BenchError("has no samples in the stretches asked for")
        if excerpt._sound().silent:
            raise BenchError("is silent in the stretches asked for")
        return excerpt

    def _blocks(self, rate: int) -> Iterator[Waveform]:
        # Resampling to twice the bandwidth is the low-pass. Going there from one rate, and not
        # from each file's own, makes it the same filter for all.
        low_pass = [self.rate, 2 * self.bandwidth] if self.bandwidth else []
        for file, pieces in groupby(self._pieces, key=lambda piece: piece.file):
            blocks = file.read([(piece.start, piece.stop) for piece in pieces])
            for source, target in pairwise([file.info.rate, *low_pass, rate]):
                blocks = blocks if source == target else _resampled(blocks, source, target)
            yield from blocks

    def _as_recorded(self) -> "Audio":
        return _assemble(self._pieces) if self.bandwidth else self

    def _sound(self) -> _Sound:
        """Known for a whole file since it was verified. Anything else is decoded once."""
        (file, start, stop), *others = self._pieces
        info = file.info
        if not others and (start, stop) == (0, info.frames) and info.channel is None:
            return _Sound(False, info.signature, info.loudest)
        original = self._as_recorded()
        return _Sound(*remembered("sound-1", original.digest, lambda: _measure(original)))

    def _cut(self, spans: Sequence[tuple[float, float]]) -> "Audio":
        pieces = [piece for start, end in spans for piece in self._between(start, end)]
        return _assemble(pieces, self.bandwidth)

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
        A WAV (also RF64), FLAC, MP3, OGG, Opus, M4A, AAC or WebM file.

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
    """Join clips into one recording, at the highest of their rates or their lowest `bandwidth`.

    Parameters
    ----------
    clips
        At least one, in the order to play them.

    Examples
    --------
    >>> story = join_audio(read_audio(path) for path in sorted(folder.glob("*.wav")))
    """
    clips = list(clips)
    pieces = [piece for clip in clips for piece in clip._pieces]
    if not pieces:
        raise BenchError("has no clips to join")
    return _assemble(pieces, min((c.bandwidth for c in clips if c.bandwidth), default=None))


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


def _assemble(pieces: Sequence[_Piece], bandwidth: float | None = None) -> Audio:
    keys = [piece.key for piece in pieces]
    highest_rate = max((piece.rate for piece in pieces), default=0)
    return Audio(
        digest=digest(keys, bandwidth) if bandwidth else digest(keys),
        duration=sum(piece.duration for piece in pieces),
        rate=round(bandwidth / USABLE_BAND) if bandwidth else highest_rate,
        synthetic=any(piece.file.info.synthetic for piece in pieces),
        bandwidth=bandwidth,
        _pieces=tuple(pieces),
    )


def _resampled(blocks: Iterable[Waveform], source: float, target: float) -> Iterator[Waveform]:
    import soxr

    stream = soxr.ResampleStream(source, target, 1)
    yield from (stream.resample_chunk(np.ascontiguousarray(block)) for block in blocks)
    yield stream.resample_chunk(np.empty(0, np.float32), last=True)


def _measure(audio: Audio) -> _Sound:
    signature, extremes = Signature(audio.rate), []
    for block in filter(len, audio._blocks(audio.rate)):
        signature.add(np.ascontiguousarray(block))
        extremes += [block.min(), block.max()]
    return _Sound(is_silent(np.array(extremes)), *signature.finish())
