"""Dialogues from a manifest, through to a saved model and a published board."""

import gzip
import json
from pathlib import Path

import pytest
from manifests import posts, read, write_csv

from harness import BenchError
from harness.cli import main

ECHO = f"{Path(__file__).parents[3] / 'support' / 'dialogue_model.py'}:Echo"


def turns(**columns):
    """Ten dialogues of four turns, each between two people of its own."""
    usual = {
        "group": None,
        "dialogue": lambda n: f"secret{n // 4}",
        "turn_order": lambda n: n % 4 + 1,
        "speaker": lambda n: f"secret{n // 4}{'ab'[n % 2]}",
        "gender": lambda n: ["F", "Male", "", "n/a"][n % 4],
    }
    return posts(40, **usual | columns)


@pytest.fixture
def load(tmp_path):
    return lambda rows, **options: read(write_csv(tmp_path / "talks.csv", rows), **options)


def test_the_columns_become_inputs_and_keep_their_other_uses(load):
    data, _ = load(turns())

    assert data.task.inputs == ("text", "dialogue", "turn_order", "speaker", "gender")
    assert len(set(data.groups)) == 10
    assert {
        (s.inputs["turn_order"], s.inputs["gender"], s.attributes["gender"]) for s in data.samples
    } == {(0, "female", "F"), (1, "male", "Male"), (2, "", ""), (3, "", "n/a")}


def test_other_names_and_spellings_change_nothing(load):
    other = turns(
        dialogue=None,
        turn_order=None,
        talk=lambda n: f"{'Tt'[n % 2]}alk {n // 4}",
        start=lambda n: f"{n},5",
    )
    found, _ = load(other[::-1], columns={"dialogue": "talk", "turn_order": "start"})
    spaced, _ = load(turns(turn_order=None, **{"Turn Order": lambda n: n}))
    assert found.fingerprint == spaced.fingerprint == load(turns())[0].fingerprint


@pytest.mark.parametrize(
    ("columns", "options"),
    [({"dialogue": None}, {}), ({"turn_order": None}, {"columns": {"group": "dialogue"}})],
)
def test_without_ordered_dialogues_speaker_and_gender_are_no_inputs(load, columns, options):
    assert load(turns(**columns), **options)[0].task.inputs == ("text",)


def test_gender_alone_is_an_input_on_request_and_codes_are_not_guessed(load):
    data, notes = load(posts(sex=lambda n: n % 2), columns={"gender": "sex"})
    assert {sample.inputs["gender"] for sample in data.samples} == {""}
    assert "unknown sex: 0, 1" in notes


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (
            {"turn_order": lambda n: n or 1},
            "row 3: turn_order 1 of the .*'secret0' is also on row 2",
        ),
        ({"turn_order": lambda n: n or ""}, "row 2: turn_order is empty"),
        ({"turn_order": lambda n: n or "first"}, "row 2: turn_order .*first"),
        ({"turn_order": None}, "--turn-order-column"),
        ({"dialogue": lambda n: n // 4 or ""}, "row 5: dialogue is empty"),
        ({"speaker": lambda n: n or "NA"}, "row 2: speaker is 'NA'"),
        ({"speaker": lambda n: "AB"[n % 2], "group": lambda n: n // 4}, "must not be a role"),
        (
            {"speaker": None, "split": lambda n: "train" if n < 30 else "test"},
            "the dialogue 'secret7' is on both sides",
        ),
    ],
)
def test_a_fault_is_named_once(load, columns, message):
    with pytest.raises(BenchError, match=message) as error:
        load(turns(**columns))
    assert str(error.value).count("row 2:") <= 1


@pytest.fixture
def bench(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_csv(tmp_path / "talks.csv", turns())

    def run(*words):
        status, printed = main(words), capsys.readouterr()
        assert status == 0, printed.err
        return printed.out

    return run


def test_a_saved_model_hears_a_turn_within_its_dialogue(bench):
    bench("fit", "--manifest", "talks.csv", "--model", ECHO, "--out", "saved")
    Path("new.csv").write_text(
        "text,dialogue,turn_order,speaker\nso sad now,x,20,a\nfine,y,30,b\nsad,x,10,c\n"
    )
    options = "saved", "--model", ECHO, "--json"
    predicted = json.loads(bench("predict", *options, "--manifest", "new.csv"))
    explained = json.loads(bench("explain", *options, "--manifest", "new.csv", "--samples", "50"))
    alone = json.loads(bench("predict", *options, "--text", "sad", "--text", "sad"))

    def sadness(document):
        return [each["probabilities"]["depressed"] for each in document["predictions"]]

    assert sadness(predicted) == sadness(explained) == pytest.approx([0.8, 0.1, 0.6])
    weights = explained["predictions"][0]["explanation"]["lime"]
    assert weights["sad"] > 5 * max(abs(weights["so"]), abs(weights["now"])) > 0
    assert predicted["caveats"] == ["The model reads gender, which the samples lack."]
    assert sadness(alone) == pytest.approx([0.6, 0.6])
    assert "a dialogue of one turn" in alone["caveats"][0]


def test_no_name_or_gender_is_stored_or_published(bench, tmp_path, monkeypatch):
    monkeypatch.setattr("harness.leaderboard.build.reported_tables", lambda task: ())
    bench("run", "--manifest", "talks.csv", "--model", ECHO, "--seeds", "1", "--debug")
    bench("leaderboard", "publish")

    files = [path for path in tmp_path.glob("*/**/*") if path.is_file()]
    assert any(path.suffix == ".gz" for path in files)
    for path in files:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        assert b"secret" not in content
        assert b"female" not in content
