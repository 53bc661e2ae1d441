"""The interface of every source of transcripts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from ..io.audio import Audio


class Transcripts(Protocol):
    """A text for each of a dataset's samples, in their order."""

    @property
    def source(self) -> str:
        """Where they come from, as a board may show it: without a local path."""

    @property
    def missing(self) -> Sequence[Audio]:
        """The recordings that `texts` has yet to transcribe."""

    def texts(self, device: str) -> Sequence[str]: ...


@dataclass(frozen=True)
class ReadyTranscripts:
    source: str
    ready: Sequence[str]
    missing: Sequence[Audio] = ()

    def texts(self, device: str) -> Sequence[str]:
        return self.ready
