"""The client runs in a process of its own, which can be stopped whatever it is waiting for."""

import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.util import find_spec
from tempfile import TemporaryDirectory
from typing import Any

from loky import ProcessPoolExecutor

from ..errors import BenchError, UnavailableError

STEP_TIMEOUT = 120  # seconds for one step: signing in, a run or a report
# The client may retry a deleted run's id for this long, and the step must still have time to send.
INIT_TIMEOUT = 30

# These say where and how to connect. Others would add content, or join a sweep or another run.
KEPT_VARIABLES = {
    *("MODE", "BASE_URL", "APP_URL", "ORGANIZATION", "ENTITY", "PROJECT"),
    *("API_KEY", "IDENTITY_TOKEN_FILE", "CREDENTIALS_FILE"),
    *("DIR", "CACHE_DIR", "CONFIG_DIR", "DATA_DIR"),
    *("HTTP_TIMEOUT", "INIT_TIMEOUT", "SUMMARY_TIMEOUT"),
    *("HTTP_PROXY", "HTTPS_PROXY", "INSECURE_DISABLE_SSL"),
}
KEPT_PREFIXES = ("X_", "_")  # the prefixes of retries, proxies and the like


class TrackingError(BenchError):
    """W&B refused one step."""


class ClientLostError(TrackingError):
    """The client hangs or has died, so no further step can be taken."""


def require_libraries() -> None:
    if not (find_spec("wandb") and find_spec("wandb_workspaces")):
        raise UnavailableError("W&B needs its libraries: pip install 'bench-harness[wandb]'")


@contextmanager
def client_process() -> Iterator[Callable[..., Any]]:
    """Gives `call(name, *arguments)`, which calls that method of a `Client` in the process."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        worker = ProcessPoolExecutor(1, initializer=_isolate, env={"TMPDIR": scratch})

        def call(name: str, *arguments: object) -> Any:
            try:
                return worker.submit(_call, name, *arguments).result(STEP_TIMEOUT)
            except TimeoutError as error:
                raise ClientLostError(f"no answer in {STEP_TIMEOUT} seconds") from error
            except BrokenExecutor as error:
                raise ClientLostError("its client crashed") from error

        try:
            yield call
            with suppress(TrackingError):
                call("close")
        finally:
            worker.shutdown(kill_workers=True)


def _isolate() -> None:
    os.dup2(2, 1)  # standard output belongs to the command's result
    sys.argv = ["bench"]
    for variable in [name for name in os.environ if name.startswith("WANDB_")]:
        setting = variable.removeprefix("WANDB_")
        if setting not in KEPT_VARIABLES and not setting.startswith(KEPT_PREFIXES):
            del os.environ[variable]
    # Both are read before any setting applies. Without an image, the client asks Kubernetes.
    os.environ.update(WANDB_ERROR_REPORTING="false", WANDB_DOCKER="")
    os.environ.setdefault("WANDB_INIT_TIMEOUT", str(INIT_TIMEOUT))


def _call(name: str, *arguments: object) -> Any:
    try:
        client = import_module(f"{__package__}.client").client()
        return getattr(client, name)(*arguments)
    except Exception as error:  # as text, since unpickling wandb's errors would import it
        raise TrackingError(str(error) or type(error).__name__) from None
