"""The options of a run. The flags, the Python keywords and a grid's keys all follow from here."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    InstanceOf,
    PositiveInt,
    ValidationError,
)

from ..data.manifest.options import ManifestOptions
from ..errors import BenchError, unknown
from ..results.records import Split
from ..results.store import Store
from ..specs.base import Frozen
from ..specs.model import ModelSpec, Profile, Values, nested
from ..specs.task import TaskSpec
from .parsing import expand_home, split_names

RESULTS = Path("results")


def _comma_list(value: object) -> object:
    return split_names(value) if isinstance(value, str) else value


def _names_or_specs(kind: str, spec_type: type, value: object) -> list[object]:
    found: list[object] = []
    for item in value if isinstance(value, list | tuple) else [value]:
        if not isinstance(item, str | spec_type):
            raise BenchError(f"A {kind} is a name or a {spec_type.__name__}, not {item!r}.")
        found += split_names(item) if isinstance(item, str) else [item]
    return found


_Path = Annotated[Path, AfterValidator(expand_home)]
_Names = Annotated[tuple[str, ...], BeforeValidator(_comma_list)]
_Folds = Annotated[tuple[int, ...], Field(min_length=1), BeforeValidator(_comma_list)]
_Tasks = Annotated[tuple[Any, ...], BeforeValidator(partial(_names_or_specs, "task", TaskSpec))]
_Corpus = str | Path | InstanceOf[TaskSpec]
_Models = Annotated[tuple[Any, ...], BeforeValidator(partial(_names_or_specs, "model", ModelSpec))]


def _option(metavar: str | None, summary: str, default: Any = None) -> Any:
    """A field, with what `--help` shows of it. Without a metavar, that shows its choices."""
    return Field(default, title=metavar, description=summary)


class ExecutionOptions(Frozen):
    """Where runs are computed and stored, and which metrics are shown. No key covers these."""

    results: _Path = _option("DIR", "where predictions are stored (default: results)", RESULTS)
    metric: _Names = _option(
        "NAME", "also show this: a name from `bench list metrics`, or evaluate:NAME_OR_PATH", ()
    )
    jobs: PositiveInt | None = _option(
        "N", "units at a time (default: one network, or as many classical units as fit)"
    )
    threads: PositiveInt | None = _option(
        "N", "threads a unit (default: cores / jobs for torch, else 1)"
    )
    device: str = _option("DEVICE", "auto (the default), cpu, cuda, cuda:N or mps", "auto")
    timeout: Annotated[float, Field(gt=0)] | None = _option(
        "SECONDS", "fail a unit that takes longer"
    )
    executor: Literal["local", "dask", "slurm"] = _option(None, "default: local", "local")
    address: str | None = _option("tcp://HOST:PORT", "Dask: the scheduler")
    partition: str | None = _option("PARTITION", "Slurm: where to queue")
    gpus: PositiveInt | None = _option("N", "Slurm: GPUs a unit (default: none)")
    time_limit: PositiveInt | None = _option("MINUTES", "Slurm: a job's limit (default: 240)")

    @classmethod
    def checked(cls, options: Mapping[str, Any]) -> Self:
        """Validate a user's options, where None means the default. An error lists every fault."""
        try:
            return cls(**{name: value for name, value in options.items() if value is not None})
        except ValidationError as error:
            raise BenchError("\n".join(_faults(error, list(cls.model_fields)))) from None

    def replace(self, **options: Any) -> Self:
        return self.model_copy(update=options)

    @property
    def store(self) -> Store:
        return Store(self.results)


class RunConfig(ExecutionOptions):
    """What to run, and how."""

    task: _Tasks | None = _option("TASK", "names or globs, separated by commas, or all")
    manifest: str | Path | None = _option(
        "FILE", "your own corpus: a table, a BIDS or `datasets` folder, or a Hub name"
    )
    manifest_options: ManifestOptions = ManifestOptions()  # it has a group of flags
    test_on: _Corpus | None = _option(
        "TASK_OR_FILE", "fit on the task or manifest, and score on this other one"
    )
    test_classes: _Names = _option("A,B", "as --classes, for the corpus of --test-on", ())
    test_options: ManifestOptions | None = _option(
        "'FLAGS'", "how to read the manifest of --test-on, in quotes (default: the flags below)"
    )
    model: _Models = _option("MODEL", "names or globs, separated by commas, or all", ())
    data: _Path | None = _option("PATH", "the corpus: a folder or archive")
    protocol: str | None = _option(
        "PROTOCOL", "NAME or NAME+KEY=VALUE: see `bench info TASK` (default: its first)"
    )
    profile: Profile = _option(None, "default: paper", "paper")
    seeds: PositiveInt | None = _option("N", "seeds 0 to N-1 (default: the protocol's)")
    folds: _Folds | None = _option("0,1", "only these folds; not ranked")
    split: Split = _option(
        None,
        "validation scores each fold's validation part, to develop a model; not ranked. "
        "In cross-validation, those are other folds' test samples",
        "test",
    )
    set: Annotated[Values, AfterValidator(nested)] = _option(
        "KEY=VALUE", "a parameter, for every chosen model that has it; see `bench info MODEL`", {}
    )
    name: str | None = _option("ROW", "the row's name on a board")
    transcripts: _Path | None = _option("PATH", "your own: a table, or .txt/.cha files")
    transcriber: str | None = _option("WHISPER", "a Hub name or folder (default: the profile's)")


def _faults(error: ValidationError, known: Sequence[str]) -> Iterator[str]:
    """One line an option, although pydantic reports each member of a union."""
    for option, cause in {cause["loc"][0]: cause for cause in error.errors()[::-1]}.items():
        if cause["type"] == "extra_forbidden":
            yield str(unknown("option", str(option), known))
        elif cause["type"] == "unexpected_keyword_argument":
            names = [field.name for field in fields(ManifestOptions)]
            yield str(unknown("manifest option", str(cause["loc"][-1]), names))
        else:
            yield f"{option}: {cause['msg']}, not {cause['input']!r}."
