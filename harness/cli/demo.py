"""`bench demo`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ..data.locations import on_disk
from ..data.stand_in import write_stand_in
from ..errors import BenchError
from ..leaderboard.folders import published_boards
from ..registry import Registry
from ..results.store import Store
from ..runner.execute import execute
from ..runner.plan import make_plan
from ..runner.request import Request
from ..runner.resources import Resources
from .boards import print_local_boards, print_published_boards
from .common import note, registry


def configure(parser: ArgumentParser) -> None:
    parser.set_defaults(handler=demo)


def demo(args: Namespace) -> int:
    plugins = registry()
    corpora = {task.corpus.name: task.corpus for task in plugins.tasks}.values()
    demos = [(corpus, corpus.demo) for corpus in corpora if corpus.demo]
    failures = 0
    with TemporaryDirectory() as scratch:
        synthetic, real = Store(Path(scratch, "synthetic")), Store(Path(scratch, "real"))
        for corpus, tour in demos:
            if tour.on_stand_in:
                note(f"\nOn a SYNTHETIC stand-in for {corpus.title}:")
                write_stand_in(corpus, folder := Path(scratch, "stand-ins", corpus.name))
                # Two seeds, as a network with one gets no verdict.
                request = Request(seeds=2, overrides=tour.overrides, data=folder)
                failures += _run(plugins, tour.task, tour.on_stand_in, request, synthetic)
        for corpus, tour in demos:
            if tour.on_real_data and (path := on_disk(corpus)):
                note(f"\nOn {corpus.title}, found at {path}:")
                try:
                    failures += _run(plugins, tour.task, tour.on_real_data, Request(seeds=2), real)
                except BenchError as error:
                    note(f"Left out. {error}")
        print_local_boards("On stand-ins: these scores mean nothing", synthetic.runs())
        print_local_boards("On the corpora found on this computer", real.runs())
    print_published_boards(published_boards())
    print("\nThe demo keeps no results. Next: `bench run --task bonn --model spectral_svm`.")
    return 1 if failures else 0


def _run(
    plugins: Registry, task: str, models: Sequence[str], request: Request, store: Store
) -> int:
    """Returns how many units failed."""
    plan = make_plan(plugins.tasks.select(task), plugins.models.select(",".join(models)), request)
    return sum(len(result.failed) for result in execute(plan.runs, store, Resources()))
