"""Replacing bad EEG channels by mne's spherical splines over the good ones."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

import numpy as np

from ..errors import BenchError, listed
from .eeg_channels import channel_key

_FEWEST_GOOD = 4
_HEAD_CENTRE = (0, 0, 0.04)  # in metres; a fit to a few electrodes would be unstable


def interpolate(values: np.ndarray, channels: Sequence[str], bad: Collection[str]) -> None:
    """In place, and from the electrodes' standard positions. Names are `channel_key`s."""
    import mne

    is_bad = np.isin(channels, list(bad))
    if (~is_bad).sum() < max(_FEWEST_GOOD, is_bad.sum()):
        raise BenchError(f"has too few good channels to interpolate {listed(sorted(bad))}")
    montage = _standard_montage()
    standard = {channel_key(name): name for name in montage.ch_names}
    if unplaced := [name for name in channels if name not in standard]:
        raise BenchError(
            f"has bad channels that cannot be interpolated, as {listed(unplaced)} "
            "have no position in the 10-5 system"
        )
    # Interpolation is linear, so that of an identity matrix gives its weights.
    info = mne.create_info([standard[name] for name in channels], 1, "eeg")
    identity = mne.io.RawArray(np.eye(len(channels)), info).set_montage(montage)
    identity.info["bads"] = [standard[name] for name in bad]
    weights = identity.interpolate_bads(origin=_HEAD_CENTRE).get_data()
    # In single precision, so that the fingerprint does not follow a processor's last digits.
    values[is_bad] = (weights[is_bad][:, ~is_bad] @ values[~is_bad]).astype(np.float32)


@cache
def _standard_montage() -> Any:
    import mne

    is_renamed = "colin27_1005" in mne.channels.get_builtin_montages()  # in newer versions of mne
    return mne.channels.make_standard_montage("colin27_1005" if is_renamed else "standard_1005")
