import pytest

from harness.leaderboard.board import cited
from harness.leaderboard.plugin_files import plugin_file
from harness.leaderboard.reported import reported_tables
from harness.paper.references import Bibliography
from harness.registry import built_in

PLUGIN = "harness_plugins"


@pytest.mark.parametrize(
    ("citation", "keys"),
    [
        ("Ilias 2024, section 4.3", ["ilias2024"]),
        ("Syed et al. 2021 (Interspeech), in Ilias 2024", ["syed2021adresso", "ilias2024"]),
        ("Syed et al. 2021 (IEEE Access), in Ilias 2024", ["syed2021", "ilias2024"]),
        ("Reference 171 of the thesis, in Verkholyak 2021, table 6.3", ["verkholyak2021"]),
        ("", []),
    ],
)
def test_a_citation_finds_its_works(citation, keys):
    assert Bibliography().cite(citation, PLUGIN) == keys


@pytest.mark.parametrize(
    ("citation", "plugin"),
    [("Roe 2019, as described in Ilias 2024", PLUGIN), ("Guo et al. 2017", "toys")],
)
def test_an_unknown_work_or_another_plugins_keeps_its_words_and_gains_no_field(citation, plugin):
    bibliography = Bibliography()
    key, *_ = bibliography.cite(citation, plugin)
    assert bibliography.works[key].fields == {"key": citation, "note": citation}
    assert bibliography.untitled == [key]


def test_every_work_is_cited_by_its_own_first_author_and_year():
    tasks, models, bibliography = built_in().tasks, built_in().models, Bibliography()
    citations = {task.corpus.citation for task in tasks} | {model.citation for model in models}
    tables = [table for task in tasks for table in reported_tables(task)]
    citations |= {cited(row.citation, table.source) for table in tables for row in table.rows}
    for citation in citations:
        bibliography.cite(citation, PLUGIN)
    for key, work in plugin_file(PLUGIN, "references.toml").items():
        assert key in bibliography.works
        for words in work["cited_as"]:
            assert words.split()[0].rstrip(",") in work["author"].partition(" and ")[0]
            assert str(work["year"]) in words
