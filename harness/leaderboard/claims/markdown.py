"""The claims in GitHub's Markdown."""

from collections.abc import Iterator, Sequence

from ..formats.markdown import MARK, code_block, escape, grid
from . import wording
from .findings import ClaimFinding, ExperimentFinding


def claims_page(findings: Sequence[ClaimFinding]) -> str:
    ordered = [each for group in wording.in_groups(findings).values() for each in group]
    parts = [
        MARK,
        "# Claims",
        escape(f"{wording.summary(findings)} {wording.INTRODUCTION}"),
        "\n".join(f"- **{term}**: {escape(text)}." for term, text in wording.TERMS.items()),
        grid([["claim", "says", "state", "by proxy"], *map(_in_brief, ordered)]),
    ]
    for each in ordered:
        parts += [f"## {each.name}", f"{escape(each.sentence)} ({escape(each.source)})"]
        parts.append(escape(each.note))
        for experiment in each.experiment, *each.proxies:
            parts += _experiment(experiment)
    parts.append("## Getting the corpora")
    parts.append("\n".join(escape(f"- {c.title}: {c.obtain}") for c in wording.corpora(findings)))
    parts.append(escape(wording.CONTRIBUTING))
    return "\n\n".join(filter(None, parts)) + "\n"


def _in_brief(finding: ClaimFinding) -> list[str]:
    proxies = (f"{e.proxy}: {wording.state_text(e)}" for e in wording.tested(finding.proxies))
    link = f"[{finding.name}](#{finding.name})"
    return [
        link,
        escape(finding.sentence),
        wording.state_text(finding.experiment),
        escape("; ".join(proxies)),
    ]


def _experiment(experiment: ExperimentFinding) -> Iterator[str]:
    yield f"**{escape(wording.heading(experiment))}**"
    if wording.is_worth_a_table(experiment):
        table = wording.pairs_table(experiment)
        yield grid([[*map(escape, row)] for row in [table.headers, *table.rows]])
        yield from map(escape, table.notes)
    if experiment.commands:
        yield from (escape(wording.needs(experiment)), code_block(experiment.commands))
