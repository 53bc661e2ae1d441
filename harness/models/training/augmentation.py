"""SpecAugment (Park et al. 2019): each training step sees its spectrograms altered at random."""

import torch
from torch import Tensor

from .recipe import SpecAugment

FREQUENCY, TIME = 2, 3  # the axes of a batch of images


def augmented(batch: Tensor, by: SpecAugment) -> Tensor:
    """Images, (batch, channels, frequency, time), or frames, (batch, time, features).

    Each sample has its own draws, from torch's generator, which a resumed training restores.
    """
    if batch.ndim == 3:
        return augmented(batch.mT[:, None], by)[:, 0].mT
    mean = batch.mean(dim=(FREQUENCY, TIME), keepdim=True)
    if by.time_shift:
        batch = batch.gather(TIME, _shifted(batch, TIME, by.time_shift) % batch.shape[TIME])
    if by.frequency_shift:  # the highest band is no neighbour of the lowest, so the edge repeats
        bands = _shifted(batch, FREQUENCY, by.frequency_shift).clamp(0, batch.shape[FREQUENCY] - 1)
        batch = batch.gather(FREQUENCY, bands)
    for _ in range(by.masks):
        for axis, share in ((FREQUENCY, by.frequency_mask), (TIME, by.time_mask)):
            batch = torch.where(_stripe(batch, axis, share), mean, batch)
    return batch


def _shifted(images: Tensor, axis: int, share: float) -> Tensor:
    """The positions along `axis`, moved either way by up to `share` of its length."""
    most = round(share * images.shape[axis])
    shift = (_uniform(images) * (2 * most + 1)).long() - most
    return (_positions(images, axis) + shift).expand_as(images)


def _stripe(images: Tensor, axis: int, share: float) -> Tensor:
    """True at consecutive positions along `axis`, which cover up to `share` of its length."""
    length, positions = images.shape[axis], _positions(images, axis)
    width = (_uniform(images) * (round(share * length) + 1)).long()
    start = (_uniform(images) * (length - width + 1)).long()
    return (start <= positions) & (positions < start + width)


def _positions(images: Tensor, axis: int) -> Tensor:
    positions = torch.arange(images.shape[axis], device=images.device)
    return positions[:, None] if axis == FREQUENCY else positions


def _uniform(images: Tensor) -> Tensor:
    return torch.rand(len(images), 1, 1, 1, device=images.device)
