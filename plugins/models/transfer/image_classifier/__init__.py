"""Ilias 2024, sections 6.3 and 10.3: a pretrained image network reads a spectrogram."""

from pydantic import PositiveInt

from harness import ModelSpec, hookimpl

from ...backbones.image_params import FINE_TUNING, MFCC, VIT, ImageEncoderParams, SpeechImageParams
from ...eeg.preprocessing import Filtering


class EegImageParams(ImageEncoderParams, Filtering):
    window: PositiveInt = 256  # in samples, as is the hop
    hop: PositiveInt = 32


# A preset's first word: the network's title and its weights. The `tv_in1k` checkpoints hold
# torchvision's first ImageNet weights, and torchvision took its EfficientNet-B2 from timm.
SHARED_BACKBONES = {
    "resnet50": ("ResNet-50", "timm/resnet50.tv_in1k"),
    "wide_resnet50": ("WideResNet-50-2", "timm/wide_resnet50_2.tv_in1k"),
    "alexnet": ("AlexNet", "torchvision:alexnet"),
    "densenet201": ("DenseNet-201", "timm/densenet201.tv_in1k"),
    "resnext50": ("ResNeXt-50 32×4d", "timm/resnext50_32x4d.tv_in1k"),
    "vgg16": ("VGG16", "timm/vgg16.tv_in1k"),
}
SPEECH_BACKBONES = {
    **SHARED_BACKBONES,
    "googlenet": ("GoogLeNet", "torchvision:googlenet"),
    "squeezenet": ("SqueezeNet 1.0", "torchvision:squeezenet1_0"),
    "mobilenet_v2": ("MobileNetV2", "torchvision:mobilenet_v2"),
    "mnasnet": ("MnasNet 1.0", "torchvision:mnasnet1_0"),
    "efficientnet_b2": ("EfficientNet-B2", "timm/efficientnet_b2.ra_in1k"),
    "vit": ("A vision transformer", VIT.location),
}
EEG_BACKBONES = {
    **SHARED_BACKBONES,
    "resnet18": ("ResNet-18", "timm/resnet18.tv_in1k"),
    "squeezenet": ("SqueezeNet 1.1", "torchvision:squeezenet1_1"),
    "efficientnet_b7": ("EfficientNet-B7", "torchvision:efficientnet_b7"),
}

NOTES = (
    "A new linear layer takes the place of the ImageNet layer, and all weights are fine-tuned. "
    "In the cpu profile the backbone is frozen, and only that layer learns.",
    "The thesis does not say whose weights its CNNs have: torchvision's first are assumed.",
    "Each channel of the image is scaled to [0, 1], resized, then normalised for the backbone.",
    "The batch size and the cap on epochs are not stated: 8 and 100.",
)

SPEECH = ModelSpec(
    name="speech_image",
    summary="A pretrained image network on a spectrogram of speech",
    implementation=f"{__name__}.model:SpeechImageModel",
    inputs=("audio",),
    params=SpeechImageParams,
    values=FINE_TUNING,
    profiles={
        "cpu": {"freeze_image_encoder": True, "lr": 1e-3},
        "smoke": {"image_encoder": "random:cnn"},
    },
    citation="Ilias 2024, section 6.3",
    notes=(*NOTES, "Audio is resampled to 22,050 Hz. The MFCCs are those of 128 Mel bands."),
)
EEG = SPEECH.replace(
    name="eeg_image",
    summary="A pretrained image network on a spectrogram of EEG",
    implementation=f"{__name__}.model:EegImageModel",
    inputs=("eeg",),
    params=EegImageParams,
    values={**FINE_TUNING, "patience": 8},
    citation="Ilias 2024, section 10.3",
    notes=(
        *NOTES,
        "The STFT's size is not stated: a window of 256 samples and a hop of 32.",
        "Several channels give one image, of their mean power.",
        "Signals are resampled to the lowest rate in the training part.",
    ),
)


@hookimpl
def bench_models() -> list[ModelSpec]:
    rows = [
        (SPEECH, SPEECH_BACKBONES, "logmel", "the log-Mel image of speech", {}),
        (SPEECH, SPEECH_BACKBONES, "mfcc", "the MFCC image of speech", MFCC),
        (EEG, EEG_BACKBONES, "stft", "the STFT image of the signal", {}),
    ]
    presets = {
        f"{name}_{suffix}": spec.preset(
            f"{name}_{suffix}", f"{title} on {image}", image_encoder=weights, **values
        )
        for spec, backbones, suffix, image, values in rows
        for name, (title, weights) in backbones.items()
    }
    presets["alexnet_logmel"] = presets["alexnet_logmel"].replace(
        family="alexnet_logmel", citation="Ilias 2024, sections 6.3 and 4.3.2"
    )
    return list(presets.values())
