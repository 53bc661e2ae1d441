"""`bench demo`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..api.running import plan_config
from ..data.locations import on_disk
from ..data.stand_in import write_stand_in
from ..errors import BenchError
from ..leaderboard.folders import published_boards
from ..results.store import Store
from ..runner.config import RunConfig
from ..runner.execute import execute
from .boards import print_local_boards, print_published_boards
from .common import note, registry


def configure(parser: ArgumentParser) -> None:
    parser.set_defaults(handler=demo)


def demo(args: Namespace) -> int:
    corpora = {task.corpus.name: task.corpus for task in registry().tasks}.values()
    demos = [(corpus, corpus.demo) for corpus in corpora if corpus.demo]
    failures = 0
    with TemporaryDirectory() as scratch:
        synthetic, real = Store(Path(scratch, "synthetic")), Store(Path(scratch, "real"))
        for corpus, tour in demos:
            if tour.on_stand_in:
                note(f"\nOn a SYNTHETIC stand-in for {corpus.title}:")
                write_stand_in(corpus, folder := Path(scratch, "stand-ins", corpus.name))
                failures += _run(
                    tour.task, tour.on_stand_in, synthetic, set=tour.overrides, data=folder
                )
        for corpus, tour in demos:
            if tour.on_real_data and (path := on_disk(corpus)):
                note(f"\nOn {corpus.title}, found at {path}:")
                try:
                    failures += _run(tour.task, tour.on_real_data, real)
                except BenchError as error:
                    note(f"Left out. {error}")
        print_local_boards("On stand-ins: these scores mean nothing", synthetic.runs())
        print_local_boards("On the corpora found on this computer", real.runs())
    print_published_boards(published_boards())
    print("\nThe demo keeps no results. Next: `bench run --task bonn --model spectral_svm`.")
    return 1 if failures else 0


def _run(task: str, models: Sequence[str], store: Store, **options: Any) -> int:
    """The number of failed units. It runs two seeds, as a network with one gets no verdict."""
    config = RunConfig(task=(task,), model=tuple(models), seeds=2, results=store.root, **options)
    return sum(len(result.failed) for result in execute(plan_config(config).runs, config))
