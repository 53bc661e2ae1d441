import numpy as np
import pytest
import torch
from torch import nn

from harness import (
    BenchError,
    Context,
    Examples,
    NetworkModel,
    Recipe,
    SpecAugment,
    Target,
    get_model,
)
from harness.models.training.augmentation import augmented

BANDS, FRAMES = 10, 20
IMAGE = torch.arange(2.0 * BANDS * FRAMES).view(2, BANDS, FRAMES)  # no value is a channel's mean


def copies(**sizes):
    torch.manual_seed(0)
    by = SpecAugment(**{"masks": 1, "frequency_mask": 0, "time_mask": 0} | sizes)
    return augmented(IMAGE.expand(400, -1, -1, -1), by)


def distinct(images):
    return {tuple(image.flatten().tolist()) for image in images}


@pytest.mark.parametrize(("name", "axis"), [("frequency_mask", 1), ("time_mask", 2)])
def test_a_mask_is_any_stripe_up_to_its_share_and_holds_the_mean(name, axis):
    length, expected = IMAGE.shape[axis], []
    for width in range(length // 10 + 1):
        for start in range(length - width + 1):
            expected.append(IMAGE.clone())
            expected[-1].narrow(axis, start, width)[:] = IMAGE.mean(dim=(1, 2), keepdim=True)

    assert distinct(copies(**{name: 0.1})) == distinct(expected)


def test_masks_add_up():
    masked = (copies(masks=3, time_mask=0.1) != IMAGE)[:, 0, 0].sum(dim=1)
    assert masked.max() == 6


def test_time_rotates_and_frequency_repeats_its_edge():
    rotated = [IMAGE.roll(shift, dims=2) for shift in range(-2, 3)]
    moved = [IMAGE[:, [0, *range(9)]], IMAGE, IMAGE[:, [*range(1, 10), 9]]]

    assert distinct(copies(time_shift=0.1)) == distinct(rotated)
    assert distinct(copies(frequency_shift=0.1)) == distinct(moved)


def test_frames_have_time_as_their_first_axis():
    frames = IMAGE[0].T.expand(50, -1, -1)
    found = augmented(frames, SpecAugment(masks=0, time_shift=0.1))
    assert distinct(found) <= distinct(frames[0].roll(shift, dims=0) for shift in range(-2, 3))
    assert len(distinct(found)) > 1


class Watching(nn.Linear):
    """Notes, for each call, whether it was training and whether its images were as encoded."""

    def __init__(self):
        super().__init__(IMAGE.numel(), 1)
        self.calls = set()

    def forward(self, image):
        self.calls.add((self.training, bool((image == IMAGE).all())))
        return super().forward(image.flatten(1))


class Plain(NetworkModel):
    def encode(self, inputs):
        return {"image": [IMAGE.numpy()] * len(inputs)}

    def build(self, columns):
        return Watching()


class OnSpectrograms(Plain):
    spectrogram_column = "image"


def calls(model, **recipe):
    examples = Examples(list("abcdefgh"), {}, np.arange(8.0), {}, np.arange(8))
    fitted = model(Recipe(epochs=2, **recipe), Context(Target(name="score")))
    fitted.fit(examples, examples)
    fitted.predict(examples.inputs)
    return fitted.network.calls


def test_only_training_steps_are_augmented_and_only_when_asked():
    assert calls(OnSpectrograms, spec_augment={}) == {(True, False), (False, True)}
    assert calls(OnSpectrograms) == {(True, True), (False, True)}


def test_it_is_refused_where_it_would_do_nothing():
    with pytest.raises(ValueError, match="reads no spectrogram"):
        calls(Plain, spec_augment={})
    with pytest.raises(BenchError, match="freeze_image_encoder=false"):
        get_model("resnet50_logmel").resolve("emodb", "cpu", {"spec_augment": {"masks": 1}})


@pytest.mark.parametrize("name", ["demcnn", "eegnet", "resnet18_stft"])
def test_a_recipe_that_does_without_the_two_stores_neither(name):
    usual = get_model(name).resolve().stored()
    changed = get_model(name).resolve(overrides={"train_on": "train_then_both", "spec_augment": {}})
    assert changed.stored().keys() - usual.keys() == {"train_on", "spec_augment"}
