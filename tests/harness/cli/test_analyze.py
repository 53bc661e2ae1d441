import csv
import json

import pytest
from manifests import posts, write_csv

from harness.cli import main
from harness.data.stand_in import write_stand_in
from harness.registry import installed

FORMULA = "=cmd|$\\frac$"


@pytest.fixture
def bench(tmp_path, capsys):
    def call(*words):
        status = main([*map(str, words), "--results", str(tmp_path / "results")])
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def manifest(tmp_path):
    rows = posts(
        48,
        label=lambda n: FORMULA if n // 2 % 2 else "control",
        Gender=lambda n: ("F", "m", "@x\x1b[2J")[n // 2 % 3],
        Age=lambda n: "n/a" if n < 2 else 20 + n // 2,
    )
    return "--manifest", write_csv(tmp_path / "posts.csv", rows), "--positive", FORMULA


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_manifest_from_a_run_to_a_folder(bench, manifest, tmp_path):
    status, _, err = bench("run", *manifest, "--model", "majority", "--seeds", "1")
    assert status == 0
    assert "Columns for a floor and for `bench analyze`: gender, age." in err
    dictionary = tmp_path / "own.dic"
    dictionary.write_text("%\n1\t+gloom\n2\tcheer\n%\nsad\t1\nglad\t2\n")

    status, out, _ = bench("analyze", *manifest, "--lexicon", f"liwc={dictionary}", "--json")
    document, folder = json.loads(out), tmp_path / "results/analysis/own_posts"
    tables = document["tables"]

    assert status == 0
    assert "as restricted as the corpus" in document["terms"]
    for name, more, less in [("words", "sad", "glad"), ("lexicon_liwc", "+gloom", "cheer")]:
        found = {row["feature"]: row["r"] for row in tables[name] if row["significant"]}
        assert found == pytest.approx({more: 1, less: -1})
    assert {row["subgroup"]: row["n_samples"] for row in tables["subgroups"]} == {
        **{"all": 48, "female": 16, "male": 16, "@x\x1b[2j": 16},
        **{"20-29": 18, "30-39": 20, "40-49": 8, "unknown": 2},
    }

    assert {path.name for path in folder.iterdir()} == {"analysis.json", *document["files"]}
    plots = [path for path in folder.glob("*.png") if path.read_bytes().startswith(b"\x89PNG")]
    assert (len(tables), len(plots)) == (5, 6)  # the subgroups of the model, and of the floor
    text = (folder / "report.txt").read_text(encoding="utf-8")
    assert "as restricted as the corpus" in text
    assert "\x1b" not in text
    categories = {row["feature"]: row for row in read_csv(folder / "lexicon_liwc.csv")}
    assert categories["'+gloom"]["a"] == f"'{FORMULA}"
    assert float(categories["cheer"]["r"]) == pytest.approx(-1)  # a number stays a number
    assert "'@x\\x1b[2j" in {row["subgroup"] for row in read_csv(folder / "subgroups.csv")}

    (folder / "mine.txt").write_text("kept")
    assert bench("analyze", *manifest, "--only", "words")[0] == 0
    left = {"analysis.json", "report.txt", "words.csv", "words.png", "mine.txt"}
    assert {path.name for path in folder.iterdir()} == left


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--out", "."], "holds files that are no analysis"),
        (["--lexicon", "liwc=absent.dic"], "no file absent.dic"),
        (["--lexicon", "lwic=posts.csv"], "Did you mean liwc?"),
        (["--lexicon", "empath=posts.csv"], "each line must be a category"),
        (["--metric", "rmse"], "rmse gives no single score"),
        (["--transcripts", "."], "has no audio"),
        (["--only", "subgroups"], "holds no such run"),
        (["--only", "words", "--examples", "2"], "add tags to --only"),
    ],
)
def test_a_bad_call_writes_nothing(bench, manifest, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    status, out, err = bench("analyze", *manifest, *words)
    assert (status, out) == (2, "")
    assert message in err
    assert [path.name for path in tmp_path.iterdir()] == ["posts.csv"]


def test_supplied_transcripts_of_a_stand_in_are_labelled(bench, tmp_path):
    data = tmp_path / "emodb"
    assert main(["data", "synth", "emodb", str(data)]) == 0
    rows = [
        {"recording": clip.stem, "text": "ja nein" if clip.stem[5] == "W" else "ja"}
        for clip in data.rglob("*.wav")
    ]
    transcripts = write_csv(tmp_path / "transcripts.csv", rows)
    words = "analyze", "emodb", "--data", data, "--only", "statistics"
    assert "Add --transcripts" in bench(*words)[2]

    assert bench(*words, "--transcripts", transcripts)[1].startswith("SYNTHETIC DATA: emodb")
    first = read_csv(tmp_path / "results/analysis/emodb/statistics.csv")[0]
    cells = [first[name] for name in ("data", "a", "mean_a", "mean_b")]
    assert cells == ["SYNTHETIC DATA", "anger", "2.0", "1.0"]


def test_the_chat_speaker_of_supplied_transcripts_reaches_every_command(tmp_path):
    data, said, model = tmp_path / "emodb", tmp_path / "said", tmp_path / "model"
    assert main(["data", "synth", "emodb", str(data)]) == 0
    said.mkdir()
    for clip in data.rglob("*.wav"):
        words = "ja nein" if clip.stem[5] == "W" else "ja"
        (said / f"{clip.stem}.cha").write_text(f"*CHI:\t{words} .\n*MOT:\tgut .\n")

    for words in (
        ("analyze", "emodb", "--data", data, "--only", "statistics"),
        ("fit", "--task", "emodb", "--data", data, "--model", "tfidf_logreg", "--out", model),
        ("predict", model, clip),
    ):
        call = [*map(str, words), "--transcripts", str(said)]
        call += ["--results", str(tmp_path)] * (words[0] == "analyze")
        assert main(call) == 2
        assert main([*call, "--chat-speaker", "CHI"]) == 0


@pytest.mark.slow
def test_depression_mixed_agrees_with_the_thesis(bench, real_data):
    """Table 4.3: `I` goes with depression, and `she`, `he` and `we` with the controls."""
    data = real_data("depression_mixed")
    _, out, _ = bench("analyze", "depression_mixed", "--data", data, "--only", "words", "--json")
    r = {row["feature"]: row["r"] for row in json.loads(out)["tables"]["words"][:20]}
    assert r["i"] > 0.2
    assert max(r["she"], r["he"], r["we"]) < -0.15


def test_a_story_with_two_transcripts_is_not_counted_twice(bench, tmp_path):
    write_stand_in(installed().tasks["usoms_valence"].corpus, tmp_path / "usoms")
    corpus = "usoms_valence", "--data", tmp_path / "usoms", "--only", "words"
    protocol = "--protocol", "devel+train_transcripts=manual+transcripts=machine"
    status, _, err = bench("analyze", *corpus, *protocol, "--per-text")
    assert (status, "may hold a text twice" in err) == (2, True)


def test_the_thesiss_rule_counts_texts_and_is_named(bench, manifest):
    words = "analyze", *manifest, "--only", "words", "--json"
    strict, thesis = (json.loads(bench(*words, *rule)[1]) for rule in ([], ["--rule", "thesis"]))

    def users(document):
        return {row["feature"]: row["used_by"] for row in document["tables"]["words"]}

    assert (strict["rule"], thesis["rule"]) == ("strict", "thesis")
    assert (users(strict)["sad"], users(thesis)["sad"]) == (12, 24)
    assert users(strict).keys() < users(thesis).keys()
    out = bench("analyze", *manifest, "--only", "statistics,words", "--rule", "thesis")[1]
    assert out.startswith("own_posts, by the thesis rule")
    assert "Student's t" in out
