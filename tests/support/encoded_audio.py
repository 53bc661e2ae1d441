"""Speech-like sounds, saved as phones and browsers save them."""

import av
import numpy as np
import soxr

RATE = 16_000
CODECS = {
    ".m4a": "aac",
    ".aac": "aac",
    ".webm": "libopus",
    ".opus": "libopus",
    ".mp3": "libmp3lame",
    ".wav": "pcm_s16le",
}


def babble(seed, seconds=2.0):
    """Noise in syllables of random loudness, at `RATE`."""
    random = np.random.default_rng(seed)
    length = round(seconds * RATE)
    syllables = random.random(round(8 * seconds) + 2) ** 2
    envelope = np.interp(np.arange(length) * 8 / RATE, np.arange(len(syllables)), syllables)
    return 0.1 * envelope * np.convolve(random.normal(size=length), [1, 0.8, 0.3], "same")


def encode(path, sound, rate=RATE, channels=1, *, codec=None, tags=None, **muxer_options):
    samples = np.tile(soxr.resample(sound, RATE, rate), (channels, 1)).astype(np.float32)
    layout = "mono" if channels == 1 else "stereo"
    with av.open(str(path), "w", options=muxer_options) as file:
        file.metadata.update(tags or {})
        stream = file.add_stream(codec or CODECS[path.suffix], rate=rate, layout=layout)
        stream.codec_context.bit_rate = 48_000
        frame = av.AudioFrame.from_ndarray(samples, format="fltp", layout=layout)
        frame.rate, frame.pts = rate, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return path
