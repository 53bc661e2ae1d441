"""Time a frozen ResNet-18 on bonn, 10 folds × 5 seeds: `python benchmarks/frozen_backbone.py`.

The harness does all fifty units from a cold cache. The rival would take hours: one of its epochs
is timed before them and one after, and their mean counts for every epoch that the units took.
"""

import os
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
import torch
from common import report
from torch import nn
from units import fit, planned

from harness import Examples
from harness.runner.unit import Job
from harness_plugins.models.backbones.image import ImageEncoder
from harness_plugins.models.features.spectrograms import stft_image
from harness_plugins.models.transfer.image_classifier import EegImageParams


def seconds_an_epoch(job: Job) -> float:
    """With the backbone run on every batch, but without gradients, and on images made before."""
    params = job.params
    assert isinstance(params, EegImageParams)

    def batches(examples: Examples) -> torch.utils.data.DataLoader[tuple[torch.Tensor, ...]]:
        sizes = params.window, params.hop, params.image_size
        images = torch.from_numpy(np.stack([stft_image(eeg, *sizes) for eeg in examples.eeg]))
        pairs = torch.utils.data.TensorDataset(images, torch.from_numpy(examples.targets))
        return torch.utils.data.DataLoader(pairs, params.batch_size, shuffle=True)

    train, validation = batches(job.train), batches(job.validation)
    backbone = ImageEncoder(params.image_encoder).eval().requires_grad_(False)
    head = nn.Linear(backbone.width, job.target.width)
    optimizer = torch.optim.Adam(head.parameters(), params.lr, fused=True)
    start = process_time()
    for images, targets in train:
        optimizer.zero_grad()
        torch.autograd.backward(nn.functional.cross_entropy(head(backbone(images)), targets))
        optimizer.step()
    with torch.no_grad():
        for images, targets in validation:
            nn.functional.cross_entropy(head(backbone(images)), targets)
    return process_time() - start


def main() -> None:
    run = planned("bonn", "resnet18_stft")
    before = seconds_an_epoch(run.job(0, 0))
    with TemporaryDirectory() as cache:
        os.environ["BENCH_CACHE_DIR"] = cache
        epochs, start = 0, process_time()
        for unit in run.units:
            job = run.job(*unit)
            model = fit(job)
            model.predict(job.test)
            epochs += len(model.context.curve)
        ours = process_time() - start
    after = seconds_an_epoch(run.job(0, 0))
    print(f"  bench: {len(run.units)} units, {epochs} epochs")
    print(f"  an epoch with the backbone: {before:.2f}, {after:.2f} s")
    report("running the backbone every epoch", epochs * (before + after) / 2, ours, target=50)


if __name__ == "__main__":
    main()
