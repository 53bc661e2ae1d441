"""The options that say how to read a manifest."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ...specs.base import TargetKind
from ..dialogues import DIALOGUE_INPUTS
from ..modalities import MODALITIES

INPUT_ROLES = tuple(name for name, modality in MODALITIES.items() if modality.read_file)
ROLES = ("label", *INPUT_ROLES, "id", "group", "split")
TIME_ROLES = ("start", "end")
ALL_ROLES = (*ROLES, *TIME_ROLES, *DIALOGUE_INPUTS)


def flag(role: str) -> str:
    """The option that names the role's column."""
    return f"--{role.replace('_', '-')}-column"


@dataclass(frozen=True)
class ManifestOptions:
    """How to read a manifest: the Python form of flags such as `--text-column`.

    Parameters
    ----------
    columns
        By role, such as "text", "label" or "group", the column's name where it is not the role's.
    features
        Names and globs of the columns that hold precomputed features.
    eeg_channels
        The channels to read. By default, every EEG channel.
    eeg_rate
        The rate of plain-text EEG in Hz. Other formats are resampled to it.
    language
        The ISO 639 code of the speech or text.
    kind
        "classification" or "regression". By default classes, unless the labels look like
        measurements, which is an error.
    positive
        Of two classes, the disorder.
    encoding
        The encoding of the manifest, and of the text files that it names, where they are not
        Unicode. By default Windows-1252.
    chat_speaker
        The code of the speaker whose words are read from CHAT transcripts, such as "CHI".
    ignore_columns
        Names and globs of columns that are not read, whatever they are called or hold.
    classes
        The labels to keep, such as ("A", "C"). "dementia=A+F" merges two under a new name.
    bids_tasks
        The tasks to read from a BIDS folder. Needed if it has several.
    bids_sessions
        The sessions to read from a BIDS folder. By default, all.
    interpolate_bad_channels
        Whether a BIDS folder's bad channels are interpolated, and not left out of all recordings.

    Examples
    --------
    >>> ManifestOptions(columns={"text": "post", "group": "author"}, positive="depressed")
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    features: tuple[str, ...] = ()
    eeg_channels: tuple[str, ...] = ()
    eeg_rate: float | None = None
    language: str | None = None
    kind: TargetKind | None = None
    positive: str | None = None
    encoding: str | None = None
    chat_speaker: str | None = None
    ignore_columns: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    bids_tasks: tuple[str, ...] = ()
    bids_sessions: tuple[str, ...] = ()
    interpolate_bad_channels: bool = False

    @property
    def named_features(self) -> set[str]:
        """A column that is named in full is a feature, whatever it holds."""
        return {name.lower() for name in self.features}

    def column(self, role: str) -> str:
        """The name of the column to look for, as tables give names: in lower case."""
        return self.columns.get(role, role).strip().lower()
