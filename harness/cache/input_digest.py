"""The hash of an input, from which ids, fingerprints and the feature cache's keys follow."""

from typing import Any

import numpy as np

from ..digests import digest, digest_bytes


def digest_input(value: Any) -> str:
    """Hash an input: a recording (anything with a `digest`), an array, or a JSON value."""
    if isinstance(value, np.ndarray):
        return digest(value.shape, digest_bytes(value.astype("<f8").tobytes()))
    return getattr(value, "digest", None) or digest(value)
