"""`bench fit`"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import reduce
from typing import get_args

from ..errors import BenchError, plural
from ..runner.request import Request
from ..saved.card import Card, Layout
from ..saved.folder import check_replaceable
from ..saved.training import FitOptions, TrainingError, fit_model, manifest_names
from ..specs.model import Profile, merge
from .common import add_data, add_json, note, path, print_json, registry
from .manifest_options import add_manifest_options, manifest_options, one_task
from .run_options import add_set, add_transcripts

SHARING = (
    "The folder holds what the model learnt: an SVM keeps some training samples' features, and a "
    "vocabulary their words. Share it only as the corpus's terms and its people's consent allow."
)


def configure(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("what to train")
    add = group.add_argument
    corpus = group.add_mutually_exclusive_group(required=True).add_argument
    corpus("--task", help="see `bench list tasks`")
    corpus("--manifest", metavar="FILE", help="your own corpus")
    add("--model", required=True, help="see `bench list models`")
    add("--out", required=True, type=path, metavar="DIR", help="new, empty, or an earlier model's")
    add("--profile", choices=get_args(Profile), default="paper", help="default: paper")
    add("--protocol", help="whose samples to train on (default: the task's first)")
    add("--seed", type=_seed, default=0, metavar="N", help="default: 0")
    add_set(group, "a parameter; see `bench info MODEL`")
    add("--include-test", action="store_true", help="train on the official test set too")
    add_transcripts(group)
    add("--device", default="auto", help="auto, cpu, cuda, cuda:N or mps")
    add_manifest_options(parser)
    add_data(parser)
    add_json(parser)
    parser.set_defaults(handler=fit)


def fit(args: Namespace) -> int:
    check_replaceable(args.out)
    models, reading = registry().models.select(args.model), manifest_options(args)
    if len(models) > 1:
        raise BenchError("`bench fit` trains one model on one task. Name one of each.")
    task, data = one_task(args)
    request = Request(
        protocol=args.protocol,
        profile=args.profile,
        overrides=reduce(merge, args.set, {}),
        data=data,
        transcripts=args.transcripts,
        transcriber=args.transcriber,
    )
    names = manifest_names(args.manifest, reading) if args.manifest else Layout()
    fitting = FitOptions(args.seed, args.include_test, args.device, names)
    try:
        card = fit_model(task, models[0].spec, request, fitting, args.out)
    except TrainingError as error:
        note(str(error))
        return 1
    _report(card, args)
    return 0


def _report(card: Card, args: Namespace) -> None:
    if args.json:
        print_json(
            {"folder": str(args.out), **card.model_dump(mode="json"), "caveats": card.caveats}
        )
    else:
        samples = plural(card.n_train + card.n_validation, "sample")
        print(
            f"Saved {card.identity.model} in {args.out}, fitted on {samples} of "
            f"{card.identity.task} ({card.n_validation} as its validation part). "
            "Reloaded, it predicts the same.",
            *card.caveats,
            sep="\n",
        )
    if card.access != "open" and not card.synthetic:
        note(SHARING)


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**31:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 0 to {2**31 - 1}")
    return int(text)
