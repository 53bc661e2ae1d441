"""Mean ranks as text."""

from collections.abc import Mapping, Sequence

from ...errors import plural
from ...results.statistics.overall import MeanRank
from ..overall import Overall, Ranking
from .answer import and_list
from .tables import TextTable, table_of

POSSIBLE = "possible mean ranks"
METHOD = (
    "Each corpus counts once, however many tasks it has, and equal scores share their ranks. The "
    "possible mean ranks are those that the paired tests on all these tasks allow, at 95%. They "
    "say nothing of other corpora."
)
WHICH_COUNT = (
    "Models are ranked only among those that ran the same tasks. Each task counts under the one "
    "protocol to trust: leaky protocols and external tests do not count, and floors are not ranked."
)


def mean_rank_table(ranks: Sequence[MeanRank], headers: Mapping[str, str]) -> TextTable:
    """`headers` names the column of each task that is to have one."""
    rows = [
        {"model": each.row, "mean rank": f"{each.mean_rank:.2f}", POSSIBLE: possible_text(each)}
        | {header: f"{each.ranks[task]:g}" for task, header in headers.items()}
        for each in ranks
    ]
    return table_of("Mean rank", rows)


def ranking_table(ranking: Ranking) -> TextTable:
    tasks = [board.task for board in ranking.boards]
    headers = {b.folder: b.task if tasks.count(b.task) == 1 else b.folder for b in ranking.boards}
    return mean_rank_table(ranking.ranks, headers)


def possible_text(rank: MeanRank) -> str:
    return " to ".join(dict.fromkeys(f"{end:.2f}" for end in rank.possible))


def scope(ranking: Ranking) -> str:
    corpora = ranking.corpora
    count = "one corpus" if len(corpora) == 1 else f"{len(corpora)} corpora"
    tasks = plural(len(ranking.boards), "task")
    return f"{len(ranking.ranks)} models on {tasks} of {count}: {and_list(corpora)}"


def lead(ranks: Sequence[MeanRank]) -> str:
    """Who is first, and how many of the others the verdicts put behind."""
    first = [each for each in ranks if each.mean_rank == ranks[0].mean_rank]
    verb = "has" if len(first) == 1 else "share"
    line = f"{and_list([each.row for each in first])} {verb} the best mean rank."
    if not (others := len(ranks) - len(first)):
        return line
    behind = sum(each.behind_first for each in ranks)
    whom = {0: "no other", others: "every other"}.get(behind, f"{behind} of the {others} others")
    return f"{line} These data support the lead over {whom}."


def omissions(overall: Overall) -> list[str]:
    lines = [f"{board.task} does not count: {reason}." for board, reason in overall.left_out]
    if overall.unshared:
        lines.append(f"Not ranked, for want of shared tasks: {', '.join(overall.unshared)}.")
    return lines
