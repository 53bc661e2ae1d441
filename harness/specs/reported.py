"""Results from the literature, as `reported/TASK.toml` beside a task's loader holds them."""

from typing import Annotated

from pydantic import StringConstraints

from .base import Frozen, Name, ProtocolName

# A string, so that "97.00" keeps the digits it was printed with.
Printed = Annotated[str, StringConstraints(pattern=r"^-?[0-9]+(\.[0-9]+)?( ± [0-9]+(\.[0-9]+)?)?$")]


class ReportedRow(Frozen):
    name: str
    citation: str = ""  # where the table quotes another work
    preset: Name | None = None  # the model that implements it
    scores: dict[str, Printed]  # by metric; "class_f1:ictal" for one class
    note: str = ""


class ReportedTable(Frozen):
    source: str  # the work and the number of its table
    protocol: ProtocolName
    protocol_version: int = 1
    fractions: bool = False  # it prints 0.97 for 97%
    by_fold: bool = False  # its figures are means over folds, not scores of all folds together
    comparable: bool = True  # False if `protocol` is only the nearest one to the work's
    note: str = ""
    rows: tuple[ReportedRow, ...]

    @property
    def label(self) -> str:
        return self.source if self.comparable else f"{self.source} (not comparable)"


class ReportedFile(Frozen):
    table: tuple[ReportedTable, ...]
