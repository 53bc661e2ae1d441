"""The parameters of a model or a task: everything about it that can be set."""

from collections.abc import Collection, Mapping
from typing import Any, ClassVar, Self

from pydantic import ConfigDict, ValidationError

from ..errors import BenchError, unknown
from .base import Frozen


class Params(Frozen):
    """Subclass it with one typed field a parameter.

    A `Path` or `Checkpoint` field enters a result's key by its contents, not by where it lies.
    """

    model_config = ConfigDict(allow_inf_nan=False, validate_default=True)

    # What the smoke profile sets in every model that has these parameters.
    smoke: ClassVar[Mapping[str, Any]] = {}

    @classmethod
    def checked(cls, values: Mapping[str, Any], owner: str) -> Self:
        """The parameters of the model or task `owner`, or an error for its user."""
        if strange := sorted(values.keys() - cls.model_fields.keys()):
            raise unknown("parameter", strange[0], cls.model_fields, f"See `bench info {owner}`.")
        try:
            return cls(**values)
        except ValidationError as error:
            causes = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise BenchError(f"{owner}: {'; '.join(causes)}.") from error

    def given(self, inputs: Collection[str]) -> Self:
        """Without what only serves other inputs, so that no row names a backbone it never used."""
        return self

    def auxiliary_targets(self) -> tuple[str, ...]:
        """The auxiliary targets that a task must offer."""
        return ()

    def check_available(self) -> None:
        """Raise `UnavailableError` if the user has yet to supply something, such as a lexicon."""
