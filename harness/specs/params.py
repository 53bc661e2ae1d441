"""The parameters of a model or a task: everything about it that can be set."""

from collections.abc import Collection, Mapping
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from ..errors import BenchError, unknown
from .base import Frozen

OMIT_DEFAULT = "omit the default"  # see `Params`


class Params(Frozen):
    """The parameters of a model or a task. Subclass it, with one typed field for each.

    A `Path` or `Checkpoint` field enters a result's key by its contents, not by its location.

    A field of the type `Annotated[T, OMIT_DEFAULT]` enters it only if it is not at its default,
    which must then never change. So a new parameter need not outdate the model's published rows.

    Attributes
    ----------
    smoke
        The values that the smoke profile sets in every model that has these parameters.

    Examples
    --------
    >>> class Settings(Params):
    ...     width: int = 256
    ...     smoke = {"width": 8}
    """

    model_config = ConfigDict(allow_inf_nan=False, validate_default=True)

    smoke: ClassVar[Mapping[str, Any]] = {}

    @classmethod
    def checked(cls, values: Mapping[str, Any], owner: str) -> Self:
        """The parameters of the model or task `owner`, or a `BenchError` that lists the faults."""
        if strange := sorted(values.keys() - cls.model_fields.keys()):
            raise unknown("parameter", strange[0], cls.model_fields, f"See `bench info {owner}`.")
        try:
            return cls(**values)
        except ValidationError as error:
            raise BenchError(f"{owner}: {causes(error)}.") from error

    def stored(self) -> dict[str, Any]:
        """The values that a result's key and a saved model hold."""
        fields = self.__pydantic_fields__.items()
        omitted = [
            (name, field.default) for name, field in fields if OMIT_DEFAULT in field.metadata
        ]
        return dict(item for item in self if item not in omitted)

    def baseline(self, preset: BaseModel) -> dict[str, Any]:
        """The values to compare these with, to tell what the user changed in `preset`."""
        return dict(preset)

    def given(self, inputs: Collection[str]) -> Self:
        """Drop the parameters for inputs that the task lacks, so no row lists unused backbones."""
        return self

    def auxiliary_targets(self) -> tuple[str, ...]:
        """The auxiliary targets that a task must offer."""
        return ()

    def check_available(self) -> None:
        """Raise `UnavailableError` if the user has yet to supply something, such as a lexicon."""


def causes(error: ValidationError) -> str:
    """Each invalid field and what is wrong with it, on one line."""
    return "; ".join(map(_cause, error.errors()))


def _cause(error: Mapping[str, Any]) -> str:
    place, message = ".".join(map(str, error["loc"])), error["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message
