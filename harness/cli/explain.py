"""`bench explain`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..atomic import write_atomically
from ..errors import BenchError
from ..explain.explanation import STEPS, explain
from ..explain.lime import SAMPLES
from ..explain.page import check_replaceable, explained_document, render
from ..explain.subject import SIGNALS, TEXTS, WORD, Subject
from ..saved.card import read_card
from .common import add_json, note, path, positive, print_json
from .predict import add_inputs, apply, print_report, read_cases

MAX_CASES = 50
MAX_WORDS = 5000
FEWEST_SAMPLES, MOST_SAMPLES = 50, 100_000


def configure(parser: ArgumentParser) -> None:
    add_inputs(parser)
    add = parser.add_argument_group("how to explain").add_argument
    page = Path("explanation.html")
    add("--out", type=path, default=page, metavar="FILE", help=f"the page (default: {page})")
    add("--samples", type=positive, default=SAMPLES, metavar="N", help=f"of LIME ({SAMPLES})")
    add("--steps", type=positive, default=STEPS, metavar="N", help=f"of the gradients ({STEPS})")
    add_json(parser)
    parser.set_defaults(handler=run)


def run(args: Namespace) -> None:
    if not FEWEST_SAMPLES <= args.samples <= MOST_SAMPLES or args.steps < 2:
        raise BenchError(f"--samples is {FEWEST_SAMPLES} to {MOST_SAMPLES}, and --steps 2 or more.")
    check_replaceable(args.out)
    card = read_card(args.folder)
    if not {*card.identity.inputs} & {*TEXTS, *SIGNALS}:
        raise BenchError(f"{card.identity.model} reads no text, speech or EEG to explain it by.")
    cases = read_cases(args, card)
    if len(cases) > MAX_CASES:
        raise BenchError(f"A page explains {MAX_CASES} samples at most, not {len(cases)}.")
    for case in cases:
        if any(len(WORD.findall(case.inputs.get(name, ""))) > MAX_WORDS for name in TEXTS):
            raise BenchError(f"A text to explain has {MAX_WORDS} words at most: {case.name[:60]}")

    saved, samples, report = apply(args, card, cases)
    explanations = []
    for number, sample in enumerate(samples, start=1):
        note(f"explaining {number} of {len(samples)}")
        subject = Subject.among(saved, sample, samples, report.output[number - 1])
        explanations.append(explain(subject, args.samples, args.steps))
    write_atomically(args.out, render(report, explanations))

    if args.json:
        print_json({"page": str(args.out), **explained_document(report, explanations)})
    else:
        print_report(report)
        note(f"Wrote {args.out}. It holds the inputs' names, texts and spectrograms.")
