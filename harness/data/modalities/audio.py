"""Audio recordings."""

from uuid import uuid4

import numpy as np

from ...digests import digest_bytes
from ...io.audio import Audio, read_audio, write_stand_in_audio
from ...settings import cache_dir
from .modality import Length, Modality

_RATE = 16_000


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
    suffixes=(".wav", ".flac", ".mp3", ".ogg"),
    is_recording=True,
    cut=lambda audio, start, end: audio.excerpt([(start, end)]),
    length=Length("seconds", lambda audio: audio.duration),
)
