"""`bench fit`"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from ..api.choose import one_model, one_task
from ..errors import plural
from ..saved.card import Card
from ..saved.folder import check_replaceable
from ..saved.training import TrainingError, fit_model
from .common import add_json, note, path, print_json, registry
from .run_options import add_corpus, add_option, add_options, add_set, config_of

SHARING = (
    "The folder holds what the model learnt: an SVM keeps some training samples' features, and a "
    "vocabulary their words. Share it only as the corpus's terms and its people's consent allow."
)


def configure(parser: ArgumentParser) -> None:
    add_corpus(parser, "--task")
    group = parser.add_argument_group("what to train")
    add = group.add_argument
    add_option(group, "model", required=True, help="see `bench list models`")
    add("--out", required=True, type=path, metavar="DIR", help="new, empty, or an earlier model's")
    add_option(group, "protocol", help="whose samples to train on (default: the task's first)")
    add("--seed", type=_seed, default=0, metavar="N", help="default: 0")
    add_set(group, "a parameter; see `bench info MODEL`")
    add("--include-test", action="store_true", help="train on the official test set too")
    add_options(group, "profile", "data", "transcripts", "transcriber", "device")
    add_json(parser)
    parser.set_defaults(handler=fit)


def fit(args: Namespace) -> int:
    check_replaceable(args.out)
    registry()
    config = config_of(args)
    model, (task, config) = one_model(config), one_task(config)
    try:
        card = fit_model(
            task, model, config, args.out, seed=args.seed, include_test=args.include_test
        )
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
