"""Time DARTS search steps at the published size, on emodb: `python benchmarks/darts_step.py`.

Each rival builds the supernet, takes a few steps and computes the loss of one validation batch.
A step updates the architecture on a validation batch, then the weights on a training batch.
Last comes each kernel's share of the harness's time.
"""

from dataclasses import replace
from functools import partial

import numpy as np
import torch
from common import report, side_by_side
from profiles import print_kernels
from torch import Tensor, nn
from units import fit, planned

from harness import Examples
from harness.runner.unit import Job
from harness_plugins.models.blocks.darts import MixedOperation, Supernet
from harness_plugins.models.blocks.darts_depthwise import Depthwise
from harness_plugins.models.blocks.darts_operations import OPERATIONS, READS_RELU
from harness_plugins.models.features.spectrograms import log_mel_image

SUPERNET = {"cells": 8, "nodes": 4, "channels": 16}
STEPS, BATCH_SIZE, IMAGE_SIZE = 3, 8, 224

Batch = tuple[Tensor, Tensor]


def plain_edge(edge: MixedOperation, x: Tensor, weights: Tensor) -> Tensor:
    """Each operation has its own ReLU. It too is spared the operation "none"."""
    terms = zip(OPERATIONS, weights, edge.operations, strict=True)
    return sum(w * o(x.relu() if name in READS_RELU else x) for name, w, o in terms)


class PlainSupernet(Supernet):
    """The same cells, in the default memory layout and with torch's own gradients."""

    def __init__(self, **sizes: int) -> None:
        super().__init__(**sizes)
        for module in self.modules():
            if isinstance(module, MixedOperation):
                module.forward = partial(plain_edge, module)
            elif isinstance(module, Depthwise):
                module.has_slow_gradients = False

    def forward(self, images: Tensor) -> Tensor:
        older = self.stem_older(images)
        newer = self.stem_newer(older)
        for cell in self.cells:
            older, newer = newer, cell(older, newer, self.architecture)
        return newer.mean(dim=(2, 3))


def transcription(train: list[Batch], validation: Batch, classes: int, *, lean: bool) -> None:
    """First-order DARTS (Liu et al. 2019, algorithm 1). `lean` skips the gradients it discards."""
    supernet = PlainSupernet(**SUPERNET)
    network = nn.Sequential(supernet, nn.Linear(supernet.width, classes))
    architecture = list(supernet.architecture.parameters())
    weights = [w for name, w in network.named_parameters() if "architecture" not in name]
    searcher = torch.optim.Adam(architecture, 1e-2, betas=(0.5, 0.999), weight_decay=1e-3)
    learner = torch.optim.Adam(weights, fused=True)

    def loss_of(batch: Batch) -> Tensor:
        return nn.functional.cross_entropy(network(batch[0]), batch[1])

    for batch in train:
        for optimizer, own, data in (searcher, architecture, validation), (learner, weights, batch):
            optimizer.zero_grad()
            torch.autograd.backward(loss_of(data), inputs=own if lean else None)
            optimizer.step()
    network.eval()
    with torch.no_grad():
        loss_of(validation)


def batches_of(examples: Examples) -> list[Batch]:
    images = np.stack([log_mel_image(clip, 224, 1024, IMAGE_SIZE) for clip in examples.audio])
    columns = (torch.from_numpy(column).split(BATCH_SIZE) for column in (images, examples.targets))
    return list(zip(*columns, strict=True))


def main() -> None:
    sizes = {**SUPERNET, "image_size": IMAGE_SIZE, "batch_size": BATCH_SIZE}
    as_the_rivals = {"mel_bands": 224, "hop": 1024, "optimizer": "adam", "spec_augment": None}
    run = planned("emodb", "darts", **sizes, **as_the_rivals, predictor="supernet", epochs=1)
    job: Job = run.job(0, 0)
    train, validation = job.train.take(range(STEPS * BATCH_SIZE)), job.validation
    job = replace(job, train=train, validation=validation.take(range(BATCH_SIZE)))
    data = batches_of(job.train), batches_of(job.validation)[0], job.target.width
    rivals = {
        "bench": partial(fit, job),
        "transcription": partial(transcription, *data, lean=False),
        "lean transcription": partial(transcription, *data, lean=True),
    }
    fit(job)  # fills the cache of images, which the rivals are handed ready
    ours, direct, lean = side_by_side(rivals).values()
    report("a direct transcription", direct, ours, target=1.3)
    report("one that skips unused gradients", lean, ours, target=1.3)
    print_kernels(partial(fit, job), 12)


if __name__ == "__main__":
    main()
