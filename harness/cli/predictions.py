"""`bench predictions`"""

from argparse import ArgumentParser, Namespace

from ..api.choose import one_task
from ..api.predictions import find_run, predictions_csv
from ..runner.prepare import prepare
from .common import add_out, check_new, note, registry, write_or_print
from .run_options import add_corpus, add_options, config_of


def configure(parser: ArgumentParser) -> None:
    add_corpus(parser, "--task")
    add = parser.add_argument
    add("row", metavar="ROW", help="a model, or a row's name or id")
    add("--by", choices=("sample", "person"), help="default: as the run is scored")
    add("--protocol", help="the one that it was run under (default: the task's first)")
    add_options(parser, "test_on", "test_classes", "test_options", "data", "results")
    add_out(parser)
    parser.set_defaults(handler=predictions)


def predictions(args: Namespace) -> None:
    registry()
    check_new(args.out)
    task, config = one_task(config_of(args))
    data = prepare(task, config.protocol, config.data)
    run = find_run(args.row, data, config.store)
    write_or_print(args.out, predictions_csv(run, data.dataset, args.by))
    if task.corpus.access != "open" and not data.dataset.synthetic:
        note("The table names people and their labels, so it is as private as the corpus.")
