"""Turning cases into a model's inputs. A recording is transcribed as it was in training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..cache.input_digest import digest_input
from ..data.dataset import canonical_input
from ..data.dialogues import DIALOGUE_INPUTS, NAMES, anonymised
from ..data.inputs import Inputs
from ..data.samples import Sample
from ..digests import digest
from ..errors import BenchError
from ..specs.checkpoint import Checkpoint
from ..transcription import placeholder, supplied
from ..transcription.transcripts import Transcripts
from ..transcription.whisper import WhisperTranscripts
from .card import Card
from .cases import Case
from .parameters import LOCAL

Values = Mapping[str, Any]  # one sample's inputs by name


@dataclass(frozen=True)
class Transcription:
    """The user's options for recordings that have no text."""

    transcripts: Path | None = None
    transcriber: str | None = None
    device: str = "cpu"
    reading: supplied.TranscriptOptions | None = None


def prepare_samples(
    cases: Sequence[Case], card: Card, transcription: Transcription
) -> tuple[list[dict[str, Any]], list[str]]:
    """Each case's inputs, and caveats where they differ in kind from those of training."""
    needed = card.identity.inputs
    without_text = [case for case in cases if "text" in needed and "text" not in case.inputs]
    if transcription.transcripts and transcription.transcriber:
        raise BenchError("Give either --transcripts or --transcriber, not both.")
    if (transcription.transcripts or transcription.transcriber) and not without_text:
        raise BenchError("--transcripts and --transcriber are not needed: no text is missing.")

    sources = {supplied.SOURCE} if "text" in needed and len(without_text) < len(cases) else set()
    texts = {}
    if without_text:
        transcripts = _transcripts(without_text, card, transcription)
        texts = dict(
            zip(map(id, without_text), transcripts.texts(transcription.device), strict=True)
        )
        sources.add(transcripts.source)
    found = [{"text": texts.get(id(case)), **case.inputs} for case in cases]
    for own in found:
        own |= {name: own[name].band_limited(hz) for name, hz in card.layout.bandwidths.items()}
    samples = _with_dialogue_inputs(found, needed)
    trained_on = card.transcripts or supplied.SOURCE
    caveats = [
        f"The texts ({source}) are not from the same source as in training "
        f"({card.transcripts or 'the corpus’s own'})."
        for source in sorted(sources - {trained_on})
    ]
    if lacking := [n for n in DIALOGUE_INPUTS if n in needed and n not in cases[0].inputs]:
        taken_as = " Each sample counts as a dialogue of one turn." * ("dialogue" in lacking)
        caveats.append(f"The model reads {', '.join(lacking)}, which the samples lack.{taken_as}")
    return samples, caveats


def inputs_of(samples: Sequence[Values]) -> Inputs:
    """The ids follow from the contents, as in training."""
    ids = [digest({k: digest_input(value) for k, value in each.items()}) for each in samples]
    return Inputs(ids, {name: [each[name] for each in samples] for name in samples[0]})


def other_turns(sample: Values, samples: Sequence[Values]) -> list[Values]:
    """The other turns of its dialogue, on which its prediction may depend."""
    if "dialogue" not in sample:
        return []
    return [s for s in samples if s is not sample and s["dialogue"] == sample["dialogue"]]


def as_separate_dialogues(variants: Sequence[Values], others: Sequence[Values]) -> Inputs:
    """Each variant of one turn, followed by the `others`, as a dialogue of its own."""
    return inputs_of(
        [
            {**turn, **{name: digest(turn[name], number) for name in NAMES if name in turn}}
            for number, variant in enumerate(variants)
            for turn in (variant, *others)
        ]
    )


def _with_dialogue_inputs(found: Sequence[Values], needed: Sequence[str]) -> list[dict[str, Any]]:
    """The inputs in the form of training. A sample without a dialogue becomes a one-turn one."""
    rows = [
        {"dialogue": str(number), "turn_order": 0.0, "speaker": str(number), "gender": ""}
        | {n: canonical_input(own[n]) for n in {*needed, *DIALOGUE_INPUTS} if n in own}
        for number, own in enumerate(found)
    ]
    return [{name: row[name] for name in needed} for row in anonymised(rows, [None] * len(rows))]


def _transcripts(cases: Sequence[Case], card: Card, transcription: Transcription) -> Transcripts:
    if transcription.transcripts:
        samples = [Sample(case.inputs, None, origin=case.name) for case in cases]
        return supplied.supplied_transcripts(
            transcription.transcripts, samples, transcription.reading
        )
    recordings, source = [case.inputs["audio"] for case in cases], card.transcripts
    if source == placeholder.SOURCE and not transcription.transcriber:
        return placeholder.placeholder_transcripts(recordings)
    by_whisper = None if source in (None, supplied.SOURCE) or source.startswith(LOCAL) else source
    if not (transcriber := transcription.transcriber or by_whisper):
        raise BenchError(
            f"The model reads text, and {cases[0].name} has none. Its training texts were "
            f"{source or 'the corpus’s own'}, so add a .txt or .cha file of the same name, give "
            "--transcripts, or name a Whisper with --transcriber."
        )
    return WhisperTranscripts(recordings, Checkpoint(transcriber).pinned(), card.identity.language)
