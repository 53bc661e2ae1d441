"""Opening an audio file: with libsndfile, or with FFmpeg for what phones and browsers record."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ..errors import BenchError
from .audio_containers import Container, container_of
from .audio_formats import (
    broadcast_date,
    checked_wav,
    decoded_blocks,
    mp3_digest,
    mp3_packets,
    ogg_digest,
    truncated,
)

Waveform = NDArray[np.float32]

SUFFIXES = (
    *(".wav", ".flac", ".mp3", ".ogg", ".opus", ".m4a", ".aac", ".rf64"),
    *(".mp4", ".mov", ".m4v", ".webm", ".mkv"),  # a video's sound
)
FORMAT_NAMES = "WAV, FLAC, MP3, OGG, Opus, M4A, AAC or WebM"
BLOCK = 2**17  # frames
UNKNOWN_LENGTH = 2**63 - 1  # libsndfile's count of frames for a streamed FLAC

_WAV = {"WAV", "WAVEX", "RF64"}
_LOSSY_DIGESTS = {"MP3": mp3_digest, "OGG": ogg_digest}


class Decoder(Protocol):
    """An open file. `stated_frames` is 0 where the file gives no exact count."""

    format: str
    rate: int
    channels: int
    stated_frames: int
    seeks_exactly: bool

    def tags(self) -> Mapping[str, str]: ...

    def stream_digest(self) -> str | None:
        """That of the encoded stream, if it is lossy. Refuses a truncated file."""

    def blocks(self, frames: int, start: int | None = None) -> Iterator[Waveform]:
        """At least `frames`, if there are as many, in blocks of (frames, channels).

        Only a decoder that seeks exactly takes a `start`, or may be called twice.
        """


@contextmanager
def open_audio(path: Path) -> Iterator[Decoder]:
    """Goes by the file's first bytes, as recorders often give the wrong suffix."""
    import soundfile

    if path.stat().st_size == 0:
        raise BenchError("is empty: it has no bytes")
    if path.suffix.lower() == ".raw":  # soundfile would demand the rate and the sample format
        raise BenchError(f"is not {FORMAT_NAMES}, but raw samples: convert it to WAV")
    if container := container_of(path):
        with _demuxed(path, container) as stream:
            yield _FFmpeg(path, container, stream)
        return
    try:
        with soundfile.SoundFile(checked_wav(path)) as file:
            yield _Libsndfile(path, file)
    except soundfile.LibsndfileError as error:
        cause = error.error_string.rstrip(".")
        raise BenchError(f"is damaged, or is not {FORMAT_NAMES} audio ({cause})") from error


class _Libsndfile:
    def __init__(self, path: Path, file: Any) -> None:
        self._path, self._file = path, file
        self.format = f"{'WAV' if file.format in _WAV else file.format} ({file.subtype})"
        is_mp3 = file.format == "MP3"
        if not is_mp3 and (file.format not in {*_WAV, "FLAC", "OGG"} or "MPEG" in file.subtype):
            raise BenchError(f"is {self.format} audio: convert it to {FORMAT_NAMES}")
        self.rate: int = file.samplerate
        self.channels: int = file.channels
        # For an MP3, libsndfile's count may be an estimate.
        self.stated_frames = 0 if is_mp3 or file.frames == UNKNOWN_LENGTH else file.frames
        self.seeks_exactly: bool = file.format not in _LOSSY_DIGESTS and file.seekable()
        # soundfile seeks after each read where it can, which fails in a streamed FLAC.
        file.seekable = lambda: False

    def tags(self) -> Mapping[str, str]:
        return {"origination_date": broadcast_date(self._path), **self._file.copy_metadata()}

    def stream_digest(self) -> str | None:
        digest = _LOSSY_DIGESTS.get(self._file.format)
        return digest(self._path) if digest else None

    def blocks(self, frames: int, start: int | None = None) -> Iterator[Waveform]:
        file = self._file
        if file.format == "MP3":  # without a stated length, libsndfile would stop at a guess
            with self._path.open("rb") as mp3, mp3_packets(mp3) as packets:
                yield from islice(decoded_blocks(packets, BLOCK), frames // BLOCK + 1)
            return
        if start is not None:
            file.seek(start)
        while frames > 0 and len(block := file.read(min(frames, BLOCK), "float32", always_2d=True)):
            frames -= len(block)
            yield block


class _FFmpeg:
    stated_frames = 0
    seeks_exactly = False

    def __init__(self, path: Path, container: Container, stream: Any) -> None:
        self._path, self._container, self._stream = path, container, stream
        codec = stream.codec_context
        self.format = f"{container.name} ({codec.codec.canonical_name.upper()})"
        self._blocks = decoded_blocks(container.packets(stream), BLOCK)
        # The headers of HE-AAC understate the rate and the channels, which decoding corrects.
        self._first = list(islice(self._blocks, 1))
        self.rate: int = codec.sample_rate
        self.channels: int = codec.channels

    def tags(self) -> Mapping[str, str]:
        tags = {**self._stream.metadata, **self._stream.container.metadata}
        return {name.lower(): value for name, value in tags.items()}

    def stream_digest(self) -> str | None:
        self._container.check_whole(self._path)
        if not self._stream.codec_context.codec.lossy:
            return None
        running = hashlib.sha256()
        with _demuxed(self._path, self._container) as stream:
            for packet in self._container.packets(stream):
                running.update(bytes(packet))
        return running.hexdigest()

    def blocks(self, frames: int, start: int | None = None) -> Iterator[Waveform]:
        return islice(chain(self._first, self._blocks), frames // BLOCK + 1)


@contextmanager
def _demuxed(path: Path, container: Container) -> Iterator[Any]:
    """The file's audio stream."""
    import av

    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", format=container.demuxer) as opened,
        ):
            streams = [stream for stream in opened.streams.audio if stream.codec_context]
            if not streams:
                raise BenchError("is damaged, or has no audio track")
            if len(streams) > 1:
                raise BenchError("holds several audio tracks, of which only one would be read")
            yield streams[0]
    except (av.FFmpegError, ValueError) as error:
        cause = error.args[:2][-1]
        raise truncated(f"its {container.name} audio cannot be decoded ({cause})") from error
