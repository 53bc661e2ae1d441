"""Running Whisper. This module imports torch, so it is loaded only when a transcript is missing."""

import gc
import zlib
from collections.abc import Callable, Sequence
from typing import Any

import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor
from transformers.utils import logging

from ..errors import BenchError
from ..io.audio import Audio
from ..models.products import fast_products
from ..specs.checkpoint import Checkpoint
from .encoder import encoding_once
from .suppression import suppressing_by_index

# The decoding of Radford et al. 2023, section 4.5, without beams or the text before as a prompt.
# A change to this module's output needs a new `whisper.DECODING_VERSION`.
LOOPING = 1.35  # the paper's compression ratio of 2.4, for tokens in place of characters
DECODING = {
    "num_beams": 1,
    "condition_on_prev_tokens": False,  # or a repetition spreads to every later window
    "temperature": (0.0, 0.2, 0.4, 0.6, 0.8, 1.0),  # a window that loops is decoded again
    "compression_ratio_threshold": LOOPING,
}
LONG_FORM = {
    "return_timestamps": True,  # each window starts where the last whole phrase ended
    "logprob_threshold": -1.0,
    "no_speech_threshold": 0.6,  # a silent window gets no words
}
FRAMES_A_SECOND = 100
LARGEST_BATCH = 8
BATCH_BYTES = 2**31  # for the keys and values of its recordings
# A batch stops at these many tokens, so that one clip that loops does not hold up the others.
TOKENS_A_SECOND, SPARE_TOKENS = 8, 16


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

    def batches(self, recordings: Sequence[Audio]) -> list[list[Audio]]:
        """Clips of like length together. A recording of several windows is alone."""
        config, window = self.model.config, self.processor.feature_extractor.chunk_length
        bytes_each = 2 * 4 * config.decoder_layers * config.max_source_positions * config.d_model
        size = min(max(BATCH_BYTES // bytes_each, 1), LARGEST_BATCH)
        if any(getattr(self.model.generation_config, name, None) for name in LONG_FORM):
            size = 1  # this checkpoint has even a short clip decoded as a long recording is
        ordered = sorted(recordings, key=lambda audio: audio.duration)
        clips = [audio for audio in ordered if audio.duration < window]
        together = [clips[start : start + size] for start in range(0, len(clips), size)]
        return together + [[audio] for audio in ordered[len(clips) :]]

    def transcribe(self, batch: Sequence[Audio], on_progress: Callable[[float], None]) -> list[str]:
        """The text that each recording has when decoded alone.

        `on_progress` gets the seconds done so far of the recording in hand.
        """
        model = self.model
        with fast_products(model), encoding_once(model.get_encoder()), suppressing_by_index(model):
            drafts = self._greedy(batch) if len(batch) > 1 else [None]
            rows = [
                self._with_fallback(audio, on_progress) if draft is None else draft
                for audio, draft in zip(batch, drafts, strict=True)
            ]
        texts = self.processor.batch_decode(rows, skip_special_tokens=True)
        return [" ".join(text.split()) for text in texts]

    def close(self) -> None:
        """Give the model's memory back to the device, for the processes that train on it."""
        kind = self.model.device.type
        del self.model
        if kind != "cpu":
            gc.collect()
            torch.get_device_module(kind).empty_cache()

    def _greedy(self, clips: Sequence[Audio]) -> list[list[int] | None]:
        """Each clip's tokens, or None if decoding would not end with this first attempt."""
        config = self.model.generation_config
        longest = max(audio.duration for audio in clips)
        rows = self.model.generate(
            torch.cat([self._features(audio)[0].input_features for audio in clips]),
            **self.decoding | {"temperature": 0.0, "compression_ratio_threshold": None},
            max_new_tokens=min(
                round(TOKENS_A_SECOND * longest) + SPARE_TOKENS,
                self.model.config.max_target_positions // 2,
            ),
            force_unique_generate_call=True,  # so rows keep their prompt and their end
        ).tolist()
        start = rows[0].index(config.no_timestamps_token_id) + 1
        return [self._if_final(row[start:]) for row in rows]

    def _if_final(self, tokens: list[int]) -> list[int] | None:
        config = self.model.generation_config
        if config.eos_token_id not in tokens:
            return None
        tokens = tokens[: tokens.index(config.eos_token_id) + 1]
        has_timestamp = max(tokens) > config.no_timestamps_token_id  # it starts another window
        data = b"".join(token.to_bytes(2, "little") for token in tokens)  # as in `generate`
        loops = len(data) / len(zlib.compress(data)) > LOOPING
        return None if has_timestamp or loops else tokens

    def _with_fallback(self, audio: Audio, on_progress: Callable[[float], None]) -> list[int]:
        features, is_long = self._features(audio)
        torch.manual_seed(0)  # decoding again samples, and must not depend on what came before
        tokens = self.model.generate(
            **features,
            **self.decoding,
            **(LONG_FORM if is_long else {}),
            monitor_progress=lambda frames: on_progress(int(frames[0, 0]) / FRAMES_A_SECOND),
        )
        return tokens[0].tolist()

    def _features(self, audio: Audio) -> tuple[Any, bool]:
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
        return features.to(self.model.device), is_long
