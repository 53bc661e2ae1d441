"""The options that say how to read a manifest."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable

from ..data.manifest.options import ALL_ROLES, ManifestOptions, flag
from ..errors import BenchError
from ..runner.parsing import split_names


def add_manifest_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("how to read a manifest").add_argument
    for role in ALL_ROLES:
        add(flag(role), metavar="NAME", help=f"default: {role}")
    add(
        "--features",
        type=name_list,
        default=(),
        metavar="NAMES",
        help="columns of precomputed features: names or globs, separated by commas",
    )
    add(
        "--ignore-columns",
        type=name_list,
        default=(),
        metavar="NAMES",
        help="columns not to read: names or globs, separated by commas",
    )
    add(
        "--eeg-channels",
        type=name_list,
        default=(),
        metavar="NAMES",
        help="separated by commas (default: every EEG channel)",
    )
    add(
        "--eeg-rate",
        type=sampling_rate,
        metavar="HZ",
        help="the rate of plain-text EEG; other formats are resampled to it",
    )
    add("--encoding", metavar="NAME", help="of text that is not Unicode (default: cp1252)")
    add("--chat-speaker", metavar="CODE", help="whose words to read from .cha files, such as CHI")
    add("--language", type=str.lower, metavar="CODE", help="of the speech or text, such as en")
    add("--regression", action="store_true", help="the label is a number to predict")
    add("--classification", action="store_true", help="the label's many numbers are classes")
    add("--positive", metavar="CLASS", help="of two classes, the disorder")
    add(
        "--classes",
        type=name_list,
        default=(),
        metavar="A,B",
        help="keep only these labels; NAME=A+B merges and renames",
    )
    add_bids_options(add)
    add(
        "--interpolate-bad-channels",
        action="store_true",
        help="of a BIDS folder (default: leave them out of all recordings)",
    )


def add_bids_options(add: Callable[..., object]) -> None:
    for entity, default in (("task", "its only one"), ("session", "all")):
        add(
            f"--bids-{entity}",
            type=name_list,
            default=(),
            metavar="NAMES",
            help=f"those to read from a BIDS folder (default: {default})",
        )


def manifest_options(args: Namespace) -> ManifestOptions:
    if args.regression and (args.classification or args.positive):
        raise BenchError("--regression has no classes: leave out --classification and --positive.")
    return ManifestOptions(
        columns={role: name for role in ALL_ROLES if (name := getattr(args, f"{role}_column"))},
        features=args.features,
        eeg_channels=args.eeg_channels,
        eeg_rate=args.eeg_rate,
        language=args.language,
        kind="regression" if args.regression else "classification" if args.classification else None,
        positive=args.positive,
        encoding=args.encoding,
        chat_speaker=args.chat_speaker,
        ignore_columns=args.ignore_columns,
        classes=args.classes,
        bids_tasks=args.bids_task,
        bids_sessions=args.bids_session,
        interpolate_bad_channels=args.interpolate_bad_channels,
    )


def name_list(text: str) -> tuple[str, ...]:
    if not (names := tuple(split_names(text))):
        raise ArgumentTypeError("give at least one name")
    return names


def sampling_rate(text: str) -> float:
    try:
        rate = float(text)
    except ValueError:
        rate = math.nan
    if not 1 <= rate < math.inf:
        raise ArgumentTypeError(f"{text!r} is not a rate in Hz, such as 256 or 173.61")
    return rate
