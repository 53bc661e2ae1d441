"""The data that is sent to the process that runs the W&B client."""

from typing import Any, Literal

from ..digests import digest
from ..specs.base import Frozen

Change = Literal["created", "updated", "unchanged"]  # what sending did


class Document(Frozen):
    id: str  # stays as it is when the contents change
    title: str

    @property
    def revision(self) -> str:
        return digest(self.model_dump_json())


class TableDocument(Frozen):
    columns: list[str]
    rows: list[list[Any]]


class RunDocument(Document):
    task: str
    model: str
    tags: list[str]
    config: dict[str, Any]
    units: int  # how many are done
    scores: dict[str, float]
    curves: dict[str, list[dict[str, float]]]  # by unit, an entry an epoch
    tables: dict[str, TableDocument]


class ChartDocument(Frozen):
    """Two columns of a table that each run has."""

    title: str
    kind: Literal["line", "scatter"]
    table: str
    x: str
    y: str


class Section(Frozen):
    heading: str
    markdown: str
    chart: ChartDocument | None = None


class ReportDocument(Document):
    introduction: str
    sections: list[Section]
    runs: list[str]  # the ids of those that its charts draw
