"""Time Whisper on EmoDB, and count its errors: `python benchmarks/transcription.py`.

Each rival loads the weights, reads the clips and decodes them greedily, as German. The peers need
`pip install faster-whisper jiwer`. `--join 16` makes long recordings, of 16 clips each.
"""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jiwer
import numpy as np
import soundfile
import torch
import transformers
from common import arguments, emodb_clips, from_cold, report, side_by_side
from ctranslate2.converters import TransformersConverter
from faster_whisper import WhisperModel

from harness import Checkpoint, read_audio
from harness.transcription.whisper import WhisperTranscripts

RATE, WINDOW_SECONDS = 16_000, 30
# The prompts of Burkhardt et al. 2005, by the code in a file's name.
SENTENCES = {
    "a01": "Der Lappen liegt auf dem Eisschrank.",
    "a02": "Das will sie am Mittwoch abgeben.",
    "a04": "Heute abend könnte ich es ihm sagen.",
    "a05": "Das schwarze Stück Papier befindet sich da oben neben dem Holzstück.",
    "a07": "In sieben Stunden wird es soweit sein.",
    "b01": "Was sind denn das für Tüten, die da unter dem Tisch stehen?",
    "b02": "Sie haben es gerade hochgetragen und jetzt gehen sie wieder runter.",
    "b03": "An den Wochenenden bin ich jetzt immer nach Hause gefahren und habe Agnes besucht.",
    "b09": "Ich will das eben wegbringen und dann mit Karl was trinken gehen.",
    "b10": "Die wird auf dem Platz sein, wo wir sie immer hinlegen.",
}


def bench(files: Sequence[Path], checkpoint: Checkpoint) -> Any:
    return from_cold(
        lambda: WhisperTranscripts(list(map(read_audio, files)), checkpoint, "de").texts("cpu")
    )


def pipeline(files: Sequence[Path], name: str) -> list[str]:
    waves = [soundfile.read(file, dtype="float32")[0] for file in files]
    are_long = max(map(len, waves)) > WINDOW_SECONDS * RATE
    outputs = transformers.pipeline("automatic-speech-recognition", name, device="cpu")(
        waves,
        batch_size=1 if are_long else 8,  # it cannot batch long recordings of unequal lengths
        return_timestamps=are_long,
        generate_kwargs={"language": "de", "task": "transcribe", "num_beams": 1},
    )
    return [output["text"] for output in outputs]


def faster_whisper(files: Sequence[Path], folder: str, precision: str, threads: int) -> list[str]:
    model = WhisperModel(folder, "cpu", compute_type=precision, cpu_threads=threads)
    texts = []
    for file in files:
        wave = soundfile.read(file, dtype="float32")[0]
        segments, _ = model.transcribe(
            wave,
            language="de",
            beam_size=1,
            best_of=1,
            condition_on_previous_text=False,
            without_timestamps=len(wave) <= WINDOW_SECONDS * RATE,
        )
        texts.append("".join(segment.text for segment in segments))
    return texts


def words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def main() -> None:
    parser = arguments(__doc__, "clips")
    parser.add_argument("--transcriber", default="openai/whisper-tiny")
    parser.add_argument("--join", type=int, default=1, help="the clips in each recording")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name, clips = options.transcriber, emodb_clips(options.size)

    with TemporaryDirectory() as folder:
        copied = ["tokenizer.json", "preprocessor_config.json"]
        converted = TransformersConverter(name, copy_files=copied).convert(f"{folder}/model")
        files, said = [], []
        for start in range(0, len(clips), options.join):
            joined = clips[start : start + options.join]
            files.append(Path(folder, f"{start}.wav"))
            soundfile.write(files[-1], np.hstack([soundfile.read(c)[0] for c in joined]), RATE)
            said.append(words(" ".join(SENTENCES[clip.name[2:5]] for clip in joined)))
        faster = partial(faster_whisper, folder=converted, threads=options.threads)
        transcribers = {
            "bench": partial(bench, checkpoint=Checkpoint(name).pinned()),
            "transformers' pipeline": partial(pipeline, name=name),
            "faster-whisper, float32": partial(faster, precision="float32"),
            "faster-whisper, int8": partial(faster, precision="int8"),
        }
        texts = {rival: transcribe(clips[:1]) for rival, transcribe in transcribers.items()}

        def run(rival: str) -> None:
            texts[rival] = transcribers[rival](files)

        rivals = {rival: partial(run, rival) for rival in transcribers}
        seconds = side_by_side(rivals, options.rounds, options.clock)
    print(f"{name}: {len(files)} recordings, {sum(len(text.split()) for text in said)} words")
    for rival, heard in texts.items():
        print(f"  {rival}: word error rate {jiwer.wer(said, list(map(words, heard))):.1%}")
    ours = seconds.pop("bench")
    for (rival, theirs), target in zip(seconds.items(), (2, 1, 1), strict=True):
        report(rival, theirs, ours, target)


if __name__ == "__main__":
    main()
