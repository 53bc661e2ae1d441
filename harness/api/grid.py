"""A whole grid of runs in one TOML file."""

import tomllib
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any

from ..errors import BenchError, Problems
from ..io.text import read_text
from ..model_file import names_a_file
from ..registry import installed
from ..runner.config import ExecutionOptions, RunConfig
from ..runner.parsing import split_names
from ..runner.plan import Plan
from ..specs.model import Values, merge, nested
from .evaluate_adapter import PREFIX
from .report import RunReport
from .running import plan_config, run_plan


class GridRun(RunConfig):
    """A `[[run]]` table."""

    vary: Values = {}  # noqa: RUF012  # a list for each parameter; every combination is run


class GridFile(GridRun):
    """The top of the file, whose keys are the defaults of every `[[run]]`."""

    run: list[Values] = []  # noqa: RUF012


def run_grid(file: Path | str, **options: Any) -> RunReport:
    """Run every `[[run]]` of a TOML file, as `bench run --grid` does. All are checked first.

    Parameters
    ----------
    file
        The grid's file. Paths in it start from its folder.
    **options
        `results`, `metric`, `jobs`, `threads`, `device`, `timeout` and the options for clusters.
        They take precedence over the file's.

    Examples
    --------
    >>> run_grid("study.toml", jobs=4).to_frame()
    """
    return run_plan(*read_grid(Path(file).expanduser(), ExecutionOptions.checked(options)))


def read_grid(file: Path, given: ExecutionOptions) -> tuple[Plan, ExecutionOptions]:
    """The file's runs and how to execute them. The options set in `given` replace the file's."""
    try:
        top = tomllib.loads(read_text(file))
    except (BenchError, tomllib.TOMLDecodeError) as error:
        raise BenchError(f"{file}: {error}") from error
    problems, folder = Problems(str(file), "Nothing was run."), file.absolute().parent
    with problems.at("at the top"):
        GridFile.checked(top)
    top_is_valid, flags = not problems.found, given.model_dump(exclude_unset=True)
    tables = top.pop("run", None) or [{}]  # without any, the top is the one run
    plans = []
    for number, table in enumerate(tables if isinstance(tables, list) else [], start=1):
        with problems.at(f"run {number}"):
            if isinstance(table, dict):
                _check_table(table)
            if top_is_valid:
                config = GridRun.checked(_anchored(_merged(top, table), folder) | flags)
                plans.append(plan_config(config, _variants(config.vary), floors=False))
    problems.raise_if_any()
    return Plan.joined(plans), config  # every run has the same execution options


def _check_table(table: Values) -> None:
    GridRun.checked(table)
    if misplaced := [key for key in table if key in ExecutionOptions.model_fields]:
        raise BenchError(f"`{misplaced[0]}` holds for every run: put it at the top of the file.")


def _merged(top: Values, table: Values) -> Values:
    """A table's keys over the top's. `set` is merged parameter by parameter."""
    return top | table | {"set": merge(nested(top.get("set", {})), nested(table.get("set", {})))}


def _variants(vary: Values) -> list[Values]:
    lists = dict(_lists(vary))
    return [nested(dict(zip(lists, each, strict=True))) for each in product(*lists.values())]


def _lists(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    for key, values in table.items():
        if values and isinstance(values, dict):
            yield from _lists(values, f"{prefix}{key}.")
        elif values and isinstance(values, list):
            yield prefix + key, values
        else:
            raise BenchError(f"vary.{prefix}{key} is not a list of values to try.")


def _anchored(options: Values, folder: Path) -> Values:
    """With every path starting from the file's folder."""

    def path(text: str) -> str:
        return str(folder / Path(text).expanduser())

    def path_or_name(text: str) -> str:
        """A file in the working folder also counts as a path, so that it is not read instead."""
        return path(text) if any(Path(each).exists() for each in (path(text), text)) else text

    def parameter(value: Any) -> Any:
        match value:
            case str() if "/" in value or Path(value).suffix:
                return path_or_name(value)
            case dict():
                return {key: parameter(item) for key, item in value.items()}
            case list():
                return [parameter(item) for item in value]
        return value

    def metric(word: str) -> str:
        source, mark, query = word.removeprefix(PREFIX).partition("?")
        return f"{PREFIX}{path_or_name(source)}{mark}{query}" if word.startswith(PREFIX) else word

    anchors = {
        **dict.fromkeys(("results", "data", "transcripts"), path),
        **dict.fromkeys(("manifest", "transcriber"), path_or_name),  # or a name on the Hub
        "test_on": lambda name: name if name.lower() in installed().tasks else path_or_name(name),
        **dict.fromkeys(("set", "vary"), parameter),
        "model": lambda names: [path(w) if names_a_file(w) else w for w in split_names(names)],
        "metric": lambda names: [metric(word) for word in split_names(names)],
    }
    return options | {
        key: anchor(options[key]) for key, anchor in anchors.items() if key in options
    }
