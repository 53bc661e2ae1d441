"""Laying out scores as booktabs floats that fit the page of a plain `article`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from math import ceil
from string import ascii_lowercase
from typing import NamedTuple

from .latex_text import breakable, width

# In em and in lines of \footnotesize, at 10, 11 or 12 pt, whichever holds the fewest.
TEXT_WIDTH, PAGE_LINES = 38, 40
NARROWEST_NAME, WIDEST_HEADER, GAP = 10, 6, 0.8
MARKS = 2  # the room that a name's superscripts take
BOLD = 1.17  # how much wider bold type is
RAGGED = 1.2  # how many more lines wrapped text takes than its width alone would


class TableLine(NamedTuple):
    """Its name, cells and remark are plain text."""

    name: str
    cells: Mapping[str, str]  # by header
    mark: str = ""  # a superscript, in math mode
    remark: str = ""  # set under the table, with a letter that lines of one remark share
    bold: str = ""  # the header of its bold cell
    cites: Sequence[str] = ()  # BibTeX keys
    section: str = ""  # a short heading over consecutive lines


def floats(caption: str, lines: Sequence[TableLine], notes: Sequence[str], label: str = "") -> str:
    """One float or, since none can break across pages, several. Only the first has the `label`."""
    tables = [
        (headers, page)
        for headers in column_groups(lines)
        for page in _pages(_with_any(headers, lines), headers, [caption, caption, *notes])
    ]
    return "".join(
        _float(caption + " Continued." * (number > 0), *table, notes, label * (number == 0))
        for number, table in enumerate(tables)
    )


def column_groups(lines: Sequence[TableLine]) -> list[list[str]]:
    """The headers of the columns that are not empty, in groups that each fit beside the names."""
    groups: list[list[str]] = []
    for header in dict.fromkeys(header for line in lines for header in line.cells):
        if not _with_any([header], lines):
            continue
        if groups and _numbers_width([*groups[-1], header], lines) + NARROWEST_NAME <= TEXT_WIDTH:
            groups[-1].append(header)
        else:
            groups.append([header])
    return groups


def _with_any(headers: Sequence[str], lines: Sequence[TableLine]) -> list[TableLine]:
    return [line for line in lines if any(map(line.cells.get, headers))]


def _numbers_width(headers: Sequence[str], lines: Sequence[TableLine]) -> float:
    def of_column(header: str) -> float:
        cells = (
            width(_number(line, header)) * (BOLD if line.bold == header else 1) for line in lines
        )
        return GAP + max(min(width(header), WIDEST_HEADER), *cells)

    return sum(map(of_column, headers))


def _name_width(line: TableLine) -> float:
    return width(line.name) + MARKS * (1 + len(line.cites))


def _pages(
    lines: Sequence[TableLine], headers: Sequence[str], prose: Sequence[str]
) -> Iterator[list[TableLine]]:
    room = TEXT_WIDTH - _numbers_width(headers, lines)
    page: list[TableLine] = []
    for line in lines:
        longer = [*page, line]
        remarks = {each.remark for each in longer}
        height = ceil(RAGGED * sum(map(width, [*prose, *remarks])) / TEXT_WIDTH)
        height += sum(ceil(_name_width(each) / room) for each in longer)
        if page and (height > PAGE_LINES or len(remarks) > len(ascii_lowercase)):
            yield page
            longer = [line]
        page = longer
    yield page


def _float(
    caption: str,
    headers: Sequence[str],
    lines: Sequence[TableLine],
    notes: Sequence[str],
    label: str,
) -> str:
    remarks = dict.fromkeys(line.remark for line in lines if line.remark)
    letters = dict(zip(remarks, ascii_lowercase, strict=False))
    numbers, names = _numbers_width(headers, lines), max(map(_name_width, lines))
    # A paragraph column wraps, so a name that is wider than it was reckoned still fits.
    first = f"{names:.1f}em"
    if names + numbers > TEXT_WIDTH:
        first = rf"\dimexpr\linewidth-{numbers:.1f}em\relax"
    body = []
    for section, its_lines in groupby(lines, lambda line: line.section):
        body.append(r"\midrule")
        if section:
            body.append(rf"\multicolumn{{{len(headers) + 1}}}{{@{{}}l}}{{\itshape {section}}} \\")
        body += [_line(line, headers, letters.get(line.remark, "")) for line in its_lines]
    footer = [
        *map(prose, notes),
        *(f"$^{letter}${prose(remark.rstrip('.'))}." for remark, letter in letters.items()),
    ]
    parts = [
        r"\begin{table*}",
        rf"\caption{{{prose(caption)}}}" + (rf"\label{{{label}}}" if label else ""),
        rf"\centering\footnotesize\setlength{{\tabcolsep}}{{{GAP / 2}em}}\medskip",
        rf"\begin{{tabular}}{{@{{}}p{{{first}}}{'l' * len(headers)}@{{}}}}",
        r"\toprule",
        _joined(["Model", *map(_header, headers)]),
        *body,
        r"\bottomrule",
        r"\end{tabular}",
        r"\par\smallskip\raggedright",
        *footer,
        r"\end{table*}",
    ]
    return "\n".join(parts) + "\n"


def prose(text: str) -> str:
    """For a caption or a note."""
    return breakable(text, TEXT_WIDTH / 2)


def _header(text: str) -> str:
    escaped = breakable(text, WIDEST_HEADER)
    if width(text) <= WIDEST_HEADER:
        return escaped
    return rf"\parbox[b]{{{WIDEST_HEADER}em}}{{\raggedright {escaped}}}"


def _line(line: TableLine, headers: Sequence[str], letter: str) -> str:
    name = breakable(line.name, NARROWEST_NAME - MARKS)
    if marks := ",".join(filter(None, [line.mark, letter])):
        name += f"$^{{{marks}}}$"
    if line.cites:
        name += rf" \cite{{{','.join(line.cites)}}}"
    cells = {header: prose(_number(line, header)) for header in headers}
    if line.bold in cells:
        cells[line.bold] = rf"\textbf{{{cells[line.bold]}}}"
    return _joined([rf"\raggedright {name}", *cells.values()])


def _number(line: TableLine, header: str) -> str:
    return line.cells.get(header, "").replace("-", "−")


def _joined(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"
