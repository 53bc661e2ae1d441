"""Time frozen encoders on EmoDB: `python benchmarks/speech_features.py whisper|wav2vec2`.

Each rival reads the clips and averages every layer over time, with its weights already loaded. The
peer sorts the clips by length and pads batches of 8. Its features are not quite bench's: Whisper's
`forward` needs every clip padded to 30 s, and wav2vec 2.0's group norm counts the padding.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import soundfile
import torch
import transformers
from common import arguments, emodb_clips, from_cold, report, side_by_side

from harness import Checkpoint, read_audio
from harness_plugins.models.backbones.speech import speech_vectors
from harness_plugins.models.backbones.whisper_layers import whisper_layers

BATCH_SIZE, RATE, SAMPLES_A_FRAME = 8, 16_000, 320
ENCODERS = {
    "whisper": ("openai/whisper-small", whisper_layers, "max_length"),
    "wav2vec2": ("facebook/wav2vec2-base-960h", speech_vectors, "longest"),
}


@torch.inference_mode()
def batched_script(clips: Sequence[Path], extractor: Any, encoder: Any, padding: str) -> Any:
    waves = sorted((soundfile.read(clip, dtype="float32")[0] for clip in clips), key=len)
    vectors = []
    for start in range(0, len(waves), BATCH_SIZE):
        batch = waves[start : start + BATCH_SIZE]
        inputs = extractor(batch, sampling_rate=RATE, padding=padding, return_tensors="pt")
        layers = encoder(**inputs, output_hidden_states=True).hidden_states
        for row, wave in enumerate(batch):
            own = [layer[row, : len(wave) // SAMPLES_A_FRAME].mean(dim=0) for layer in layers]
            vectors.append(torch.stack(own).mean(dim=0))
    return torch.stack(vectors)


def main() -> None:
    parser = arguments(__doc__, "clips")
    parser.add_argument("kind", choices=ENCODERS)
    parser.add_argument("--encoder", help="by default, that of whisper_probe or speech_probe")
    parser.add_argument("--precision", choices=["float32", "bfloat16"], default="float32")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()

    name, features, padding = ENCODERS[options.kind]
    checkpoint = Checkpoint(options.encoder or name).pinned()
    extractor = transformers.AutoFeatureExtractor.from_pretrained(checkpoint.location)
    model = transformers.AutoModel.from_pretrained(checkpoint.location)
    encoder = model.encoder if options.kind == "whisper" else model

    def bench(clips: Sequence[Path]) -> None:
        from_cold(lambda: features(map(read_audio, clips), checkpoint, "cpu", options.precision))

    def rivals(clips: Sequence[Path]) -> dict[str, Any]:
        script = partial(batched_script, clips, extractor, encoder, padding)
        return {"bench": partial(bench, clips), "transformers": script}

    for warm_up in rivals(emodb_clips(1)).values():
        warm_up()
    clips = emodb_clips(options.size)
    print(f"{checkpoint.location}: {len(clips)} clips, bench in {options.precision}")
    ours, theirs = side_by_side(rivals(clips), options.rounds, options.clock).values()
    report("a batched transformers script", theirs, ours, target=2)


if __name__ == "__main__":
    main()
