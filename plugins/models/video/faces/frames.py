"""Learning from a video's faces, each with its target, and averaging their predictions.

A model takes the frames itself, so those of one video never lie on both sides of a split.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from harness import BenchError, Examples, Inputs, Model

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
        parts = [self._labelled_frames(part) for part in (train, validation)]
        self._check_found(examples, parts[0] + parts[1])
        super().fit(*parts)  # type: ignore[safe-super]

    def predict(self, inputs: Inputs) -> np.ndarray:
        frames = self._frames(inputs)
        owners = np.array([frame.video for frame in frames], dtype=int)
        predictions = np.array([self.prior] * len(inputs))
        if frames:
            by_frame = super().predict(Inputs(inputs.take(owners).ids, {"frame": frames}))  # type: ignore[safe-super]
            for row in np.unique(owners):
                predictions[row] = by_frame[owners == row].mean(axis=0)
        faceless = inputs.take(np.setdiff1d(np.arange(len(inputs)), owners))
        self.context.fallbacks |= dict.fromkeys(faceless.ids, NO_FACE)
        return predictions

    def _frames(self, inputs: Inputs) -> list[Frame]:
        videos = self.faces(inputs)
        return [
            Frame(videos, row, n) for row, faces in enumerate(videos) for n in range(len(faces))
        ]

    def _labelled_frames(self, examples: Examples) -> Examples:
        frames = self._frames(examples)
        return replace(examples.take(frame.video for frame in frames), columns={"frame": frames})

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
