"""The modalities. A new one is a module here that declares a `Modality`, listed below."""

from .audio import AUDIO
from .eeg import EEG
from .features import FEATURES
from .modality import Modality, ReadOptions
from .text import SPOKEN, TEXT, TURNS
from .video import VIDEO

__all__ = ["MODALITIES", "Modality", "ReadOptions"]

# A manifest's task lists its inputs in this order.
MODALITIES: dict[str, Modality] = {
    modality.name: modality for modality in (TEXT, SPOKEN, TURNS, AUDIO, VIDEO, EEG, FEATURES)
}
