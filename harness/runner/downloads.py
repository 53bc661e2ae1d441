"""Fetching checkpoints before any unit starts, so that no worker or node needs the network."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import PurePosixPath

from ..errors import UnavailableError
from ..specs.checkpoint import Checkpoint, is_on_hub, reach_hub

# A repository often has its weights in several formats. Loaders take the first of these.
WEIGHTS = (
    ("model.safetensors", "model-*-of-*.safetensors"),
    ("pytorch_model.bin", "pytorch_model-*-of-*.bin"),
)
SETTINGS_AND_VOCABULARIES = ("*.json", "*.jinja", "*.txt", "*.model", "*.spm", "*.codes")


@dataclass(frozen=True)
class HubDownload:
    checkpoint: Checkpoint  # pinned
    sizes: dict[str, int]  # the bytes of each file that the cache lacks

    def fetch(self) -> None:
        from huggingface_hub import hf_hub_download

        try:
            for file in self.sizes:
                hf_hub_download(self.checkpoint.location, file, revision=self.checkpoint.revision)
        except Exception as error:  # the HTTP client's errors have no base that the Hub exports
            raise UnavailableError(
                f"Downloading {self.checkpoint.location} failed: {error}\n"
                "Check the network and the disk, and repeat the command."
            ) from error


def missing_download(checkpoint: Checkpoint) -> HubDownload | None:
    """None if nothing is missing, or if the Hub does not say. A unit then reports what it lacks."""
    if not is_on_hub(checkpoint) or reach_hub(checkpoint):
        return None
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, model_info, try_to_load_from_cache

    name, revision = checkpoint.location, checkpoint.revision
    try:
        files = [file.rfilename for file in model_info(name, revision=revision).siblings or ()]
        sizes = {
            file: get_hf_file_metadata(hf_hub_url(name, file, revision=revision)).size or 0
            for file in _needed(files)
            if not isinstance(try_to_load_from_cache(name, file, revision=revision), str)
        }
    except Exception:  # a mirror may serve files and no listings
        return None
    return HubDownload(checkpoint, sizes) if sizes else None


def _needed(files: Sequence[str]) -> list[str]:
    """Those that transformers, sentence-transformers and timm read."""

    def matching(patterns: Sequence[str]) -> list[str]:
        return [path.as_posix() for path in paths if any(fnmatch(path.name, p) for p in patterns)]

    # sentence-transformers has a numbered folder for each module, such as 1_Pooling.
    paths = [
        PurePosixPath(file) for file in files if "/" not in file or fnmatch(file, "[0-9]*_*/*")
    ]
    return matching(SETTINGS_AND_VOCABULARIES) + next(filter(None, map(matching, WEIGHTS)), [])
