"""Where the time goes, by torch's kernel: `python benchmarks/profiles.py WORK...`.

Each work runs once to load its weights, and once more under the profiler, on one thread.
"""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import torch
from common import emodb_clips, from_cold
from units import fit, planned

from harness import Checkpoint, read_audio
from harness.transcription.whisper import WhisperTranscripts
from harness_plugins.models.backbones.frozen_text import text_vectors
from harness_plugins.models.backbones.speech import speech_vectors

Work = Callable[[], object]


def print_kernels(work: Work, count: int = 6) -> None:
    with torch.profiler.profile() as profiler:
        work()
    times = Counter({each.key: each.self_cpu_time_total for each in profiler.key_averages()})
    for kernel, time in times.most_common(count):
        print(f"  {time / times.total():4.0%} {kernel}")


def text_probe() -> Work:
    job = planned("depression_severity", "text_probe").job(0, 0)
    encoding = job.train.text[:64], job.params.encoder, job.params.max_length, "cpu", "mean"
    return partial(from_cold, partial(text_vectors, *encoding))


def wav2vec2() -> Work:
    checkpoint = Checkpoint("facebook/wav2vec2-base-960h").pinned()
    clips = list(map(read_audio, emodb_clips(8)))
    return partial(from_cold, partial(speech_vectors, clips, checkpoint, "cpu"))


def transcription() -> Work:
    checkpoint = Checkpoint("openai/whisper-tiny").pinned()
    clips = list(map(read_audio, emodb_clips(8)))
    return partial(from_cold, lambda: WhisperTranscripts(clips, checkpoint, "de").texts("cpu"))


def training(task: str, model: str, samples: int, **values: object) -> Work:
    job = planned(task, model, epochs=1, **values).job(0, 0)
    train, validation = job.train.take(range(samples)), job.validation.take(range(2))
    return partial(fit, replace(job, train=train, validation=validation))


WORKS: dict[str, Callable[[], Work]] = {
    "text_probe": text_probe,
    "wav2vec2": wav2vec2,
    "transcription": transcription,
    "bert": partial(
        training, "depression_severity", "bert_cls", 8, text_encoder="google-bert/bert-base-uncased"
    ),
    "eeg_cnn": partial(training, "bonn", "eeg_cnn", 256),
}

if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("works", nargs="+", choices=WORKS)
    for name in parser.parse_args().works:
        print(name)
        work = WORKS[name]()
        work()
        print_kernels(work)
