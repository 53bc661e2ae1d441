"""The analyses of texts in other scripts."""

from dataclasses import replace
from pathlib import Path

import pytest
from matplotlib.font_manager import fontManager

import toys
from harness.analysis.analyze import analyze
from harness.analysis.options import AnalysisOptions
from harness.analysis.plots import draw
from harness.registry import installed


def report_on(*texts):
    samples = [
        replace(each, inputs={**each.inputs, "text": f"{texts[n // 2 % 2]} {n}"})
        for n, each in enumerate(toys.samples(80))
    ]
    return analyze(toys.task(samples), AnalysisOptions(data=Path()), installed())


@pytest.mark.parametrize(
    ("texts", "word", "words"),
    [(("आज दिन। घर।", "आज दान। घर।"), "दान", 4), (("很开心。好。", "很难过。好。"), "难过", 5)],
)
def test_words_and_sentences_are_found_and_english_measures_left_out(texts, word, words):
    report = report_on(*texts)
    assert {row.statistic: row.mean_a for row in report.statistics} == {
        "words": words,
        "sentences": 3,
    }
    assert word in [row.feature for row in report.correlations["words"].rows if row.significant]
    assert {"syllables and difficult words", "tags", "lexicon empath"} <= report.skipped.keys()


def test_a_plot_that_no_font_can_write_is_left_out_with_the_reason(monkeypatch):
    bundled = [font for font in fontManager.ttflist if "mpl-data" in font.fname]
    monkeypatch.setattr(fontManager, "ttflist", bundled)
    report = report_on("很开心", "很难过")
    assert sorted(draw(report, 5)) == ["statistics.png", "vocabulary.png"]
    assert "No installed font" in report.skipped["words.png"]
