"""From what links a manifest's rows to the groups that a split keeps on one side."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

from ..folds import LOPSIDED
from ..groups import connected_components
from .labels import Labels
from .table import ManifestRow

FOLDS = 5

Names = Mapping[ManifestRow, Hashable]  # rows with the same name are linked; others are absent


@dataclass(frozen=True)
class Link:
    """A reason to keep rows together, such as their speaker, or that they are copies."""

    what: str  # a column's name, or a noun that follows "each"
    names: Names
    required: bool = True  # otherwise it is followed only if the rows can still be split
    caveat: str | None = None  # shown beside the scores if it is not followed


@dataclass(frozen=True)
class Grouping:
    groups: Mapping[ManifestRow, int]
    kept: list[Link]
    parted: list[Link]


def group_rows(
    rows: Sequence[ManifestRow], links: Sequence[Link], labels: Labels, parts: Names
) -> Grouping:
    """Follow the required links, then the others in order. `parts` is empty without a split."""
    kept = [link for link in links if link.required]
    parted: list[Link] = []
    groups = joined(rows, *(link.names for link in kept))
    for link in (link for link in links if not link.required):
        wider = joined(rows, groups, link.names)
        if wider == groups or (
            not parted_groups(wider, parts) if parts else _can_fold(wider, groups, labels)
        ):
            groups = wider
            kept.append(link)
        else:
            parted.append(link)
    return Grouping(groups, kept, parted)


def joined(rows: Sequence[ManifestRow], *links: Names) -> dict[ManifestRow, int]:
    """For each row, the position of the first that any chain of these links leads to."""
    by_kind = [{kind: names.get(row) for kind, names in enumerate(links)} for row in rows]
    return dict(zip(rows, connected_components(by_kind), strict=True))


def largest(groups: Names) -> int:
    return max(Counter(groups.values()).values(), default=0)


def parted_groups(groups: Names, parts: Names) -> list[Hashable]:
    """Those with rows in more than one part."""
    sides = dict.fromkeys((name, parts[row]) for row, name in groups.items() if row in parts)
    return [name for name, count in Counter(name for name, _ in sides).items() if count > 1]


def _can_fold(groups: Names, before: Names, labels: Labels) -> bool:
    return (
        len({*groups.values()}) >= FOLDS
        and largest(groups) <= max(largest(before), LOPSIDED * len(groups) / FOLDS)
        and all(len({groups[row] for row in rows}) > 1 for rows in labels.rows_by_class.values())
    )
