"""A parameter that names pretrained weights."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic_core import core_schema

from ..digests import digest_path
from ..errors import UnavailableError

SCHEME = re.compile(r"([a-z]{2,}):(.+)")
HUB_NAME = re.compile(r"(?P<name>\w[\w.-]*(/[\w.-]+)?)(@(?P<revision>[\w./-]+))?")
CONFIG = "config.json"  # every checkpoint has one
HUB_SECONDS = 10  # to wait for an answer

_offline_before: list[bool] = []  # the user's own setting, while `reach_hub` overrides it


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


def is_on_hub(pinned: Checkpoint) -> bool:
    return not (pinned.scheme or pinned.is_local)


def reach_hub(checkpoint: Checkpoint) -> Exception | None:
    """Ask the Hub for the checkpoint once, and return the error if there is one.

    Without an answer from the Hub, its client is put offline until the next call. Loaders would
    otherwise retry each optional file for minutes, or fail on a proxy's refusal.
    """
    from huggingface_hub import constants, errors, get_hf_file_metadata, hf_hub_url

    # Given only .bin weights, transformers asks the Hub to open a pull request that converts them.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    _undo_offline()
    try:
        url = hf_hub_url(checkpoint.location, CONFIG, revision=checkpoint.revision)
        get_hf_file_metadata(url, timeout=HUB_SECONDS)
    except (errors.RepositoryNotFoundError, errors.RevisionNotFoundError) as error:
        return error
    except Exception as error:  # the HTTP client's errors have no base that the Hub exports
        _offline_before.append(constants.HF_HUB_OFFLINE)
        constants.HF_HUB_OFFLINE = True
        return error
    return None


def _undo_offline() -> None:
    from huggingface_hub import constants

    if _offline_before:
        constants.HF_HUB_OFFLINE = _offline_before.pop()


def _hub_revision(name: str, revision: str | None) -> str:
    """If the Hub cannot be reached, the revision in the cache."""
    from huggingface_hub import hf_hub_download

    cause = reach_hub(Checkpoint(name, revision))
    try:
        config = hf_hub_download(name, CONFIG, revision=revision, local_files_only=bool(cause))
    except (OSError, ValueError) as error:
        _undo_offline()
        cause = cause or error
        raise UnavailableError(
            f"The checkpoint {name} cannot be had ({type(cause).__name__}). Check its name and the "
            f"network. If it is gated, accept its terms at https://huggingface.co/{name} and run "
            "`hf auth login`."
        ) from cause
    return Path(config).parent.name
