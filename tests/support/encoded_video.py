"""Videos saved as cameras, phones and browsers save them."""

from fractions import Fraction

import av
import numpy as np

CODECS = {".mp4": "libx264", ".mov": "libx264", ".mkv": "libx264", ".webm": "libvpx"}
MILLISECOND = Fraction(1, 1000)
GREY_STEP = 4


def numbered(count):
    """Frames whose shade is their number."""
    return [np.full((32, 48, 3), GREY_STEP * n, np.uint8) for n in range(count)]


def numbers(frames):
    return [round(frame.mean() / GREY_STEP) for frame in frames]


def encode(path, frames, times=10, *, prepare=lambda stream: None, tags=None, **muxer_options):
    """`times` is a frame rate, or each frame's time in seconds and then the end."""
    times = np.arange(len(frames) + 1) / times if np.isscalar(times) else times
    ticks = np.rint(1000 * np.array(times)).astype(int).tolist()
    durations = dict(zip(ticks, np.diff(ticks).tolist(), strict=False))
    with av.open(str(path), "w", options=muxer_options) as file:
        file.metadata.update(tags or {})
        stream = file.add_stream(CODECS[path.suffix], options={"crf": "18", "g": "8"})
        encoder = stream.codec_context
        encoder.height, encoder.width, _ = frames[0].shape
        stream.time_base = encoder.time_base = MILLISECOND
        encoder.thread_count = 1
        prepare(stream)
        packets = []
        for picture, tick in zip(frames, ticks, strict=False):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), format="rgb24")
            frame.pts, frame.time_base = tick, MILLISECOND
            packets += stream.encode(frame)
        for packet in [*packets, *stream.encode(None)]:
            packet.duration = durations[packet.pts]
            file.mux(packet)
    return path


def with_sound(path, silent, sound, start=0):
    """The pictures of the file `silent`, and 16 kHz sound that begins at `start` seconds."""
    with av.open(str(silent)) as source, av.open(str(path), "w") as file:
        pictures = file.add_stream_from_template(source.streams.video[0])
        codec = "libopus" if path.suffix == ".webm" else "aac"
        track = file.add_stream(codec, rate=16_000, layout="mono")
        samples = np.asarray(sound, np.float32)[None]
        frame = av.AudioFrame.from_ndarray(samples, format="fltp", layout="mono")
        frame.rate, frame.time_base, frame.pts = 16_000, Fraction(1, 16_000), round(16_000 * start)
        packets = [packet for packet in source.demux(video=0) if packet.size]
        for packet in packets:
            packet.stream = pictures
        file.mux([*packets, *track.encode(frame), *track.encode(None)])
    return path
