"""The face models' parameters. Specs import this: no heavy imports."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ClassVar, Literal

from pydantic import Field, PositiveFloat, PositiveInt

from harness import Checkpoint, Params, Recipe, UnavailableError

from ...backbones.image_params import ImageEncoderParams

Detector = Literal["ssd", "haar", "none"]  # "none" is for videos that are already cropped

NO_FACE = "no face"  # in `Context.fallbacks`
SSD_LAYERS, SSD_WEIGHTS = "deploy.prototxt", "res10_300x300_ssd_iter_140000*.caffemodel"


class FaceParams(Params):
    detector: Detector = "ssd"
    ssd: Path | None = None  # the folder of the SSD's two files
    frames_per_second: PositiveFloat = 5
    max_frames: PositiveInt | None = 32  # of a sample
    max_faceless: float = Field(default=0.25, ge=0, lt=1)  # as a share of the training samples
    image_size: int = Field(default=224, ge=32)

    smoke: ClassVar[Mapping[str, Any]] = {
        "detector": "haar",
        "max_frames": 2,
        "image_encoder": "random:cnn",
        "image_size": 32,
    }

    def check_available(self) -> None:
        if not find_spec("cv2"):
            raise UnavailableError("Finding faces needs OpenCV: pip install 'bench-harness[video]'")
        if self.detector == "ssd":
            ssd_files(self.ssd)
        super().check_available()


class ForestParams(FaceParams):
    image_encoder: Checkpoint | None = None
    trees: PositiveInt = 100

    smoke: ClassVar[Mapping[str, Any]] = {**FaceParams.smoke, "trees": 10}

    def check_available(self) -> None:
        super().check_available()
        if self.image_encoder is None:
            raise UnavailableError(
                "This model needs VGGFace2's ResNet-50. Download resnet50_ft_dag.pth from "
                "https://www.robots.ox.ac.uk/~albanie/pytorch-models.html, and add "
                "`--set image_encoder=FILE`. `--profile cpu` takes ImageNet weights instead."
            )


class FaceNetworkParams(FaceParams, ImageEncoderParams):
    hidden: PositiveInt = 1024
    dropout: float = Field(default=0.5, ge=0, lt=1)

    smoke: ClassVar[Mapping[str, Any]] = {**Recipe.smoke, **FaceParams.smoke, "hidden": 64}


def ssd_files(folder: Path | None) -> tuple[Path, Path]:
    """The SSD's layers and its weights."""
    found = folder and folder.expanduser()
    weights = [*found.glob(SSD_WEIGHTS)] if found else []
    if not (found and (found / SSD_LAYERS).is_file() and len(weights) == 1):
        raise UnavailableError(
            f"This model needs OpenCV's SSD face detector: a folder with {SSD_LAYERS} and one "
            f"{SSD_WEIGHTS}. Both are named at "
            "https://github.com/opencv/opencv/tree/4.x/samples/dnn/face_detector. Add "
            "`--set ssd=FOLDER`. `--set detector=haar`, as in `--profile cpu`, needs no file."
        )
    return found / SSD_LAYERS, weights[0]
