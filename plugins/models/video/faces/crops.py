"""Finding the face in a video's frames, and cropping it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from harness import BenchError, Video, cached_features

from .params import Detector, FaceParams, ssd_files

Box = np.ndarray  # left, top, right and bottom, as shares of the frame's width and height

SSD_SIZE, SSD_MEAN, SSD_THRESHOLD = (300, 300), (104, 177, 123), 0.5  # the mean is in BGR
HAAR_FILE = "haarcascade_frontalface_alt2.xml"
HAAR_SIDE = 240  # a frame's shorter side, at most: a face must be a twelfth of it to be found

cv2.setNumThreads(1)  # units run side by side


def face_crops(videos: Sequence[Video], params: FaceParams) -> Sequence[np.ndarray]:
    """For each video, the faces that were found in it: (faces, 3, size, size) bytes."""
    return cached_features(
        faces,
        videos,
        detector=params.detector,
        ssd=params.ssd if params.detector == "ssd" else None,
        per_second=params.frames_per_second,
        at_most=params.max_frames,
        size=params.image_size,
    )


def faces(
    video: Video,
    detector: Detector,
    ssd: Path | None,
    per_second: float,
    at_most: int | None,
    size: int,
) -> np.ndarray:
    crops = []
    for frame in video.frames(per_second, at_most=at_most):
        if (box := find_face(frame, detector, ssd)) is not None:
            # From the frame at its full size, whatever the detector saw.
            height, width, _ = frame.shape
            left, top, right, bottom = np.rint(box.clip(0, 1) * ([width, height] * 2)).astype(int)
            if (crop := frame[top:bottom, left:right]).size:
                crops.append(_resized(crop, size, size))
    return np.array(crops, np.uint8).reshape(-1, size, size, 3).transpose(0, 3, 1, 2)


def find_face(frame: np.ndarray, detector: Detector, ssd: Path | None) -> Box | None:
    """The most confident one."""
    match detector:
        case "ssd":
            return _by_ssd(frame, _ssd(ssd))
        case "haar":
            return _by_haar(frame)
        case "none":
            return np.array([0, 0, 1, 1])


def _by_ssd(frame: np.ndarray, network: "cv2.dnn.Net") -> Box | None:
    bgr = cv2.cvtColor(frame, cv2.COLOR_RGB2BGR)
    network.setInput(cv2.dnn.blobFromImage(bgr, size=SSD_SIZE, mean=SSD_MEAN))
    found = network.forward()[0, 0]  # (detections, 7): image, class, confidence and the box
    best = found[found[:, 2].argmax()]
    return best[3:] if best[2] > SSD_THRESHOLD else None


def _by_haar(frame: np.ndarray) -> Box | None:
    """Its confidence in a face is the number of overlapping windows that hold one."""
    scale = min(1, HAAR_SIDE / min(frame.shape[:2]))
    height, width = (round(scale * side) for side in frame.shape[:2])
    grey = _resized(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), width, height)
    boxes, windows = _haar().detectMultiScale2(grey)
    if not len(boxes):
        return None
    _, (left, top, across, down) = max(zip(windows, boxes.tolist(), strict=True))
    return np.array([left, top, left + across, top + down]) / ([width, height] * 2)


def _resized(image: np.ndarray, width: int, height: int) -> np.ndarray:
    shrinks = image.shape[0] > height
    interpolation = cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR_EXACT
    return cv2.resize(image, (width, height), interpolation=interpolation)


@cache
def _ssd(folder: Path | None) -> "cv2.dnn.Net":
    # From bytes, as OpenCV cannot open every path on Windows.
    layers, weights = (np.fromfile(file, np.uint8) for file in ssd_files(folder))
    try:
        return cv2.dnn.readNetFromCaffe(layers, weights)
    except cv2.error as error:
        raise BenchError(
            f"The SSD's files in {folder} are damaged: download them again."
        ) from error


@cache
def _haar() -> "cv2.CascadeClassifier":
    return cv2.CascadeClassifier(cv2.data.haarcascades + HAAR_FILE)
