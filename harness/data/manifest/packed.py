"""A wide table's cells, in little more memory than its file takes.

As a string in a dictionary, each number of a table of features would take ten times as much.
"""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, islice

WIDE = 32  # columns; narrower rows are dictionaries, which are quicker
ROWS_AT_A_TIME = 64

# A column's cells joined, and the position at which each starts.
Column = tuple[str, Sequence[int]]


class PackedCells(Mapping[str, str]):
    """One row of the columns."""

    __slots__ = "columns", "index"

    def __init__(self, columns: Mapping[str, Column], index: int) -> None:
        self.columns, self.index = columns, index

    def __getitem__(self, column: str) -> str:
        text, starts = self.columns[column]
        return text[starts[self.index] : starts[self.index + 1]]

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.columns)

    def lacks(self, column: str, character: str) -> bool:
        """Whether no row of the whole table has the character in that column."""
        return character not in self.columns[column][0]


def pack(
    names: Sequence[str], rows: Iterator[tuple[int, list[str]]]
) -> list[tuple[int, Mapping[str, str]]]:
    """Each row's number, and its cells by column."""
    if len(names) < WIDE:
        return [(number, dict(zip(names, cells, strict=True))) for number, cells in rows]
    numbers: list[int] = []
    pieces: list[list[str]] = [[] for _ in names]
    starts = [array("I", [0]) for _ in names]
    while batch := dict(islice(rows, ROWS_AT_A_TIME)):
        numbers += batch
        by_column = zip(*batch.values(), strict=True)
        for cells, own_pieces, own_starts in zip(by_column, pieces, starts, strict=True):
            own_pieces.append("".join(cells))
            own_starts.extend(accumulate(map(len, cells), initial=own_starts.pop()))
    columns = {name: ("".join(pieces.pop(0)), own) for name, own in zip(names, starts, strict=True)}
    return [(number, PackedCells(columns, index)) for index, number in enumerate(numbers)]
