import pytest
from hypothesis import given
from hypothesis import strategies as st
from simulated import STATE, run

from harness.leaderboard.site.plots import Axis, curve_charts

SITE = "leaderboard", "site"


@given(st.lists(st.floats(-1e6, 1e6).map(lambda value: round(value, 6)), min_size=1))
def test_an_axis_holds_its_values_between_a_few_ticks(values):
    axis = Axis.around(values)
    assert 2 <= len(axis.ticks) <= 7
    assert all(0 <= axis.at(value) <= 100 for value in values)


def test_ticks_are_round():
    assert Axis.around([0.6, 0.97]).ticks == pytest.approx([0.6, 0.7, 0.8, 0.9, 1])
    assert Axis.around([1, 3], smallest_step=1).ticks == [1, 2, 3]


def test_the_losses_share_a_chart():
    curve = [{"epoch": 1, "stage": 0, "lr": 0.1, "train_loss": 2, "validation_loss": 3}]
    assert [(chart.name, chart.lines) for chart in curve_charts([curve])] == [
        ("loss", {"train_loss": [[(1, 2)]], "validation_loss": [[(1, 3)]]}),
        ("lr", {"lr": [[(1, 0.1)]]}),
    ]


def test_a_withdrawn_row_loses_its_page(project):
    project.publish(run("a"))
    page = project.file("models/*")
    project.bench("leaderboard", "retract", page.stem, "--reason", "A leak")
    assert not page.parent.exists()
    assert "retracted: A leak" in project.file("board.html").read_text()


def test_a_rows_id_cannot_lead_out_of_its_folder(project):
    project.publish(run("a"))
    ledger, row = project.file("ledger.json"), project.file("rows/*")
    row.rename(project.root / row.name)
    ledger.write_text(ledger.read_text().replace('"row":"', '"row":"../../../../'))
    assert "damaged" in project.bench("leaderboard", "build", status=2)


def test_your_results_get_a_site_that_labels_synthetic_data(project):
    project.store(run("a", synthetic=True), run("b", identity={"profile": "smoke"}))
    printed = project.bench(*SITE, "mine")
    assert "Not ranked: b" in printed
    assert (project.root / "mine/index.html").as_uri() in printed
    with_scores = (p for p in project.root.glob("mine/**/*.html") if "80.00" in p.read_text())
    assert ["SYNTHETIC DATA" in page.read_text() for page in with_scores] == [True] * 4
    assert "--data STAND_IN" in next(project.root.glob("mine/*/*/models/*")).read_text()
    assert not (project.root / "leaderboards").exists()


def test_two_boards_of_one_name_both_get_pages(project):
    project.store(run("a"), run("b", target=STATE.model_copy(update={"positive": "well"})))
    project.bench(*SITE, "mine")
    assert len(list(project.root.glob("mine/toy/*/board.html"))) == 2


def test_your_site_overwrites_neither_your_files_nor_published_boards(project):
    project.publish(run("a"))
    before = project.published()
    (project.root / "index.html").write_text("Mine")
    assert "not generated" in project.bench(*SITE, ".", status=2)
    assert "is a file" in project.bench(*SITE, "index.html", status=2)
    assert "holds published boards" in project.bench(*SITE, "leaderboards", status=2)
    assert ((project.root / "index.html").read_text(), project.published()) == ("Mine", before)
