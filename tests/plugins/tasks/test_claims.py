"""The theses' claims: true to their tables, and with commands that run."""

import re
import shlex
from collections import Counter
from itertools import chain

import pytest

from harness import BenchError
from harness.cli import main
from harness.data.stand_in import write_stand_in
from harness.leaderboard.claims.judging import Judge
from harness.leaderboard.claims.reading import read_claims
from harness.leaderboard.claims.rows import PLACEHOLDER
from harness.leaderboard.reported import reported_tables
from harness.registry import built_in
from harness.runner import plan


@pytest.fixture(scope="module")
def claims():
    """Reading them checks each task, protocol, model, parameter and metric."""
    found, faults = read_claims(built_in().claim_files)
    assert faults == []
    return found


@pytest.fixture(scope="module")
def commands(claims):
    findings = map(Judge([]).claim, claims)
    experiments = (each for found in findings for each in (found.experiment, *found.proxies))
    printed = dict.fromkeys(command for each in experiments for command in each.commands)
    return [shlex.split(command)[1:] for command in printed]


def test_both_theses_are_there(claims):
    works = Counter(each.claim.source.partition(",")[0] for each in claims)
    assert works == {"Ilias 2024": 31, "Verkholyak 2021": 17}


def test_a_margin_is_the_gap_between_the_reported_figures(claims):
    figures = {
        (task.name, table.protocol, row.preset, metric): float(printed.split()[0])
        for task in built_in().tasks
        for table in reported_tables(task)
        for row in table.rows
        for metric, printed in row.scores.items()
    }
    checked = 0
    for claim, (own, *_) in claims:
        for pair, contrast in zip(claim.pairs, own.contrasts, strict=True):
            keys = [(*row.place, row.label, contrast.metric) for row in contrast.rows]
            # The fusion is set against its own text member, which table 7.8's model is not.
            if all(key in figures for key in keys) and claim.name != "sound_with_words":
                gap = figures[keys[0]] - figures[keys[1]]
                sign = built_in().metrics[contrast.metric].sign
                assert pair.margin == pytest.approx(sign * gap), (claim.name, pair)
                checked += 1
    assert checked > 230


def test_no_pair_is_one_model_twice(claims):
    def computation(row):
        return row.place, built_in().models[row.model].implementation, dict(row.params)

    for claim, experiments in claims:
        for contrast in (contrast for each in experiments for contrast in each.contrasts):
            assert computation(contrast.better) != computation(contrast.worse), claim.name


class ReadyToReadError(Exception):
    pass


def test_every_command_passes_the_checks_that_need_no_data(commands, monkeypatch):
    def prepare(*_):
        raise ReadyToReadError

    monkeypatch.setattr(plan, "prepare", prepare)
    for words in commands:
        if words[0] == "run":
            with pytest.raises(ReadyToReadError):
                main([*words, "--dry-run"])


@pytest.mark.slow
def test_every_command_plans_on_a_stand_in(commands, tmp_path, monkeypatch):
    """In the smoke profile, whose made-up files take the place of the user's."""
    monkeypatch.chdir(tmp_path)
    for words in commands:
        if words[0] != "run":
            continue
        flags = list(zip(words[1::2], words[2::2], strict=True))
        kept = (pair for pair in flags if not PLACEHOLDER.fullmatch(pair[1].partition("=")[2]))
        for name in dict(flags)["--task"].split(","):
            task = built_in().tasks[name]
            if not (folder := tmp_path / task.corpus.name).exists():
                write_stand_in(task.corpus, folder)
            flags_of_one = [*chain(*kept), "--task", name, "--data", str(folder)]
            assert main(["run", *flags_of_one, "--profile", "smoke", "--dry-run"]) == 0, words


@pytest.mark.slow
def test_every_file_that_a_model_asks_for_is_in_its_command(claims, monkeypatch):
    pytest.importorskip("nrclex")  # or its models would ask for the lexicon as a file
    weights = "harness_plugins.models.backbones.torchvision_weights.fetch_torchvision_weights"
    monkeypatch.setattr(weights, lambda name: None)
    for row in {row for each in claims for row in each.rows}:
        try:
            row.params.check_available()
        except BenchError as error:  # there is no file named FILE, but none else may be lacking
            assert row.values, (row, error)
            assert {*re.findall(r"add `--set ([\w.]+)=", str(error), re.I)} <= {*row.values}, row
