"""One audio file: verified by decoding all of it once, then read as needed."""

import hashlib
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from datetime import date
from itertools import chain
from pathlib import Path

import numpy as np

from ..cache.files import file_identity, make_files_once, remembered
from ..digests import digest
from ..errors import BenchError
from ..settings import cache_dir
from .audio_decoders import BLOCK, UNKNOWN_LENGTH, Decoder, Waveform, open_audio
from .audio_formats import truncated
from .audio_measures import Bandwidth, Signature
from .synthetic import SYNTHETIC_MARK

Spans = Sequence[tuple[int, int]]  # frames, from a start up to a stop

MAX_HOURS = 6

_DITHER = 2 / 2**15  # from one 16-bit step below zero to one above
_CANCELLED = 0.25  # of the power that a mix of unrelated channels would have
_MOST_SKIPPED_SECONDS = 30  # to decode only in order to reach an excerpt
_MOST_OF_DISK = 0.02  # the share of the free space that one decoded file may take
_DATE_TAGS = ("origination_date", "date", "creation_time")
_DATE = re.compile(r"\s*(\d{4})(?:\D?(\d\d)(?:\D?(\d\d))?)?")


@dataclass(frozen=True)
class AudioInfo:
    """What decoding a file found. `channel` is used instead of the mix if the channels cancel."""

    digest: str
    frames: int
    rate: int
    channel: int | None
    synthetic: bool
    # A file that differs only in these still holds the same audio.
    format: str = field(compare=False)
    channels: int = field(compare=False)
    day: int | None = field(compare=False)  # of the recording, since 1970
    bandwidth: float = field(compare=False)
    signature: str = field(compare=False)  # of the mix
    loudest: float = field(compare=False)


@dataclass(frozen=True, repr=False)
class AudioFile:
    """A file, and what it held when it was verified."""

    path: Path
    identity: str
    info: AudioInfo

    @classmethod
    def verify(cls, path: Path) -> "AudioFile":
        with as_bench_error():
            identity = file_identity(path)
            info = remembered("audio-3", identity, lambda: asdict(_decode(path)))
        return cls(path.absolute(), identity, AudioInfo(**info))

    def read(self, spans: Spans) -> Iterator[Waveform]:
        """The mono samples of one span after the other, in blocks."""
        try:
            with as_bench_error():
                with open_audio(self.path) as decoder:
                    yield from self._read(decoder, spans)
                # Checked afterwards, to also catch a change made during the read.
                untouched = file_identity(self.path) == self.identity
            if not untouched and AudioFile.verify(self.path).info != self.info:
                raise BenchError("holds other audio")
        except BenchError as error:
            raise BenchError(
                f"A recording has changed since its corpus was read: it now {error}. "
                "Run the command again."
            ) from None  # the cause would show a model the path

    def _read(self, decoder: Decoder, spans: Spans) -> Iterator[Waveform]:
        if decoder.seeks_exactly:
            for start, stop in spans:
                yield from self._mono(decoder.blocks(stop - start, start))
        elif min(spans)[0] > _MOST_SKIPPED_SECONDS * self.info.rate and (copy := self._decoded()):
            for start, stop in spans:
                for first in range(start, stop, BLOCK):
                    yield np.fromfile(copy, "<f4", min(BLOCK, stop - first), offset=4 * first)
        else:
            yield from _within(spans, self._mono(decoder.blocks(max(stop for _, stop in spans))))

    def _decoded(self) -> Path | None:
        """Its samples in the cache, so that each excerpt need not decode all that precedes it."""

        size = 4 * self.info.frames

        def write(copy: Path, source: Path) -> None:
            with open_audio(source) as decoder, copy.open("wb") as file:
                for block in self._mono(decoder.blocks(self.info.frames)):
                    file.write(block.astype("<f4").tobytes())

        def is_whole(copy: Path) -> bool:
            return copy.is_file() and copy.stat().st_size == size

        copy = cache_dir() / "decoded" / f"{file_identity(self.path)}.f32"
        with suppress(OSError):  # a full or read-only cache only costs time
            copy.parent.mkdir(parents=True, exist_ok=True)
            if is_whole(copy) or size < _MOST_OF_DISK * shutil.disk_usage(copy.parent).free:
                list(make_files_once({copy: self.path}, write, is_whole))
                return copy
        return None

    def _mono(self, blocks: Iterable[Waveform]) -> Iterator[Waveform]:
        channel = self.info.channel
        return (block.mean(axis=1) if channel is None else block[:, channel] for block in blocks)


def is_silent(samples: Waveform) -> bool:
    """Whether every channel is constant, apart from dither."""
    return bool(np.all(np.ptp(samples, axis=0) <= _DITHER))


def _within(spans: Spans, blocks: Iterable[Waveform]) -> Iterator[Waveform]:
    """The spans of a stream that is read once. All but the first wait in memory."""
    held: list[list[Waveform]] = [[] for _ in spans]
    position = 0
    for block in blocks:
        for parts, (start, stop) in zip(held, spans, strict=True):
            if start < position + len(block) and position < stop:
                parts.append(block[max(0, start - position) : stop - position])
        position += len(block)
        yield from held[0]
        held[0].clear()
    yield from chain(*held)


def _decode(path: Path) -> AudioInfo:
    with open_audio(path) as decoder:
        stated, rate = decoder.stated_frames, decoder.rate
        _check_length(stated, rate)
        encoded = decoder.stream_digest()
        totals = _RunningTotals(decoder.channels, rate)
        for block in decoder.blocks(stated or UNKNOWN_LENGTH):
            totals.add(block)
            _check_length(totals.frames, rate)
        tags = decoder.tags()

    if totals.frames < stated:
        raise truncated(
            f"only {totals.frames} of its {stated} samples can be decoded. "
            "If it plays to the end elsewhere, convert it to WAV there"
        )
    if not totals.frames:
        raise BenchError("is empty: it holds no samples")
    if is_silent(np.array(totals.extremes)):
        raise BenchError("is silent")
    signature, loudest = totals.signature.finish()
    return AudioInfo(
        digest=digest(rate, encoded or totals.digests()),
        frames=totals.frames,
        rate=rate,
        channel=totals.channel_to_keep(),
        synthetic=any(SYNTHETIC_MARK in tag for tag in tags.values()),
        format=decoder.format,
        channels=decoder.channels,
        day=recording_day(tags),
        bandwidth=totals.bandwidth.finish(),
        signature=signature,
        loudest=loudest,
    )


def recording_day(tags: Mapping[str, str]) -> int | None:
    """From a date that starts with its year. A year or month alone counts as its first day."""
    for name in _DATE_TAGS:
        if found := _DATE.match(tags.get(name, "")):
            with suppress(ValueError):
                return (date(*(int(part or 1) for part in found.groups())) - date(1970, 1, 1)).days
    return None


class _RunningTotals:
    """Running totals over the blocks of a recording."""

    def __init__(self, channels: int, rate: int) -> None:
        self.frames = 0
        self.signature, self.bandwidth = Signature(rate), Bandwidth(rate)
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
        self._products += np.einsum("if,jf->ij", precise, precise)  # BLAS would start threads
        mix = channels.mean(axis=0)
        self.signature.add(mix)
        self.bandwidth.add(mix)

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


@contextmanager
def as_bench_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BenchError(f"cannot be read: {error.strerror}") from error
