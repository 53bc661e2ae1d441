"""The theses' claims: true to their tables, and with commands that run."""

import re
import shlex
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest

from harness import BenchError, Checkpoint
from harness.cli import main
from harness.data.stand_in import write_stand_in
from harness.leaderboard.claims.judging import Judge
from harness.leaderboard.claims.reading import read_claims
from harness.leaderboard.claims.rows import PLACEHOLDER, running_commands
from harness.leaderboard.entry import Entry
from harness.leaderboard.reported import reported_tables
from harness.leaderboard.row_file import without_paths
from harness.leaderboard.verify import changes
from harness.registry import built_in
from harness.results.run import Run
from harness.runner import plan
from harness.transcription.choose import choose_transcripts

REV = "0" * 40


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
    assert checked >= 230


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
def test_every_rows_command_plans_that_very_row(claims, tmp_path, monkeypatch):
    """On stand-ins, with any revision of each checkpoint, and any contents in the user's files."""
    monkeypatch.chdir(tmp_path)
    pinned, planned = Checkpoint.pinned, []
    monkeypatch.setattr(
        Checkpoint,
        "pinned",
        lambda c: (
            pinned(c) if c.scheme or Path(c.location).exists() else Checkpoint(c.location, REV)
        ),
    )
    monkeypatch.setattr(
        plan, "choose_transcripts", lambda data, *_: choose_transcripts(data, "smoke")
    )
    monkeypatch.setattr(
        "harness.cli.run.report_plan", lambda found, *_, **__: planned.append(found)
    )
    monkeypatch.setattr("harness.cli.run.costs_of", lambda *_: SimpleNamespace(lines=list))
    for row in dict.fromkeys(row for each in claims for row in each.rows):
        corpus = built_in().tasks[row.task].corpus
        if not Path(corpus.name).exists():
            write_stand_in(corpus, Path(corpus.name))
        for name in filter(PLACEHOLDER.fullmatch, map(str, row.values.values())):
            Path(name).write_text(name)
        monkeypatch.setattr(type(row.params), "check_available", lambda params: None)
        (command,) = running_commands([row])
        assert main([*shlex.split(command)[1:], "--data", corpus.name, "--dry-run"]) == 0, command
        (run,) = planned.pop().runs
        record = run.preview.model_copy(update={"synthetic": False})
        entry = without_paths(Entry("", "", Run(record, {})))
        assert (row.matches(entry), changes(entry, built_in())) == (True, []), command


@pytest.mark.slow
def test_every_file_that_a_model_asks_for_is_in_its_command(claims, monkeypatch):
    weights = "harness_plugins.models.backbones.torchvision_weights.fetch_torchvision_weights"
    monkeypatch.setattr(weights, lambda name: None)
    errors = {}
    for row in {row for each in claims for row in each.rows}:
        try:
            row.params.check_available()
        except BenchError as error:  # there is no file named FILE, but none else may be lacking
            errors[row] = str(error)
    assert errors
    for row, error in errors.items():
        asked = re.findall(r"add `--set ([\w.]+)=", error, re.I)
        assert {*asked} <= {*row.values} or "pip install" in error, row
