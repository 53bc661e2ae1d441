"""What the user says about a manifest, beyond where it is."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..data.dialogues import DIALOGUE_INPUTS
from ..specs.base import TargetKind

INPUT_ROLES = ("text", "audio", "eeg")
ROLES = ("label", *INPUT_ROLES, "id", "group", "split")
ALL_ROLES = (*ROLES, *DIALOGUE_INPUTS)


def flag(role: str) -> str:
    """The option that names the role's column."""
    return f"--{role.replace('_', '-')}-column"


@dataclass(frozen=True)
class ManifestOptions:
    columns: Mapping[str, str] = field(default_factory=dict)  # by role, if not named after it
    features: tuple[str, ...] = ()  # column names and globs
    eeg_channels: tuple[str, ...] = ()
    eeg_rate: float | None = None
    language: str | None = None
    kind: TargetKind | None = None  # None for classes, unless the labels look like measurements
    positive: str | None = None

    def column(self, role: str) -> str:
        """The name of the column to look for, as tables give names: in lower case."""
        return self.columns.get(role, role).strip().lower()
