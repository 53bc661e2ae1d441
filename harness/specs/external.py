"""External tests: fitting on one corpus, and scoring on another."""

from .base import Frozen, Name, ProtocolName

# The protocol of every pair. Raise its version with any change to their samples or folds.
PROTOCOL, PROTOCOL_VERSION = "external", 1
PROTOCOL_SUMMARY = "fitted and validated on the first corpus alone, and scored on the second"


class ExternalTest(Frozen):
    """A pair of tasks with a board of its own. Either task lists it in its `external_tests`.

    Parameters
    ----------
    train_on, test_on
        The task to fit on, and the task to score on.
    summary
        A line that describes the pair.
    classes, test_classes
        The classes of each, as `--classes` writes them. By default they match by name.
    positive
        Of two shared classes, the disorder. By default, the one that either task names.

    Examples
    --------
    >>> ExternalTest(train_on="depression_mixed", test_on="diaries", summary="Posts to diaries",
    ...              test_classes=("control=well", "depression=mild+severe"))
    """

    train_on: Name
    test_on: Name
    summary: str = ""
    classes: tuple[str, ...] = ()
    test_classes: tuple[str, ...] = ()
    positive: str | None = None

    @property
    def name(self) -> str:
        """The name of its results and its board."""
        return f"{self.train_on}_to_{self.test_on}"


class Side(Frozen):
    """One corpus of an external test, as it was read."""

    task: Name
    is_manifest: bool
    protocol: ProtocolName
    protocol_version: int
    fingerprint: str
    language: str | None
    asked_classes: tuple[str, ...]  # the user's, in place of the declared ones
    left_out: tuple[str, ...]  # the classes that are not shared


class Pairing(Frozen):
    """How a task was made from two corpora. It is stored with each of its runs."""

    source: Side
    test: Side
    asked_positive: str | None = None
