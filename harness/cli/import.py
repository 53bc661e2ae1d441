"""`bench import`"""

from argparse import ArgumentParser, Namespace

from ..api.choose import one_task
from ..errors import plural
from ..escaping import visible
from ..importing.importing import import_run
from ..leaderboard.entry import Entry
from ..results.scores import score_run
from ..results.statistics.chance import chance_of_run
from ..results.store import Store
from .common import add_json, note, path, print_json, print_table, registry
from .run_options import add_corpus, add_options, config_of


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("table", type=path, help="id, and p_CLASS for each class or prediction; optionally seed")
    add_corpus(parser, "--task")
    add("--name", required=True, metavar="ROW", help="the row's name on a board")
    add("--protocol", help="the one given to `bench data splits` (default: the task's first)")
    add("--deterministic", action="store_true", help="no seed changes it, so one gets a verdict")
    add("--extra-training-data", default="", metavar="TEXT", help="what else it was trained on")
    add_options(parser, "data", "results")
    add_json(parser)
    parser.set_defaults(handler=import_table)


def import_table(args: Namespace) -> None:
    plugins = registry()
    task, config = one_task(config_of(args))
    run = import_run(
        args.table,
        task,
        args.name,
        Store(args.results),
        protocol=config.protocol,
        data=config.data,
        deterministic=args.deterministic,
        extra_training_data=args.extra_training_data,
    )
    record, identity = run.record, run.record.identity
    scores, chance = score_run(run, plugins.metrics), chance_of_run(run)
    if record.external == "labels":
        note("These are labels, so the scores that need probabilities are left out.")
    if args.json:
        print_json(
            identity.model_dump(include={"task", "protocol", "data_fingerprint"})
            | record.model_dump(include={"name", "external", "synthetic", "n_samples", "seeds"})
            | {"key": identity.key, "labels": run.labels, "chance": chance and chance.model_dump()}
            | {"metrics": {name: score.model_dump() for name, score in scores.items()}}
        )
        return
    print(
        f"{visible(Entry.of(run).label)} on {identity.task}: protocol {identity.protocol}, "
        f"{plural(record.seeds, 'seed')}, {', '.join(run.labels)}\n"
    )
    whole = (name for name in dict.fromkeys([record.main_metric, *scores]) if ":" not in name)
    print_table(
        [name, scores[name].format(plugins.metrics[name])] for name in whole if name in scores
    )
    if chance:
        main = plugins.metrics[record.main_metric]
        against = chance.describe(main.format(chance.score), main.higher_is_better)
        print(f"\nAgainst chance, in {main.name}: {against}")
