"""Learning from a video's faces, each with its target, and averaging their predictions."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from harness import BenchError, Examples, Inputs, Model

from ...parts import labelled_parts, predict_parts
from .params import NO_FACE, FaceParams

F = TypeVar("F", bound=FaceParams)


@dataclass(frozen=True)
class Frame:
    """A position in a video. Faces are loaded batch by batch, as a corpus has gigabytes of them."""

    videos: Sequence[np.ndarray]
    video: int
    number: int

    def face(self) -> np.ndarray:
        return self.videos[self.video][self.number]


class FrameModel(Model[F]):
    """Comes before another model among the bases, which then gets frames for samples.

    They are in the column "frame".
    """

    @abstractmethod
    def faces(self, inputs: Inputs) -> Sequence[np.ndarray]:
        """For each video, an array with a row for each face that was found."""

    def fit(self, train: Examples, validation: Examples) -> None:
        examples, classes = train + validation, self.context.target.classes
        outputs = np.eye(len(classes))[examples.targets] if classes else examples.targets
        self.prior = outputs.mean(axis=0)
        parts = [labelled_parts(each, "frame", self._frames(each)) for each in (train, validation)]
        self._check_found(examples, parts[0] + parts[1])
        super().fit(*parts)  # type: ignore[safe-super]

    def predict(self, inputs: Inputs) -> np.ndarray:
        by_video = predict_parts(super().predict, inputs, "frame", self._frames(inputs))  # type: ignore[safe-super]
        faceless = inputs.take(row for row, each in enumerate(by_video) if not len(each))
        self.context.fallbacks |= dict.fromkeys(faceless.ids, NO_FACE)
        return np.array([each.mean(axis=0) if len(each) else self.prior for each in by_video])

    def _frames(self, inputs: Inputs) -> list[list[Frame]]:
        videos = self.faces(inputs)
        return [[Frame(videos, row, n) for n in range(len(of))] for row, of in enumerate(videos)]

    def _check_found(self, examples: Examples, frames: Examples) -> None:
        advice = (
            f"Check that the faces are upright and large enough for detector={self.params.detector}"
            ". For videos that are already cropped to the face, set detector=none."
        )
        faceless = len({*examples.ids} - {*frames.ids})
        if faceless > self.params.max_faceless * len({*examples.ids}):
            raise BenchError(
                f"No face was found in {faceless} of the {len(examples)} training videos, which is "
                f"over max_faceless={self.params.max_faceless:g}. {advice}"
            )
        classes = self.context.target.classes
        if classes and len(unseen := np.setdiff1d(examples.targets, frames.targets)):
            raise BenchError(
                f"No face was found in any training video of {classes[unseen[0]]!r}. {advice}"
            )
