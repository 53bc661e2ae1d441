"""Running Whisper. This module imports torch, so it is loaded only when a transcript is missing."""

from collections.abc import Callable
from typing import Any

import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor
from transformers.utils import logging

from ..errors import BenchError
from ..io.audio import Audio
from ..specs.checkpoint import Checkpoint

# The decoding of Radford et al. 2023, section 4.5, without beams or the text before as a prompt.
# A change to this module's output needs a new `whisper.DECODING_VERSION`.
DECODING = {
    "num_beams": 1,
    "condition_on_prev_tokens": False,  # or a repetition spreads to every later window
    "temperature": (0.0, 0.2, 0.4, 0.6, 0.8, 1.0),  # a window that loops is decoded again
    "compression_ratio_threshold": 1.35,  # the paper's 2.4, for tokens in place of characters
}
LONG_FORM = {
    "return_timestamps": True,  # each window starts where the last whole phrase ended
    "logprob_threshold": -1.0,
    "no_speech_threshold": 0.6,  # a silent window gets no words
}
FRAMES_A_SECOND = 100


class Transcriber:
    def __init__(self, checkpoint: Checkpoint, language: str | None, device: str) -> None:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        location, revision = checkpoint.location, checkpoint.revision
        try:
            self.processor = WhisperProcessor.from_pretrained(location, revision=revision)
            self.model, report = WhisperForConditionalGeneration.from_pretrained(
                location, revision=revision, dtype=torch.float32, output_loading_info=True
            )
        except OSError as error:
            raise BenchError(f"The transcriber {checkpoint} cannot be loaded: {error}") from error
        if report["missing_keys"]:
            raise BenchError(f"The transcriber {checkpoint} lacks some of its weights.")
        self.model.to(device)
        self.decoding: dict[str, Any] = dict(DECODING)
        if self.model.generation_config.is_multilingual:
            self.decoding |= {"task": "transcribe", "language": language}

    def transcribe(self, audio: Audio, on_progress: Callable[[float], None]) -> str:
        """The whole recording, decoded alone. `on_progress` gets the seconds done so far."""
        extractor = self.processor.feature_extractor
        samples = audio.load(extractor.sampling_rate)
        is_long = len(samples) > extractor.n_samples
        features = extractor(
            samples,
            sampling_rate=extractor.sampling_rate,
            truncation=False,  # by default, all after the first 30 s is dropped
            padding="longest" if is_long else "max_length",
            return_attention_mask=True,
            return_tensors="pt",
        )
        torch.manual_seed(0)  # decoding again samples, and must not depend on what came before
        tokens = self.model.generate(
            **features.to(self.model.device),
            **self.decoding,
            **(LONG_FORM if is_long else {}),
            monitor_progress=lambda frames: on_progress(int(frames[0, 0]) / FRAMES_A_SECOND),
        )
        return " ".join(self.processor.decode(tokens[0], skip_special_tokens=True).split())
