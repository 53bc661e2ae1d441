"""What a command is about to cost. Time is not guessed: progress estimates it from the pace."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from tqdm import tqdm

from ..errors import listed, plural
from ..models.training.recipe import Recipe
from ..transcription.whisper import WhisperTranscripts
from .capacity import gpus
from .config import ExecutionOptions
from .downloads import HubDownload, missing_download
from .parameters import checkpoints
from .planned import TRAINING_LOOP, PlannedRun


@dataclass(frozen=True)
class Costs:
    units: Mapping[PlannedRun, int]  # of each run that has some to compute
    options: ExecutionOptions

    @cached_property
    def downloads(self) -> list[HubDownload]:
        named = [each.params for run in self.units for each in run.by_fold.values() or [run]]
        transcribers = [
            run.transcripts.checkpoint
            for run in self.units
            if isinstance(run.transcripts, WhisperTranscripts) and run.to_transcribe
        ]
        needed = dict.fromkeys(checkpoints([named, transcribers]))
        return list(filter(None, map(missing_download, needed)))

    def lines(self) -> Iterator[str]:
        """Nothing for a command that downloads nothing and trains no network."""
        for download in self.downloads:
            size = tqdm.format_sizeof(sum(download.sizes.values()), "B")
            yield f"To download: {download.checkpoint.location} ({size})."
        networks = {
            run: count
            for run, count in self.units.items()
            if run.workload == "network" and run.config.profile != "smoke"
        }
        if not networks:
            return
        units = plural(sum(networks.values()), "unit")
        trains = any(TRAINING_LOOP in run.code.sources for run in networks)
        yield (
            f"To {'train' if trains else 'compute'}: {units}{_epochs(networks)}. "
            "An estimate of the time follows the first steps."
        )
        cheaper = dict.fromkeys(run.model.name for run in networks if _has_cpu_recipe(run))
        if cheaper and self._lacks_gpu():
            yield (
                "This run has no CUDA GPU. `--profile cpu` is a cheaper recipe for "
                f"{listed(list(cheaper))}, with a row of its own."
            )

    def _lacks_gpu(self) -> bool:
        options = self.options
        if options.device != "auto":
            return not options.device.startswith("cuda")
        if options.executor == "slurm":
            return not options.gpus
        return options.executor == "local" and not gpus()


def _epochs(runs: Mapping[PlannedRun, int]) -> str:
    recipes = [run.params for run in runs if isinstance(run.params, Recipe)]
    if len(recipes) < len(runs):
        return ""
    most = max(recipe.most_epochs() for recipe in recipes)
    return f" of up to {plural(most, 'epoch')}"


def _has_cpu_recipe(run: PlannedRun) -> bool:
    paper, cpu = (run.model.params_for(run.task, profile) for profile in ("paper", "cpu"))
    return run.config.profile == "paper" and paper != cpu
