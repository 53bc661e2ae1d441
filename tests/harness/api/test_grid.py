"""A grid's file."""

import json

import pytest

from harness import run_grid
from harness.cli import main

GRID = """
task = "toy"
model = "toy_model"
data = "."
results = "out"
seeds = 1
set.lexicon = "./words"

[[run]]
vary.noise = [0.1, 2]

[[run]]
set.noise = 2

[[run]]
protocol = "official"
seeds = 2
"""


@pytest.fixture
def grid(tmp_path):
    """Writes the file in a folder that is not the working one."""
    (folder := tmp_path / "study").mkdir()
    (folder / "words").write_text("sad")

    def write(text, encoding="utf-8"):
        (folder / "grid.toml").write_text(text, encoding=encoding)
        return "study/grid.toml"

    return write


def test_every_combination_runs_once_with_paths_from_the_files_folder(grid, tmp_path, capsys):
    frame = run_grid(grid(GRID)).to_frame()

    assert [(r.protocol, r.seeds, r.overrides.get("noise")) for r in frame.itertuples()] == [
        ("strict", 1, None),
        ("strict", 1, 2),
        ("official", 2, None),
    ]
    assert all(overrides["lexicon"].startswith("local@") for overrides in frame["overrides"])
    assert [path.name for path in tmp_path.iterdir()] == ["study"]

    assert main(["run", "--grid", grid(GRID, "utf-8-sig")]) == 0
    out = capsys.readouterr().out
    assert "toy: protocol strict" in out
    assert "toy: protocol official" in out
    assert main(["run", "--grid", grid(GRID), "--results", "new", "--dry-run", "--json"]) == 0
    assert [run["units_to_compute"] for run in json.loads(capsys.readouterr().out)["runs"]] == [
        3,
        3,
        2,
    ]


def test_a_manifest_and_a_models_file_are_found_beside_the_grid(grid, tmp_path, capsys):
    rows = (f"post number {n},{'ab'[n % 2]}" for n in range(20))
    (tmp_path / "study/posts.csv").write_text("\n".join(["text,dx", *rows]))
    model = "from toys import NearestMean\nclass Mine(NearestMean):\n    inputs = ('text',)"
    (tmp_path / "study/gridded.py").write_text(model)
    text = (
        'manifest = "posts.csv"\nmodel = "gridded.py:Mine"\nmanifest_options.columns.label = "dx"'
    )

    assert main(["run", "--grid", grid(text), "--dry-run", "--json"]) == 0
    [run] = json.loads(capsys.readouterr().out)["runs"]
    assert (run["model"], run["n_samples"]) == ("file_gridded_mine", 20)


@pytest.mark.parametrize(
    ("text", "messages"),
    [
        (
            f"{GRID}[[run]]\nmodle = 'a'\n[[run]]\nmodel = 'toy_modl'\n[[run]]\nvary.nois = [1]",
            [
                "run 4: There is no option 'modle'. Did you mean model",
                "run 5: ",
                "mean toy_model",
                "run 6: ",
                "mean noise",
            ],
        ),
        (f"job = 2\n{GRID}[[run]]\nseeds = 0", ["Did you mean jobs", "run 4: seeds: "]),
        (f"{GRID}jobs = 2", ["run 3: `jobs` holds for every run"]),
        (f"{GRID}vary.noise = 1", ["vary.noise is not a list"]),
        (f"{GRID}vary.noise = [1, 'loud']", ["run 3: toy_model: noise: "]),
        (f"{GRID}set.lexicon = './here'", ["There is no file", "study"]),
        (f"{GRID}[[run]]\nname = 'other'", ["ask for it once"]),
        ("[run]\ntask = 'toy'", ["run: Input should be a valid list"]),
        ("task = toy", ["grid.toml: ", "line 1"]),
        ("", ["at least one model"]),
    ],
)
def test_all_of_it_is_checked_before_any_work(grid, tmp_path, capsys, text, messages):
    (tmp_path / "here").write_text("in the working folder")

    assert main(["run", "--grid", grid(text)]) == 2
    err = capsys.readouterr().err
    assert [message for message in messages if message not in err] == []
    assert not list(tmp_path.rglob("run.json"))


@pytest.mark.parametrize("option", ["--seeds=2", "--model=majority"])
def test_the_command_line_cannot_change_what_a_grid_runs(grid, capsys, option):
    assert main(["run", "--grid", grid(GRID), option]) == 2
    assert "the file says what to run" in capsys.readouterr().err
