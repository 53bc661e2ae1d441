"""Emotion from the face in each frame of a video: Verkholyak 2021, section 7.3.1."""

from harness import ModelSpec, Range, hookimpl

from .params import FaceNetworkParams, ForestParams

NOTES = (
    "The detector is OpenCV's SSD, whose files you supply. The cpu profile has OpenCV's Haar "
    "cascade instead, which misses more faces that are turned or tilted.",
    "The most confident face of a frame is cropped without a margin; for the SSD, above 0.5.",
    "The thesis takes every frame. Here it is 5 a second, and at most 32 spread over a sample.",
    "Each frame learns its sample's label. A sample's prediction is the mean of its frames'.",
    "A frame without a face is skipped. A sample without any is not learnt from and gets the "
    "training samples' class shares or mean, which its scores then say.",
)

FOREST = ModelSpec(
    name="face_forest",
    summary="A frozen ResNet-50 for face identity on each frame's face, under a random forest",
    implementation=f"{__name__}.forest:FaceForest",
    inputs=("video",),
    params=ForestParams,
    profiles={"cpu": {"detector": "haar", "image_encoder": "timm/resnet50.a1_in1k"}},
    citation="Verkholyak 2021, section 7.3.1",
    notes=(
        *NOTES,
        "image_encoder is your file of VGGFace2's ResNet-50. The cpu profile's ResNet-50 learnt "
        "ImageNet instead, and no faces.",
        "The 2048 pooled units, the 100 trees and the balanced class weights are assumed.",
    ),
)
EFFICIENTNET = ModelSpec(
    name="face_efficientnet",
    summary="EfficientNet-B3, fine-tuned on each frame's face",
    implementation=f"{__name__}.fine_tuned:FaceNetworkModel",
    inputs=("video",),
    params=FaceNetworkParams,
    values={
        "image_encoder": "timm/efficientnet_b3.ra2_in1k",
        "image_size": 128,
        "batch_size": 32,
        "epochs": 10,
        "train_on": "both",
    },
    profiles={"cpu": {"detector": "haar", "freeze_image_encoder": True}},
    ranges={"lr": Range(1e-5, 1e-3, log=True), "epochs": Range(2, 10)},
    citation="Verkholyak 2021, section 7.3.1",
    notes=(
        *NOTES,
        "The thesis names no validation part: it learns from both parts, and the tenth epoch "
        "predicts. In the cpu profile the backbone is frozen.",
        "ImageNet weights with their own scaling of pixels, and cross-entropy, are assumed.",
    ),
)


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [FOREST, EFFICIENTNET]
