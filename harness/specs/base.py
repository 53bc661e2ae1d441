"""What all specs share."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, StringConstraints

# Names appear in folder names, comma lists and globs.
Name = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_]*$")]

# A protocol's name, then any task parameters: "published+agreement=3". Also a folder's name.
ProtocolName = Annotated[
    str,
    StringConstraints(pattern=r"^[a-z0-9][a-z0-9_]*(\+[a-z0-9_]+=[a-z0-9_.-]*[a-z0-9_])*$"),
]

TargetKind = Literal["classification", "regression"]

# A class or function, or "package.module:name" to import it only when it is needed.
Implementation = str | Callable[..., Any]


class Frozen(BaseModel):
    """Validated, immutable data that refuses misspelt fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Spec(Frozen):
    name: Name
    summary: str

    def replace(self, **fields: Any) -> Self:
        """A copy with some fields changed, and checked again."""
        return type(self)(**dict(self) | fields)


def load(implementation: Implementation) -> Callable[..., Any]:
    return resolve_name(implementation) if isinstance(implementation, str) else implementation


def reference(implementation: Implementation) -> str:
    """The implementation as "package.module:name"."""
    if isinstance(implementation, str):
        return implementation
    return f"{implementation.__module__}:{implementation.__qualname__}"
