"""Reading Depression_Severity: one table of `text` and `label`."""

from pathlib import Path

from harness import CorpusFiles, Problems, Sample, read_table

from ..reading import TABLE, check_counts, required_file
from . import COUNTS, FILE_NAME
from .posts import post_of

ADVICE = "`bench data fetch depression_severity` downloads the whole corpus."


def load(root: Path) -> list[Sample]:
    files = CorpusFiles(root)
    problems = Problems("depression_severity", ADVICE)
    found = files.find(f"{Path(FILE_NAME).stem}[^/]*{TABLE}") or files.find(f"[^/]*{TABLE}")
    table = required_file(found, FILE_NAME, problems)

    samples = []
    for row in read_table(table.path, header={"text", "label"}.issubset).rows:
        text, label = row.cells["text"], row.cells["label"].lower()
        origin = f"{table.name}, row {row.number}"
        if not text:
            problems.add(f"{origin}: the text is empty")
        if label not in COUNTS:
            problems.add(f"{origin}: the label is {label[:40]!r}, not one of {', '.join(COUNTS)}")
        samples.append(Sample({"text": text}, label, post_of(text), origin=origin))
    check_counts(samples, (sample.target for sample in samples), COUNTS, problems)
    problems.raise_if_any()
    return samples
