"""`bench predict`, and the options that `bench explain` shares with it."""

from argparse import ArgumentParser, Namespace
from functools import reduce
from typing import Any

from ..data.dialogues import DIALOGUE_INPUTS
from ..data.manifest.options import INPUT_ROLES, TIME_ROLES, ManifestOptions, flag
from ..errors import BenchError, UnavailableError
from ..escaping import visible
from ..saved.card import NOTICE, Card, read_card
from ..saved.cases import Case, check_cases, file_cases, manifest_cases, typed_cases
from ..saved.inputs import Transcription, inputs_of, prepare_samples
from ..saved.loading import SavedModel, load_model
from ..saved.report import PredictionReport, fallback_caveats
from ..specs.model import ModelSpec, Values, merge
from ..transcription.supplied import TranscriptOptions
from .common import note, path, print_json, print_table, registry
from .manifest_options import add_bids_options, name_list, sampling_rate
from .run_options import add_set

COLUMNS = (*INPUT_ROLES, "id", *TIME_ROLES, *DIALOGUE_INPUTS)


def configure(parser: ArgumentParser) -> None:
    add_inputs(parser)
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print one JSON document")
    formats.add_argument("--csv", action="store_true", help="print a table for a spreadsheet")
    parser.set_defaults(handler=predict)


def predict(args: Namespace) -> None:
    card = read_card(args.folder)
    *_, report = apply(args, card, read_cases(args, card))
    if args.json:
        print_json(report.document())
    elif args.csv:
        print(report.csv(), end="")
        note(NOTICE)
    else:
        print_report(report)


def print_report(report: PredictionReport) -> None:
    header, *rows = report.table()
    print_table(rows, header)
    print("", *map(visible, report.caveats), NOTICE, sep="\n")


def add_inputs(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=path, metavar="DIR", help="a model that `bench fit` saved")
    add = parser.add_argument_group("what to apply it to: one of these").add_argument
    files = add("files", nargs="+", type=path, metavar="FILE", help="recordings, .txt or .cha")
    files.required = False  # with "*", argparse would take no files that follow an option
    add("--text", action="append", default=[], help="a text; may be repeated")
    add("--manifest", metavar="FILE", help="a table of samples, which needs no labels")

    add = parser.add_argument_group("how to read them").add_argument
    for role in COLUMNS:
        add(flag(role), metavar="NAME", help=f"of the manifest (default: {role})")
    add(
        "--eeg-channels",
        type=name_list,
        default=(),
        metavar="NAMES",
        help="default: as in training",
    )
    add(
        "--eeg-rate",
        type=sampling_rate,
        metavar="HZ",
        help="of plain text; other formats are resampled",
    )
    add("--encoding", metavar="NAME", help="of text that is not Unicode (default: cp1252)")
    add("--chat-speaker", metavar="CODE", help="whose words to read from .cha files, such as CHI")
    add("--ignore-columns", type=name_list, default=(), metavar="NAMES", help="of the manifest")
    add_bids_options(add)
    add("--transcripts", type=path, metavar="PATH", help="your own: a table, or .txt/.cha files")
    add("--transcriber", metavar="WHISPER", help="a Hub name or folder (default: as in training)")

    group = parser.add_argument_group("how to load the model")
    add = group.add_argument
    add("--model", metavar="FILE.py:Name", help="its code, if it was fitted from a file")
    add_set(group, "where a lexicon or a local checkpoint of the training now lies")
    add("--allow-changed-code", action="store_true", help="though it no longer predicts the same")
    add("--device", default="auto", help="auto, cpu, cuda, cuda:N or mps")


def read_cases(args: Namespace, card: Card) -> list[Case]:
    if sum(map(bool, (args.files, args.text, args.manifest))) != 1:
        raise BenchError("Give files, or --text, or --manifest: exactly one of the three.")
    options = ManifestOptions(
        columns={role: name for role in COLUMNS if (name := getattr(args, f"{role}_column"))},
        eeg_channels=args.eeg_channels,
        eeg_rate=args.eeg_rate,
        encoding=args.encoding,
        chat_speaker=args.chat_speaker,
        bids_tasks=args.bids_task,
        bids_sessions=args.bids_session,
        ignore_columns=args.ignore_columns,
    )
    if options.columns and not args.manifest:
        raise BenchError("The options that name columns need --manifest.")
    if args.manifest:
        cases = manifest_cases(args.manifest, card, options)
    else:
        cases = typed_cases(args.text) if args.text else file_cases(args.files, card, options)
    check_cases(cases, card)
    return cases


def apply(
    args: Namespace, card: Card, cases: list[Case]
) -> tuple[SavedModel, list[dict[str, Any]], PredictionReport]:
    """The loaded model, what it saw of each case, and what it predicted."""
    saved = load_model(
        args.folder,
        _installed(card, args.model),
        locations=reduce(merge, args.set, Values()),
        device=args.device,
        allow_changed=args.allow_changed_code,
    )
    for line in saved.notes:
        note(visible(line))
    reading = TranscriptOptions(args.chat_speaker, args.encoding)
    samples, caveats = prepare_samples(
        cases, card, Transcription(args.transcripts, args.transcriber, args.device, reading)
    )
    names, inputs = [case.name for case in cases], inputs_of(samples)
    output = saved.predict(inputs)
    caveats += fallback_caveats(names, inputs.ids, saved.model.context.fallbacks)
    return saved, samples, PredictionReport(card, names, output, [*saved.caveats, *caveats])


def _installed(card: Card, given: str | None) -> ModelSpec:
    """The card gives a bare name. Only the user can point to a file of code."""
    models, name = registry().models, card.identity.model
    if given and (spec := models[given]).name != name:
        raise BenchError(f"The saved model is {name}, but --model {given} is {spec.name}.")
    if given:
        return spec
    if name not in models:
        raise UnavailableError(
            f"The model {name} is not installed. Install its plugin, or give its file with --model."
        )
    return models[name]
