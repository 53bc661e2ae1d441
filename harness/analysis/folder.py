"""A report as a folder: JSON, the terminal's text, a CSV file for each table, and the plots."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..atomic import write_atomically
from ..errors import BenchError
from ..escaping import csv_text
from ..io.synthetic import SYNTHETIC
from .examples import highlights
from .plots import draw
from .report import AnalysisReport
from .terminal import report_text

INDEX = "analysis.json"


def earlier_files(folder: Path) -> list[Path]:
    """What the last analysis wrote there. A folder that holds something else is refused."""
    if not folder.exists() or not any(not path.name.startswith(".") for path in folder.iterdir()):
        return []
    try:
        return [folder / Path(n).name for n in json.loads((folder / INDEX).read_bytes())["files"]]
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        raise BenchError(
            f"{folder} holds files that are no analysis. Give --out a new or empty folder."
        ) from None


def write_report(report: AnalysisReport, folder: Path, top: int) -> dict[str, Any]:
    """Replace the folder's earlier analysis, so that no old table is mistaken for a new one."""
    mark = {"data": SYNTHETIC} if report.synthetic else {}
    plots = draw(report, top)  # first, as the text says which are left out
    files: dict[str, str | bytes] = {"report.txt": report_text(report, top) + "\n"}
    for name, rows in report.tables().items():
        files[f"{name}.csv"] = _csv([mark | row for row in rows])
    files |= plots
    if report.examples:
        files["examples.html"] = _examples_page(report)

    document = report.document() | {"files": list(files)}
    index = json.dumps(document, indent=1, allow_nan=False)
    for path in earlier_files(folder):
        path.unlink(missing_ok=True)
    # The index first: after an interruption, the folder is still recognised as an analysis.
    for name, content in {INDEX: index, **files}.items():
        write_atomically(folder / name, content, durable=False)
    return document


def _csv(rows: Sequence[Mapping[str, Any]]) -> bytes:
    text = csv_text([rows[0], *(row.values() for row in rows)])
    return text.encode("utf-8-sig")  # without a BOM, Excel garbles other alphabets


def _examples_page(report: AnalysisReport) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    table = report.correlations["tags"]
    return environment.get_template("examples.html.jinja").render(
        report=report, table=table, highlights=highlights(table.rows)
    )
