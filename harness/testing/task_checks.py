"""The checks on a task. They read its stand-in, so they need none of its data."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ..data.folds import make_folds
from ..data.loading import load_dataset, read_samples
from ..data.modalities import MODALITIES
from ..data.samples import Sample
from ..data.stand_in import write_stand_in
from ..digests import digest_path
from ..errors import BenchError
from ..leaderboard.reported import reported_tables
from ..registry import installed
from ..specs.task import TaskSpec
from .errors import ConformanceError
from .offline import offline

INPUT_TYPES = {
    **dict.fromkeys(["dialogue", "speaker", "gender"], str),
    **{name: modality.value_type for name, modality in MODALITIES.items()},
}


def can_be_ranked(task: TaskSpec) -> None:
    metric = installed().metrics[task.main_metric]
    if metric.per_class or not metric.applies_to(task.target):
        raise ConformanceError(
            f"{metric.name} gives no single score for {task.target.name}. Choose another "
            "`main_metric` or, if it is about one of two classes, name the target's `positive`."
        )
    if not task.protocol().grouped:
        raise ConformanceError(
            "The default protocol lets a speaker cross a split. Put one with `grouped=True` first."
        )
    reported_tables(task)


def says_how_to_obtain_it(task: TaskSpec) -> None:
    if not task.corpus.obtain:
        raise ConformanceError("Say where users get the corpus, in its `obtain`.")
    advice = "Raise a `BenchError` that names the files that are expected."
    with TemporaryDirectory() as empty, offline():
        try:
            load_dataset(task, task.protocol(), Path(empty))
        except BenchError:
            return
        except (OSError, LookupError, ValueError) as error:
            raise ConformanceError(f"An empty folder raises {error!r}. {advice}") from error
    raise ConformanceError("An empty folder gives samples. Read them from the folder it is given.")


def loads_and_splits(task: TaskSpec) -> None:
    with _stand_in(task) as folder:
        for protocol in task.protocols:
            samples = read_samples(task, protocol, folder)
            if not all(sample.synthetic for sample in samples):
                raise ConformanceError(
                    "The stand-in could pass for real data. Put `SYNTHETIC_MARK` in each text, "
                    "write recordings with `write_stand_in_audio` or `write_stand_in_video`, and "
                    "give a `Signal` `synthetic=True` if its file has the mark."
                )
            _check_inputs(samples)
            _check_origins(samples, folder)
            dataset = load_dataset(task, protocol, folder)
            if not task.test_only:
                make_folds(dataset, protocol)


def reads_the_same_anywhere(task: TaskSpec) -> None:
    """Another folder gives the same samples, and the user's files stay as they were."""
    with _stand_in(task) as folder:
        moved = shutil.copytree(folder, folder.parent / "else where" / "copy")
        files = digest_path(folder)
        first, second = (load_dataset(task, task.protocol(), each) for each in (folder, moved))
        if digest_path(folder) != files:
            raise ConformanceError("Loading changes the corpus's folder. Write nothing there.")
    if first.fingerprint != second.fingerprint:
        raise ConformanceError(
            "A copy of the corpus gives other samples, so no two users would share a board. Let "
            "no input, label or group depend on a path, on the order of files or on chance."
        )


TASK_CHECKS = (can_be_ranked, says_how_to_obtain_it, loads_and_splits, reads_the_same_anywhere)


@contextmanager
def _stand_in(task: TaskSpec) -> Iterator[Path]:
    if task.corpus.stand_in is None:
        raise ConformanceError(
            "Give the corpus a `stand_in`: a function that writes synthetic data in its layout."
        )
    with TemporaryDirectory() as scratch, offline():
        folder = Path(scratch) / "stand-in"
        write_stand_in(task.corpus, folder)
        yield folder


def _check_inputs(samples: Sequence[Sample]) -> None:
    for sample in samples:
        for name, value in sample.inputs.items():
            if not isinstance(value, expected := INPUT_TYPES.get(name, object)):
                raise ConformanceError(
                    f"Models expect {name} as {expected.__name__}, not {type(value).__name__}."
                )


def _check_origins(samples: Sequence[Sample], folder: Path) -> None:
    for origin, count in Counter(sample.origin for sample in samples).items():
        if not origin or count > 1 or str(folder) in origin:
            raise ConformanceError(
                f"The origin {origin!r} does not single out a sample in anybody's copy. Give each "
                "its own file within the corpus, or its row, as in 'posts.csv, row 7'."
            )
