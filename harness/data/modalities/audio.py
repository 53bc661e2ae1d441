"""Audio recordings."""

from collections.abc import Sequence
from uuid import uuid4

import numpy as np

from ...digests import digest_bytes
from ...errors import listed
from ...io.audio import USABLE_BAND, Audio, read_audio, write_stand_in_audio
from ...io.audio_copies import near_copies
from ...io.audio_decoders import SUFFIXES
from ...settings import cache_dir
from .modality import Harmonised, Length, Modality

_RATE = 16_000
# Higher up, a filter's edge shows only in loud clips, so it would tell anger from sadness.
_SPEECH_BAND = 11_025


def _harmonise(recordings: Sequence[Audio]) -> Harmonised:
    """All pass the same low-pass, the slowest too: the edge of its own filter would mark it."""
    rates = sorted({piece.rate for audio in recordings for piece in audio._pieces})
    summary = f"Audio at {listed([str(rate) for rate in rates])} Hz"
    if len(rates) == 1:
        return Harmonised(recordings, f"{summary}.", [])
    hz = round(USABLE_BAND * rates[0], 3)
    summary += f": all of it is low-passed at {hz:.0f} Hz, so that no model learns the rate."
    return Harmonised([audio.band_limited(hz) for audio in recordings], summary, [])


def _traits(audio: Audio) -> dict[str, str | float]:
    """Those of its first file, and its own duration."""
    info = audio._pieces[0].file.info
    return {
        "format": info.format,
        "sampling rate": info.rate,
        "bandwidth": min(info.bandwidth, _SPEECH_BAND),
        "channels": info.channels,
        "duration": audio.duration,
        **({} if info.day is None else {"recording date": info.day}),
    }


def _synthesise(random: np.random.Generator, level: int) -> Audio:
    """A hum in syllables, whose pitch, pauses and length follow the class."""
    time = np.arange(int(random.uniform(0.6 + 0.4 * level, 1 + 0.4 * level) * _RATE)) / _RATE
    pitch = random.uniform(110, 140) * (1 + level)
    voice = sum(np.sin(2 * np.pi * pitch * harmonic * time) / harmonic for harmonic in (1, 2, 3))
    speaking = np.sin(2 * np.pi * random.uniform(2, 3) * time) > 0.5 * level - 0.7
    sound = 0.2 * voice * speaking + random.normal(0, 0.001, len(time))
    path = cache_dir() / "checks" / f"{digest_bytes(sound.tobytes())}.wav"
    if not path.exists():
        draft = path.with_name(f"{uuid4().hex}.wav")  # another process may be checking too
        write_stand_in_audio(draft, sound, _RATE)
        draft.replace(path)
    return read_audio(path)


AUDIO = Modality(
    name="audio",
    value_type=Audio,
    synthesise=_synthesise,
    read_file=lambda path, options: read_audio(path),
    suffixes=SUFFIXES,
    harmonise=_harmonise,
    traits=_traits,
    is_recording=True,
    near_copies=near_copies,
    cut=lambda audio, start, end: audio.excerpt([(start, end)]),
    length=Length("seconds", lambda audio: audio.duration),
)
