"""New samples for a saved model, in the user's order and in the form that it was trained on."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..data.dialogues import DIALOGUE_INPUTS
from ..data.manifest.columns import Columns, find_columns
from ..data.manifest.inputs import read_inputs
from ..data.manifest.names import TIMES
from ..data.manifest.options import INPUT_ROLES, ManifestOptions
from ..data.manifest.paths import Folder
from ..data.manifest.rows import sample_rows
from ..data.manifest.sources import open_manifest
from ..data.manifest.table import Findings
from ..data.modalities import MODALITIES
from ..errors import BenchError, Problems, listed, plural
from ..io.audio import read_audio
from ..io.chat import read_chat
from ..io.eeg_channels import common_names
from .card import Card, Layout

FROM_CHAT = ("text", "spoken", "turns")
RATE_TOLERANCE = 1e-4  # EDF states a rate as a quotient of rounded numbers


@dataclass(frozen=True)
class Case:
    name: str  # as the user knows it: its id, its file, or the text itself
    inputs: Mapping[str, Any]


def typed_cases(texts: Sequence[str]) -> list[Case]:
    if not all(text.strip() for text in texts):
        raise BenchError("A --text is empty.")
    return [Case(text, {"text": text}) for text in texts]


def file_cases(paths: Sequence[Path], card: Card, options: ManifestOptions) -> list[Case]:
    """A case for each file, but one for a recording and the transcript of the same name."""
    options = _as_trained(options, card.layout)
    problems = Problems("The files")
    cases = []
    for path in paths:
        with problems.at(str(path)):
            if not path.is_file():
                raise BenchError("is a folder: name its files" if path.exists() else "is missing")
            cases.append(Case(str(path), _in_order(_read(path, card, options), card.layout)))
    problems.raise_if_any()
    cases = _paired(cases)
    for number, case in enumerate(cases):
        with problems.at(case.name):
            cases[number] = _with_soundtrack(case, card)
    problems.raise_if_any()
    return cases


def manifest_cases(source: str, card: Card, options: ManifestOptions) -> list[Case]:
    """Of its columns, only those that the model reads are read."""
    layout, needed = card.layout, card.identity.inputs
    options = _as_trained(options, layout)
    manifest = open_manifest(source, options)
    # In a manifest without dialogues, these are inputs only where they are asked for.
    asked = {"speaker", "gender"} & {*needed} & {*manifest.columns}
    options = replace(options, columns={**{role: role for role in asked}, **options.columns})
    findings = Findings(manifest)
    if missing := [name for name in layout.feature_columns if name not in manifest.columns]:
        raise BenchError(f"{source} lacks feature columns of the training: {listed(missing)}.")
    found = find_columns(manifest, options, findings, labelled=False)
    rows = sample_rows(manifest, found, findings)

    roles = {*needed, *["audio"] * ("text" in needed and "text" not in found.by_role)}
    if roles & {"dialogue", "turn_order"}:
        roles |= {"dialogue", "turn_order"}
    if any(role in MODALITIES and MODALITIES[role].cut for role in roles):
        roles |= TIMES.keys()
    features = (layout.feature_columns or found.features) if "features" in needed else ()
    if len(features) > 1 and not layout.feature_columns:
        raise BenchError("The model's features have no names: give them as one column of lists.")
    by_role = dict(found.by_role)
    if "video" in by_role:
        by_role.setdefault("audio", by_role["video"])
    read = Columns({role: name for role, name in by_role.items() if role in roles}, features)
    inputs = read_inputs(rows, read, options, findings)
    if {"spoken", "turns"} & roles and (column := found.by_role.get("text")):
        for row in (row for row in rows if row[column].lower().endswith(".cha")):
            with findings.at(row, f"{column} {row[column]}"):
                inputs[row] |= _chat(Folder(manifest.folder).find(row[column]), options)
    findings.raise_if_any()

    recordings_first = sorted(INPUT_ROLES, key=lambda role: not MODALITIES[role].is_recording)
    naming = [found.by_role[r] for r in ("id", *recordings_first) if r in found.by_role]
    return [
        Case(
            next(filter(None, (row[n] for n in naming)), row.place), _in_order(inputs[row], layout)
        )
        for row in rows
    ]


def check_cases(cases: Sequence[Case], card: Card) -> None:
    """Every input must be there in the form of training, but for a text yet to be transcribed."""
    problems, layout = Problems(f"The inputs of {card.identity.model}"), card.layout
    for case in cases:
        has = {*case.inputs, *["text"] * ("audio" in case.inputs)}
        # See `inputs._with_dialogue_inputs`.
        has |= {"gender"} if "dialogue" in has else {*DIALOGUE_INPUTS}
        with problems.at(case.name[:200]):
            if missing := [name for name in card.identity.inputs if name not in has]:
                source = (
                    " A .cha transcript gives that." if {"spoken", "turns"} & {*missing} else ""
                )
                raise BenchError(
                    f"has no {' and no '.join(missing)}, which the model reads.{source}"
                )
            if layout.eeg_rates:
                _check_eeg(case.inputs["eeg"], layout)
            if layout.feature_count not in (0, count := len(case.inputs.get("features", ()))):
                raise BenchError(f"has {plural(count, 'feature')}, not {layout.feature_count}")
    problems.raise_if_any()


def _check_eeg(signal: Any, layout: Layout) -> None:
    if len(signal.values) != layout.eeg_channel_count:
        raise BenchError(
            f"has {plural(len(signal.values), 'channel')}, but the model was trained on "
            f"{layout.eeg_channel_count}: choose with --eeg-channels"
        )
    if not any(math.isclose(signal.rate, r, rel_tol=RATE_TOLERANCE) for r in layout.eeg_rates):
        rate = f"{layout.eeg_rates[0]:g}"
        raise BenchError(
            f"is at {signal.rate:g} Hz, but the model was trained at {rate} Hz. --eeg-rate {rate} "
            "resamples a file that states its rate; other plain text has to be at that rate already"
        )


def _as_trained(options: ManifestOptions, layout: Layout) -> ManifestOptions:
    """The names of training choose the columns and channels, whatever else a file holds."""
    trained = layout.eeg_channels
    chosen, own = ({*common_names(names, trained)} for names in (options.eeg_channels, trained))
    if chosen and own and chosen != own:
        raise BenchError(f"The model reads the channels {listed(trained)}, and no others.")
    if options.features and layout.feature_columns:
        raise BenchError("Leave out --features: the model finds its columns by their names.")
    return replace(
        options,
        eeg_channels=trained or options.eeg_channels,
        features=layout.feature_columns or options.features,
    )


def _in_order(inputs: Mapping[str, Any], layout: Layout) -> Mapping[str, Any]:
    """A file's channels come sorted by name, which those of training need not have been."""
    if "eeg" not in inputs or not layout.eeg_channels:
        return inputs
    return {**inputs, "eeg": inputs["eeg"].with_channels(layout.eeg_channels)}


def _read(path: Path, card: Card, options: ManifestOptions) -> dict[str, Any]:
    """By its suffix. Where two modalities have it, as text and EEG have .txt, the model's wins."""
    if (suffix := Path(path.name.lower().removesuffix(".gz")).suffix) == ".cha":
        return _chat(path, options)
    # A recording can be transcribed for a model of text, and paired with its transcript.
    roles = dict.fromkeys([*card.identity.inputs, "text", "audio"])
    readers = [MODALITIES[role] for role in roles if role in INPUT_ROLES]
    readers.sort(key=lambda modality: modality.name != "video")  # .mp4 is audio's suffix too
    for modality in readers:
        if suffix in modality.suffixes and modality.read_file:
            return {modality.name: modality.read_file(path, options)}
    suffixes = dict.fromkeys(each for modality in readers for each in modality.suffixes)
    raise BenchError(f"is none of {', '.join(suffixes)}. A table of samples needs --manifest")


def _with_soundtrack(case: Case, card: Card) -> Case:
    """A video that came without a recording gives its own sound, if the model needs any."""
    lacking = {*card.identity.inputs} - case.inputs.keys()
    if "video" not in case.inputs or "audio" in case.inputs or not lacking & {"audio", "text"}:
        return case
    return replace(
        case, inputs={**case.inputs, "audio": read_audio(case.inputs["video"]._file.path)}
    )


def _chat(path: Path, options: ManifestOptions) -> dict[str, Any]:
    chat = read_chat(path, options.chat_speaker, options.encoding)
    return {name: getattr(chat, name) for name in FROM_CHAT}


def _paired(cases: Sequence[Case]) -> list[Case]:
    namesakes = defaultdict(list)
    for case in cases:
        namesakes[Path(case.name).stem.casefold()].append(case)
    paired = []
    for case in cases:
        group = namesakes[Path(case.name).stem.casefold()]
        if all(other.inputs.keys() & case.inputs.keys() for other in group):
            paired.append(case)
        elif len(group) > 2:
            names = listed([other.name for other in group])
            raise BenchError(f"{names} share a name. Say which belong together with --manifest.")
        elif case is group[0]:
            paired.append(Case(case.name, {**group[0].inputs, **group[1].inputs}))
    return paired
