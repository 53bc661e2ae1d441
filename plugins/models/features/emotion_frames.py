"""The frame-level features of Verkholyak 2021, section 7.3.1."""

import numpy as np

from harness import Audio

from .acoustic import smile_frames

# ComParE's 65 descriptors end with its 14 MFCCs, and their deltas follow in the same order.
MFCC_COLUMNS = np.r_[51:65, 116:130]


def egemaps_and_mfccs(audio: Audio) -> np.ndarray:
    """(frames, 53): eGeMAPS's 25 descriptors, then 14 MFCCs and their deltas."""
    egemaps = smile_frames(audio, "eGeMAPSv02", deltas=False)
    mfccs = smile_frames(audio, "ComParE_2016", deltas=True)[:, MFCC_COLUMNS]
    length = min(len(egemaps), len(mfccs))
    return np.hstack([egemaps[:length], mfccs[:length]])
