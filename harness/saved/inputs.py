"""Cases as the model sees them. A recording gets its text from the source that training had."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..data.dataset import canonical_input
from ..data.dialogues import DIALOGUE_INPUTS, NAMES, anonymised
from ..data.inputs import Inputs
from ..data.samples import Sample, digest_input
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
class Hearing:
    """What the user says about transcripts."""

    transcripts: Path | None = None
    transcriber: str | None = None
    device: str = "cpu"


def prepared(
    cases: Sequence[Case], card: Card, hearing: Hearing
) -> tuple[list[dict[str, Any]], list[str]]:
    """What the model sees, and caveats if that is of another kind than in training."""
    needed = card.identity.inputs
    silent = [case for case in cases if "text" in needed and "text" not in case.inputs]
    if hearing.transcripts and hearing.transcriber:
        raise BenchError("Give either --transcripts or --transcriber, not both.")
    if (hearing.transcripts or hearing.transcriber) and not silent:
        raise BenchError("--transcripts and --transcriber are not needed: no text is missing.")

    sources = {supplied.SOURCE} if "text" in needed and len(silent) < len(cases) else set()
    texts = {}
    if silent:
        transcripts = _transcripts(silent, card, hearing)
        texts = dict(zip(map(id, silent), transcripts.texts(hearing.device), strict=True))
        sources.add(transcripts.source)
    found = [{"text": texts.get(id(case)), **case.inputs} for case in cases]
    samples = _placed(found, needed)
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
    """All that its prediction may depend on, beside itself."""
    if "dialogue" not in sample:
        return []
    return [s for s in samples if s is not sample and s["dialogue"] == sample["dialogue"]]


def apart(variants: Sequence[Values], others: Sequence[Values]) -> Inputs:
    """Each variant of one turn, followed by the `others`, as a dialogue of its own."""
    return inputs_of(
        [
            {**turn, **{name: digest(turn[name], number) for name in NAMES if name in turn}}
            for number, variant in enumerate(variants)
            for turn in (variant, *others)
        ]
    )


def _placed(found: Sequence[Values], needed: Sequence[str]) -> list[dict[str, Any]]:
    """The inputs in the form of training. A sample outside a dialogue is one of its own."""
    rows = [
        {"dialogue": str(number), "turn_order": 0.0, "speaker": str(number), "gender": ""}
        | {n: canonical_input(own[n]) for n in {*needed, *DIALOGUE_INPUTS} if n in own}
        for number, own in enumerate(found)
    ]
    return [{name: row[name] for name in needed} for row in anonymised(rows, [None] * len(rows))]


def _transcripts(cases: Sequence[Case], card: Card, hearing: Hearing) -> Transcripts:
    if hearing.transcripts:
        samples = [Sample(case.inputs, None, origin=case.name) for case in cases]
        return supplied.supplied_transcripts(hearing.transcripts, samples)
    recordings, source = [case.inputs["audio"] for case in cases], card.transcripts
    if source == placeholder.SOURCE and not hearing.transcriber:
        return placeholder.placeholder_transcripts(recordings)
    by_whisper = None if source in (None, supplied.SOURCE) or source.startswith(LOCAL) else source
    if not (transcriber := hearing.transcriber or by_whisper):
        raise BenchError(
            f"The model reads text, and {cases[0].name} has none. Its training texts were "
            f"{source or 'the corpus’s own'}, so add a .txt or .cha file of the same name, give "
            "--transcripts, or name a Whisper with --transcriber."
        )
    return WhisperTranscripts(recordings, Checkpoint(transcriber).pinned(), card.identity.language)
