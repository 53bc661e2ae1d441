"""Scores by person, from a manifest to its board and its table of predictions."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from manifests import table, write_csv
from sklearn.metrics import f1_score

from harness import load_results
from harness.cli import main

STUDY = "--manifest", "study.csv"
# One patient has a third of all the clips.
WHO = np.repeat(np.arange(30), [45, *[2, 3, 4] * 9, 3, 3])
NOISE = np.random.default_rng(0).normal(size=(len(WHO), 3))


def study(**columns):
    usual = {
        "id": "clip{}".format,
        "subject": lambda n: f"P{WHO[n]:02}",
        "label": lambda n: ["ad", "control"][WHO[n] % 2],
        **{f"x{k}": lambda n, k=k: NOISE[n, k] + 0.8 * (WHO[n] % 2) for k in range(3)},
    }
    write_csv(Path("study.csv"), table(len(WHO), **usual | columns))


@pytest.fixture
def bench(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        found, printed = main(words), capsys.readouterr()
        assert found == status, printed.err
        return printed.err if status else printed.out

    return run


def run(bench, *options):
    printed = bench("run", *STUDY, "--model", "features_logreg", "--seeds", "1", "--json", *options)
    return json.loads(printed)["runs"][0]


def predictions(bench, *options):
    return pd.read_csv(io.StringIO(bench("predictions", "features_logreg", *STUDY, *options)))


def macro_f1(frame):
    return pytest.approx(f1_score(frame["label"], frame["prediction"], average="macro"))


def test_people_are_scored_by_the_mean_of_their_samples(bench):
    study()
    scored = run(bench)
    people, samples = predictions(bench), predictions(bench, "--by", "sample")

    assert samples["id"].tolist() == [f"clip{n}" for n in range(len(WHO))]
    assert people["person"].tolist() == [f"P{n:02}" for n in range(30)]
    assert people["samples"].tolist() == np.bincount(WHO).tolist()
    np.testing.assert_allclose(people["p_ad"], samples.groupby("person")["p_ad"].mean())
    assert scored["scored_by"] == "person"
    assert scored["metrics"]["f1_macro"]["mean"] == macro_f1(people)
    assert scored["metrics_by_sample"]["f1_macro"]["mean"] == macro_f1(samples)
    assert scored["metrics"]["f1_macro"] != scored["metrics_by_sample"]["f1_macro"]
    assert load_results()["f1_macro"].tolist() == [macro_f1(people)]


def test_a_number_is_pooled_too(bench):
    study(label=lambda n: 10 + WHO[n] % 17)
    scored, people = run(bench, "--regression"), predictions(bench, "--regression")
    error = np.sqrt(((people["label"] - people["prediction"]) ** 2).mean())
    assert (len(people), scored["metrics"]["rmse"]["mean"]) == (30, pytest.approx(error))


@pytest.mark.parametrize("columns", [{"label": lambda n: n % 2}, {"subject": None}])
def test_samples_are_scored_unless_people_have_several_and_one_label(bench, columns):
    study(**columns)
    assert run(bench)["scored_by"] == "sample"
    assert len(predictions(bench)) == len(WHO)
    refusal = bench("predictions", "features_logreg", *STUDY, "--by", "person", status=2)
    assert "scored by sample" in refusal


def test_with_one_sample_each_people_are_samples(bench):
    study(subject=str)
    assert run(bench)["scored_by"] == "sample"
    assert predictions(bench, "--by", "person").equals(predictions(bench))


def test_the_table_and_the_published_board_are_by_person(bench):
    study()
    printed = bench("run", *STUDY, "--model", "features_logreg,majority", "--seeds", "1")
    bench("leaderboard", "publish")
    (path,) = Path("leaderboards").glob("own/*/board.json")
    best, floor = json.loads(path.read_text())["rows"]

    assert (best["n_scored"], np.sum(best["confusion"])) == (30, 30)
    assert floor["scores"]["auroc"]["mean"] == 0.5
    assert "Scores are by person" in path.with_suffix(".tex").read_text()
    assert "30 people" in path.with_suffix(".md").read_text()
    low, high = best["interval"]
    assert f"{100 * low:.2f} to {100 * high:.2f}  {100 * best['by_sample']['mean']:.2f}" in printed
    assert "features_logreg is better than majority" in printed


def test_predictions_of_other_data_are_not_given_this_datas_names(bench):
    study()
    run(bench)
    study(x0=lambda n: NOISE[n, 0])
    assert "with this data" in bench("predictions", "features_logreg", *STUDY, status=2)


def test_the_people_whom_the_user_names_are_scored(bench):
    study(speaker=lambda n: f"family{WHO[n] % 10}")
    run(bench, "--group-column", "subject")
    assert len(predictions(bench, "--group-column", "subject")) == 30


def test_a_site_is_kept_on_one_side_but_is_not_scored_as_a_person(bench):
    study(subject=None, site=lambda n: f"hospital{WHO[n] % 10}")
    assert run(bench, "--group-column", "site")["scored_by"] == "sample"


def test_a_floors_predictions_are_of_the_ages_as_they_are_now(bench):
    def floor(status=0):
        return bench("predictions", "shortcut_demographics", *STUDY, status=status)

    study(age=lambda n: 60 + 10 * (WHO[n] % 2))
    run(bench)
    first = floor()
    study(age=lambda n: 60 + WHO[n] % 7)
    assert "Make it with `bench run`" in floor(status=2)
    run(bench)
    assert floor() != first
    study(age=lambda n: 60 + 10 * (WHO[n] % 2))
    assert floor() == first


def test_a_model_of_facts_is_not_saved_as_it_could_not_predict(bench):
    study(age=lambda n: 60 + WHO[n])
    refusal = bench("fit", *STUDY, "--model", "shortcut_demographics", "--out", "m", status=2)
    assert "it reads demographics" in refusal
    assert not Path("m").exists()
