"""Pickling a job for another process."""

import io
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cloudpickle

from ...data.inputs import Examples
from ...errors import BenchError
from ..unit import Job


@dataclass(frozen=True)
class PackedJob:
    """Only a worker unpacks it, so a Dask or Slurm process needs none of the model's code."""

    job: bytes
    results: Path
    import_path: list[str]  # a model given as a file is found here
    working_folder: Path
    threads: int
    timeout: float | None
    warm_up: bool = False  # only get ready for units like this one

    def unpack(self, samples: bytes) -> Job:
        """The samples are unpickled for each unit, so that no model can alter the next one's."""
        values = pickle.loads(samples)

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, index: int) -> Any:
                return values[index]

        return Unpickler(io.BytesIO(self.job)).load()


class JobPacker:
    """A run's inputs are large and shared by its units, so they are pickled once, separately."""

    def __init__(
        self, examples_of: Callable[[str], Examples], results: Path, timeout: float | None
    ) -> None:
        self.examples_of = examples_of  # by a run's key
        self.results, self.timeout = results.absolute(), timeout
        self.examples: Examples | None = None

    def pack(self, job: Job) -> tuple[PackedJob, bytes]:
        """The job, and the samples that it refers to."""
        if (examples := self.examples_of(job.identity.key)) is not self.examples:
            self._pack_samples(examples)
        indices = self.indices

        class Pickler(cloudpickle.Pickler):
            def persistent_id(self, value: Any) -> int | None:
                return indices.get(id(value))

        try:
            Pickler(file := io.BytesIO()).dump(job)
        except (pickle.PicklingError, TypeError) as error:
            raise BenchError(f"{job.identity.model} cannot be sent to a worker: {error}") from error
        path = [str(Path(entry).absolute()) for entry in sys.path]
        packed = PackedJob(
            file.getvalue(), self.results, path, Path.cwd(), job.threads, self.timeout
        )
        return packed, self.samples

    def _pack_samples(self, examples: Examples) -> None:
        self.examples = examples
        # Kept, because an id names an object only while it lives.
        self.values = [value for column in examples.columns.values() for value in column]
        self.indices = {id(value): index for index, value in enumerate(self.values)}
        self.samples = cloudpickle.dumps(self.values)
