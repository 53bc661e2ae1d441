"""The versions of the libraries that some code imports, and of those that they compute with."""

import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib.metadata import PackageNotFoundError, distribution, packages_distributions

from .locations import HARNESS, is_installed, plugin_packages

# These also count where an imported library requires them. Its other requirements, such as an
# HTTP client, change no number.
NUMERIC = {
    *("numpy", "scipy", "scikit-learn", "numba", "torch", "torchvision", "transformers"),
    *("tokenizers", "timm", "librosa", "soundfile", "soxr", "opensmile", "pywavelets", "pot"),
}
# Used where they are installed, though not listed as requirements.
OPTIONAL = {"transformers": ("torch", "torchvision", "sentencepiece")}

# Finding a distribution that is not named after its package takes a second; these are known.
DISTRIBUTIONS = {
    "sklearn": "scikit-learn",
    "pywt": "pywavelets",
    "ot": "pot",
    "cv2": "opencv-python-headless",
    "PyEMD": "EMD-signal",
}


def library_versions(packages: Iterable[str]) -> dict[str, str]:
    """By distribution, for those of the imported packages that are installed libraries."""
    others = {*packages} - sys.stdlib_module_names - plugin_packages() - {HARNESS, "__main__"}
    pending = [name for package in others for name in _providers(package)]
    versions: dict[str, str] = {}
    while pending:
        if (name := pending.pop()) not in versions and (found := _installed(name)):
            versions[name], required = found
            pending += [*required & NUMERIC, *OPTIONAL.get(name, ())]
    return dict(sorted(versions.items()))


def _providers(package: str) -> list[str]:
    name = DISTRIBUTIONS.get(package, package)
    if _installed(name) or not is_installed(package):
        return [name]
    return _all_providers().get(package, [])


_all_providers = cache(packages_distributions)


@cache
def _installed(name: str) -> tuple[str, set[str]] | None:
    """The distribution's version, and the names of what it always requires."""
    try:
        metadata = distribution(name).metadata
    except PackageNotFoundError:
        return None
    always = (line for line in metadata.get_all("Requires-Dist", []) if "extra ==" not in line)
    names = {re.split(r"[^\w.-]", line)[0].lower().replace("_", "-") for line in always}
    return metadata["Version"], names
