"""`bench analyze`"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ..analysis.analyze import analyze
from ..analysis.folder import earlier_files, write_report
from ..analysis.options import PARTS, AnalysisOptions
from ..analysis.rules import RULES, STRICT
from ..analysis.terminal import report_text
from ..api.choose import one_task
from ..transcription.supplied import TranscriptOptions
from .common import add_json, note, path, positive, print_json, registry
from .run_options import add_corpus, add_option, add_options, config_of


def configure(parser: ArgumentParser) -> None:
    add_corpus(parser, "task")
    add = parser.add_argument
    add("--only", type=_parts, default=PARTS, metavar="PARTS", help=f"some of {','.join(PARTS)}")
    add("--protocol", help="default: the runs of every protocol")
    add("--out", type=path, metavar="DIR", help="default: analysis/TASK in the results folder")
    add("--top", type=positive, default=15, metavar="N", help="features shown a side (default: 15)")

    language = parser.add_argument_group("language")
    add = language.add_argument
    add(
        "--with-test-set", action="store_true", help="also read an official test set and its labels"
    )
    add(
        "--rule",
        choices=RULES,
        default=STRICT.name,
        help="what is significant; thesis is the laxer rule of Ilias 2024 (default: strict)",
    )
    add("--per-text", action="store_true", help="count texts, not authors, under either rule")
    add(
        "--lexicon",
        type=_lexicon_file,
        action="append",
        default=[],
        metavar="NAME=FILE",
        help="your own file for a lexicon, such as liwc",
    )
    add("--tagger", metavar="PIPELINE", help="spaCy's, by name or folder (default: English)")
    add(
        "--examples",
        type=positive,
        default=0,
        metavar="N",
        help="write N whole texts of each class to examples.html, coloured by part of speech",
    )
    add_option(language, "transcripts")
    add_option(language, "transcriber", help="a Hub name or folder")

    add = parser.add_argument_group("scores by gender and age").add_argument
    add("--model", default="all", help="names or globs, separated by commas (default: all)")
    add("--metric", help="default: the task's main metric")
    add_options(parser, "data", "results")
    add_json(parser)
    parser.set_defaults(handler=analyze_task)


def analyze_task(args: Namespace) -> None:
    plugins = registry()
    task, config = one_task(config_of(args))
    folder = args.out or args.results / "analysis" / task.name
    earlier_files(folder)  # to refuse the folder before the work, not after it
    options = AnalysisOptions(
        parts=frozenset(args.only),
        data=config.data,
        protocol=config.protocol,
        with_test_set=args.with_test_set,
        rule=RULES[args.rule],
        per_text=args.per_text,
        transcripts=args.transcripts,
        transcript_options=TranscriptOptions(args.chat_speaker, args.encoding),
        transcriber=args.transcriber,
        tagger=args.tagger,
        examples=args.examples,
        lexicon_files=dict(args.lexicon),
        results=args.results,
        models=args.model,
        metric=args.metric,
    )
    report = analyze(task, options, plugins)
    document = write_report(report, folder, args.top)
    if args.json:
        print_json(document)
    else:
        print(report_text(report, args.top))
    note(f"\nThe whole tables and the plots are in {folder}.")


def _parts(text: str) -> list[str]:
    parts = [part.strip().lower() for part in text.split(",")]
    if strange := [part for part in parts if part not in PARTS]:
        raise ArgumentTypeError(f"{strange[0]!r} is not one of {', '.join(PARTS)}")
    return parts


def _lexicon_file(text: str) -> tuple[str, Path]:
    name, _, file = text.partition("=")
    if not file:
        raise ArgumentTypeError(f"{text!r} is not NAME=FILE, such as liwc=LIWC2015.dic")
    return name.strip().lower(), path(file)
