"""A frozen image encoder's vector for each face."""

from collections.abc import Sequence

import numpy as np

from harness import Checkpoint, cached_features

from ...backbones.image import encoded_image

BATCH_SIZE = 8


def face_vectors(
    crops: Sequence[np.ndarray], checkpoint: Checkpoint, device: str
) -> Sequence[np.ndarray]:
    """For each video, (faces, the encoder's width)."""
    return list(cached_features(encoded_faces, crops, checkpoint=checkpoint, device=device))


def encoded_faces(faces: np.ndarray, checkpoint: Checkpoint, device: str) -> np.ndarray:
    batches = (faces[start : start + BATCH_SIZE] for start in range(0, len(faces), BATCH_SIZE))
    vectors = [
        encoded_image([*map(as_image, batch)], checkpoint, False, device) for batch in batches
    ]
    return np.concatenate(vectors) if vectors else np.empty(0, np.float32)


def as_image(face: np.ndarray) -> np.ndarray:
    """From bytes to what an `ImageEncoder` reads."""
    return face / np.float32(255)
