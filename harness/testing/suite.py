"""Every check that applies to a name."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from ..errors import unknown
from ..model_file import names_a_file
from ..registry import Registry, installed
from ..specs.base import Spec
from .checks import MODEL_CHECKS
from .errors import ConformanceError
from .metric_checks import METRIC_CHECKS
from .offline import offline
from .registration import registers_lightly
from .task_checks import TASK_CHECKS
from .trial import Trial


@dataclass(frozen=True)
class Check:
    """One check on one plugin. Calling it raises `ConformanceError`, or the plugin's own error.

    Parameters
    ----------
    kind
        "model", "task", "metric" or "plugin".
    name
        The check's name, which `str` also gives.
    run
        Runs the check.

    Examples
    --------
    >>> check = checks_for("majority")[1]
    >>> str(check)
    'fits_and_predicts'
    >>> check()
    """

    kind: str
    name: str
    run: Callable[[], None]

    def __call__(self) -> None:
        self.run()

    def __str__(self) -> str:
        return self.name


# By kind: its checks, and the function that makes their argument from a spec.
SUITES: dict[str, tuple[tuple[Callable[[Any], None], ...], Callable[[Any], Any]]] = {
    "model": (MODEL_CHECKS, Trial),
    "task": (TASK_CHECKS, lambda spec: spec),
    "metric": (METRIC_CHECKS, lambda spec: spec),
}


def checks_for(name: str, plugins: Registry | None = None) -> list[Check]:
    """List the checks that apply to a model, task or metric.

    Parameters
    ----------
    name
        An installed name, or a model in a file as `path/to/file.py:Name`.
    plugins
        The registry to look in. By default, the installed plugins.

    Examples
    --------
    >>> @pytest.mark.parametrize("check", checks_for("my_model"), ids=str)
    ... def test_conforms(check):
    ...     check()
    """
    plugins = plugins or installed()
    if names_a_file(name):
        return _of_file(name, plugins)
    name = name.strip().lower()
    catalogues = [each for each in plugins.catalogues.values() if each.kind in SUITES]
    # A plugin that is broken, or whose name was taken, must not pass in place of another.
    checks = [
        Check("plugin", "loads", partial(_fail, problem))
        for problem in plugins.problems
        if re.search(rf"^plugin (\S+[._])?{re.escape(name)}\b| {re.escape(name)};", problem)
    ]
    for catalogue in catalogues:
        if name in catalogue:
            light = partial(registers_lightly, catalogue.plugins[name])
            checks.append(Check(catalogue.kind, registers_lightly.__name__, light))
            checks += _of_spec(catalogue.kind, catalogue[name])
    if not checks:
        known = (spec.name for catalogue in catalogues for spec in catalogue)
        advice = "If it is yours, install its package first: `python -m pip install -e FOLDER`."
        raise unknown("model, task or metric", name, known, advice)
    return checks


def _of_file(word: str, plugins: Registry) -> list[Check]:
    try:
        with offline():
            return list(_of_spec("model", plugins.models[word]))
    except ConformanceError as error:
        return [Check("model", "loads", partial(_fail, str(error)))]


def _of_spec(kind: str, spec: Spec) -> Iterator[Check]:
    checks, prepare = SUITES[kind]
    subject = cache(lambda: prepare(spec))  # lazily, as making it can fail too

    def run(check: Callable[[Any], None]) -> None:
        check(subject())

    return (Check(kind, check.__name__, partial(run, check)) for check in checks)


def _fail(message: str) -> None:
    raise ConformanceError(message)
