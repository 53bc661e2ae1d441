"""One audio file: verified by decoding all of it once, then read as needed."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..cache.files import file_identity, remembered
from ..digests import digest
from ..errors import BenchError
from .audio_formats import checked_wav, mp3_blocks, mp3_digest, ogg_digest, truncated
from .synthetic import SYNTHETIC_MARK

Waveform = NDArray[np.float32]

MAX_HOURS = 6

_LOSSY_DIGESTS = {"MP3": mp3_digest, "OGG": ogg_digest}
_FORMATS = {"WAV", "WAVEX", "FLAC", *_LOSSY_DIGESTS}
_BLOCK = 2**17
_UNKNOWN_LENGTH = 2**63 - 1  # libsndfile's count of frames for a streamed FLAC
_DITHER = 2 / 2**15  # from one 16-bit step below zero to one above
_CANCELLED = 0.25  # of the power that a mix of unrelated channels would have


@dataclass(frozen=True)
class AudioInfo:
    """What decoding a file found. `channel` is used instead of the mix if the channels cancel."""

    digest: str
    frames: int
    rate: int
    channel: int | None
    synthetic: bool


@dataclass(frozen=True, repr=False)
class AudioFile:
    """A file, and what it held when it was verified."""

    path: Path
    identity: str
    info: AudioInfo

    @classmethod
    def verify(cls, path: Path) -> "AudioFile":
        with _as_bench_error():
            identity = file_identity(path)
            info = remembered("audio-2", identity, lambda: asdict(_decode(path)))
        return cls(path.absolute(), identity, AudioInfo(**info))

    def read(self, spans: Sequence[tuple[int, int]]) -> list[Waveform]:
        """The mono samples of each span of frames."""
        try:
            with _as_bench_error():
                with _open(self.path) as file:
                    parts = self._read(file, spans)
                # Checked afterwards, to also catch a change made during the read.
                untouched = file_identity(self.path) == self.identity
            if not untouched and AudioFile.verify(self.path).info != self.info:
                raise BenchError("holds other audio")
        except BenchError as error:
            raise BenchError(
                f"A recording has changed since its corpus was read: it now {error}. "
                "Run the command again."
            ) from None  # the cause would show a model the path
        return parts

    def _read(self, file: Any, spans: Sequence[tuple[int, int]]) -> list[Waveform]:
        if file.format in _LOSSY_DIGESTS or not file.seekable():  # seeking in these is not exact
            head = self._mono(file, max(stop for _, stop in spans))
            return [head[start:stop] for start, stop in spans]
        parts = []
        for start, stop in spans:
            file.seek(start)
            parts.append(self._mono(file, stop - start))
        return parts

    def _mono(self, file: Any, frames: int) -> Waveform:
        channel = self.info.channel
        blocks = _blocks(file, frames)
        mono = (block.mean(axis=1) if channel is None else block[:, channel] for block in blocks)
        return np.concatenate([np.empty(0, np.float32), *mono])


def is_silent(samples: Waveform) -> bool:
    """Whether every channel is constant, apart from dither."""
    return bool(np.all(np.ptp(samples, axis=0) <= _DITHER))


def _decode(path: Path) -> AudioInfo:
    with _open(path) as file:
        if file.format not in _FORMATS or (file.format != "MP3" and "MPEG" in file.subtype):
            kind = f"{file.format} ({file.subtype})"
            raise BenchError(f"is {kind} audio: convert it to WAV, FLAC, MP3 or OGG")
        # For an MP3, libsndfile's count may be an estimate.
        stated = 0 if file.format == "MP3" or file.frames == _UNKNOWN_LENGTH else file.frames
        _check_length(stated, file.samplerate)
        encoded = _LOSSY_DIGESTS[file.format](path) if file.format in _LOSSY_DIGESTS else None
        totals = _RunningTotals(file.channels)
        for block in _blocks(file, stated or _UNKNOWN_LENGTH):
            totals.add(block)
            _check_length(totals.frames, file.samplerate)

        if totals.frames < stated:
            raise truncated(
                f"only {totals.frames} of its {stated} samples can be decoded. "
                "If it plays to the end elsewhere, convert it to WAV there"
            )
        if not totals.frames:
            raise BenchError("is empty: it holds no samples")
        if is_silent(np.array(totals.extremes)):
            raise BenchError("is silent")
        return AudioInfo(
            digest=digest(file.samplerate, encoded or totals.digests()),
            frames=totals.frames,
            rate=file.samplerate,
            channel=totals.channel_to_keep(),
            synthetic=any(SYNTHETIC_MARK in tag for tag in file.copy_metadata().values()),
        )


class _RunningTotals:
    """Running totals over the blocks of a recording."""

    def __init__(self, channels: int) -> None:
        self.frames = 0
        self.extremes: list[Waveform] = []
        self._hashes = [hashlib.sha256() for _ in range(channels)]
        self._sums = np.zeros(channels)
        self._products = np.zeros((channels, channels))

    def add(self, block: Waveform) -> None:
        channels = np.ascontiguousarray(block.T + 0.0, dtype="<f4")  # adding turns -0.0 into 0.0
        if not np.isfinite(channels).all():
            raise BenchError("holds samples that are NaN or infinite")
        self.frames += len(block)
        self.extremes += [channels.min(axis=1), channels.max(axis=1)]
        for running, samples in zip(self._hashes, channels, strict=True):
            running.update(samples)
        precise = channels.astype(np.float64)
        self._sums += precise.sum(axis=1)
        self._products += precise @ precise.T

    def digests(self) -> list[str]:
        """One for each channel. Mono that was saved as stereo is the same recording."""
        digests = [running.hexdigest() for running in self._hashes]
        return digests[:1] if len(set(digests)) == 1 else digests

    def channel_to_keep(self) -> int | None:
        """The loudest channel, if mixing them would cancel the sound."""
        covariance = self._products - np.outer(self._sums, self._sums) / self.frames
        if covariance.sum() < _CANCELLED * covariance.trace():
            return int(covariance.diagonal().argmax())
        return None


def _check_length(frames: int, rate: int) -> None:
    if frames > MAX_HOURS * 3600 * rate:
        raise BenchError(f"is longer than the limit of {MAX_HOURS} hours: cut it into parts")


def _open(path: Path) -> Any:
    import soundfile

    if path.stat().st_size == 0:
        raise BenchError("is empty: it has no bytes")
    if path.suffix.lower() == ".raw":  # soundfile would demand the rate and the sample format
        raise BenchError("is not WAV, FLAC, MP3 or OGG, but raw samples: convert it to WAV")
    return soundfile.SoundFile(checked_wav(path))


def _blocks(file: Any, frames: int) -> Iterator[Waveform]:
    """The next `frames`, or as many as there are, in blocks of (frames, channels)."""
    if file.format == "MP3":
        yield from islice(mp3_blocks(Path(file.name), _BLOCK), frames // _BLOCK + 1)
        return
    # soundfile seeks after each read where it can, which fails in a streamed FLAC.
    file.seekable = lambda: False
    while frames > 0 and len(block := file.read(min(frames, _BLOCK), "float32", always_2d=True)):
        frames -= len(block)
        yield block


@contextmanager
def _as_bench_error() -> Iterator[None]:
    from soundfile import LibsndfileError

    try:
        yield
    except OSError as error:
        raise BenchError(f"cannot be read: {error.strerror}") from error
    except LibsndfileError as error:
        cause = error.error_string.rstrip(".")
        raise BenchError(f"is damaged, or is not WAV, FLAC, MP3 or OGG audio ({cause})") from error
