"""A parameter that names pretrained weights."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic_core import core_schema

from ..digests import digest_path
from ..errors import UnavailableError

SCHEME = re.compile(r"([a-z]{2,}):(.+)")
HUB_NAME = re.compile(r"(?P<name>\w[\w.-]*(/[\w.-]+)?)(@(?P<revision>[\w./-]+))?")


@dataclass(frozen=True)
class Checkpoint:
    """A parameter that names pretrained weights.

    Parameters
    ----------
    location
        A Hub name (optionally `name@revision`), a local folder, or `scheme:name`. The plugin
        itself loads one with a scheme, such as `torchvision:resnet50` or `random:bert`.
    revision
        Set before a model receives it. The model must load this revision, which is in its key.

    Examples
    --------
    >>> class Settings(Params):
    ...     encoder: Checkpoint = Checkpoint("google-bert/bert-base-uncased")
    """

    location: str
    revision: str | None = None

    @property
    def scheme(self) -> str | None:
        match = SCHEME.fullmatch(self.location)
        return match[1] if match else None

    @property
    def name(self) -> str:
        """The location without its scheme."""
        return self.location.removeprefix(f"{self.scheme}:")

    @property
    def is_local(self) -> bool:
        return Path(self.location).is_absolute()

    def pinned(self) -> "Checkpoint":
        """With the revision that the Hub serves now, or the digest of a local folder."""
        if self.scheme:
            return self
        if (folder := Path(self.location).expanduser()).exists():
            return Checkpoint(str(folder.resolve()), digest_path(folder))
        if not (match := HUB_NAME.fullmatch(self.location)):
            raise UnavailableError(f"There is no checkpoint folder {self.location}.")
        name = match["name"]
        return Checkpoint(name, _hub_revision(name, self.revision or match["revision"]))

    def __str__(self) -> str:
        """The form that may be published: it holds no local path."""
        location = "local" if self.is_local else self.location
        return f"{location}@{self.revision}" if self.revision else location

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(
            lambda value: value if isinstance(value, cls) else cls(str(value)),
            serialization=core_schema.to_string_ser_schema(),
        )


def _hub_revision(name: str, revision: str | None) -> str:
    from huggingface_hub import hf_hub_download

    try:
        # Unlike asking the Hub's API, this also answers offline, from the cache.
        config = hf_hub_download(name, "config.json", revision=revision)
    except (OSError, ValueError) as error:
        raise UnavailableError(
            f"The checkpoint {name} cannot be had ({type(error).__name__}). Check its name and the "
            f"network. If it is gated, accept its terms at https://huggingface.co/{name} and run "
            "`hf auth login`."
        ) from error
    return Path(config).parent.name
