"""Sending runs through wandb. Only the process that `process.py` starts imports this."""

import json
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import chdir
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import wandb

from ..atomic import write_atomically
from ..digests import digest
from .documents import Change, ReportDocument, RunDocument, TableDocument

DEFAULT_PROJECT = "bench"
LONGEST_LABEL = 64  # W&B's limit for a tag or a job type
STATE = "bench_state"  # in a run's summary: what of it has been sent
DELETED = "previously created and deleted"  # in the server's refusal of a deleted run's id

# Turn off everything that the client collects by itself.
SETTINGS = {
    "console": "off",
    "disable_code": True,
    "disable_git": True,
    "disable_job_creation": True,
    "host": "",
    "label_disable": True,
    "program": "bench",
    "sagemaker_disable": True,
    "save_code": False,
    "x_disable_machine_info": True,
    "x_disable_meta": True,
    "x_disable_stats": True,
    "x_save_requirements": False,
    "symlink": False,
    "show_info": False,
    "quiet": True,
}


class Client:
    def __init__(self) -> None:
        self.settings = wandb.setup(wandb.Settings(**SETTINGS)).settings
        self.settings.root_dir = str(Path(self.settings.root_dir).absolute())
        self.online = self.settings.mode not in {"offline", "dryrun", "disabled"}
        self.project = self.settings.project or DEFAULT_PROJECT
        # The state of an offline run, written into its folder once that is whole.
        self.receipt = f"{STATE}-{digest(self.settings.entity, self.project)}.json"

    def connect(self) -> tuple[str, bool]:
        """Where the runs go, and whether that is a server."""
        if self.settings.mode == "disabled":
            raise ValueError("its mode is `disabled`")
        if not self.online:
            return self.settings.wandb_dir, False
        _ = self.states  # signs in, so that a bad key is one failure and not one a run
        return f"{self.settings.app_url.rstrip('/')}/{self.entity}/{self.project}", True

    def send_run(self, document: RunDocument) -> tuple[Change, str]:
        """Whether the run was created, updated or unchanged, and its id on W&B.

        The id of a deleted run can never be used again, so its replacement's has a suffix.
        """
        known = self.states if self.online else ()
        run_id = min((id_ for id_ in known if id_.startswith(document.id)), default=document.id)
        try:
            return self._send(document.model_copy(update={"id": run_id})), run_id
        except wandb.Error as error:
            if DELETED not in str(error):
                raise
        run_id = f"{document.id}-{secrets.token_hex(4)}"
        return self._send(document.model_copy(update={"id": run_id})), run_id

    def send_report(self, document: ReportDocument) -> tuple[Change, str]:
        """Whether the report was created, updated or unchanged, and its URL."""
        from .report_client import save_report  # wandb-workspaces is slow to import

        return save_report(document, self.api, self.entity, self.project)

    def close(self) -> None:
        wandb.teardown()

    @cached_property
    def api(self) -> Any:
        return wandb.Api()

    @cached_property
    def entity(self) -> str:
        return self.settings.entity or self.api.default_entity

    @cached_property
    def states(self) -> dict[str, dict[str, Any] | None]:
        """By id, what the server has of each run."""
        if self.project not in {project.name for project in self.api.projects(self.entity)}:
            return {}
        runs = self.api.runs(f"{self.entity}/{self.project}", lazy=False)
        return {run.id: run.summary_metrics.get(STATE) for run in runs}

    def _send(self, document: RunDocument) -> Change:
        before = self._sent(document.id)
        if before and before["units"] > document.units:  # another results folder had more seeds
            return "unchanged"
        same = before and before["revision"] == document.revision
        if same and (not self.online or self._has_arrived(document)):
            return "unchanged"
        if self.online:
            self._log(document, before or {})
            self._await_arrival(document)
        else:
            self._write_offline(document)
        return "updated" if before else "created"

    def _has_arrived(self, document: RunDocument) -> bool:
        self.api.flush()
        run = self.api.run(f"{self.entity}/{self.project}/{document.id}")
        summary = run.summary_metrics
        if summary.get(STATE, {}).get("revision") != document.revision:
            return False
        files = {file.name for file in run.files() if file.size}
        return all(summary[name]["path"] in files for name in document.tables)

    def _await_arrival(self, document: RunDocument) -> None:
        """The client raises nothing when the server refuses a run's scores or files."""
        deadline = time.monotonic() + self.settings.summary_timeout
        while not self._has_arrived(document):
            if time.monotonic() > deadline:
                raise ValueError("the server has not stored all of it")
            time.sleep(1)

    def _write_offline(self, document: RunDocument) -> None:
        """An offline run cannot be resumed, so a later revision replaces its folder."""
        earlier = list(self._offline_states(document.id))
        folder = self._log(document, {})
        shutil.rmtree(folder / "logs")  # they hold local paths, and the folder may be shared
        write_atomically(folder / self.receipt, json.dumps(_state(document)))
        for receipt in earlier:
            shutil.rmtree(receipt.parent)

    def _offline_states(self, run_id: str) -> Iterator[Path]:
        return Path(self.settings.wandb_dir).glob(f"offline-run-*-{run_id}*/{self.receipt}")

    def _sent(self, run_id: str) -> dict[str, Any] | None:
        if self.online:
            return self.states.get(run_id)
        return next((json.loads(path.read_bytes()) for path in self._offline_states(run_id)), None)

    def _start(self, document: RunDocument) -> Any:
        # No setting stops it from adding the working folder's config-defaults.yaml to a run.
        with TemporaryDirectory() as empty, chdir(empty):
            return wandb.init(
                entity=self.entity if self.online else None,
                project=self.project,
                id=document.id,
                resume="allow" if self.online else None,
                group=document.task,
                job_type=document.model[:LONGEST_LABEL],
                name=document.title,
                tags=[tag[:LONGEST_LABEL] for tag in document.tags],
                config=document.config,
            )

    def _log(self, document: RunDocument, before: dict[str, Any]) -> Path:
        """Log the run, and give its local folder."""
        with self._start(document) as run:
            run.define_metric("curves/*", step_metric="epoch")
            for unit, curve in document.curves.items():
                if unit in before.get("curves", ()):
                    continue  # a history can only grow
                for epoch, values in enumerate(curve, 1):
                    run.log({"epoch": epoch} | {f"curves/{k}/{unit}": v for k, v in values.items()})
            results: dict[str, Any] = {
                **document.scores,
                **{name: _table(run, name, grid) for name, grid in document.tables.items()},
            }
            for stale in set(before.get("results", ())) - set(results):
                del run.summary[stale]
            run.log(results)
            run.summary[STATE] = _state(document)
            return Path(run.settings.sync_dir)


@cache
def client() -> Client:
    return Client()


def _state(document: RunDocument) -> dict[str, Any]:
    return {
        "revision": document.revision,
        "units": document.units,
        "curves": list(document.curves),
        "results": [*document.scores, *document.tables],
    }


def _table(run: Any, name: str, grid: TableDocument) -> Any:
    """As a file of the run. Unbound, it would become an artifact, which records a local path."""
    # Beyond these, rows are silently dropped.
    wandb.Table.MAX_ROWS = wandb.Table.MAX_ARTIFACT_ROWS = len(grid.rows) + 1
    table = wandb.Table(columns=grid.columns, data=grid.rows)
    table.bind_to_run(run, name, "summary")
    return table
