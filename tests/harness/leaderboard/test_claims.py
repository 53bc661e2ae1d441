"""Claims about the toy task, tested on planted rows."""

import json
import shlex

import pytest
from simulated import run

import toys
from harness import Protocol, hookimpl
from harness.leaderboard import build
from harness.registry import Registry, installed
from harness.results.records import Tuning
from harness.runner.parameters import describe

CLAIM = """
[[claim]]
name = "a_wins"
sentence = "A is better than B."
source = "A thesis, section 1"
task = "toy"
pairs = [{ better = "a", worse = "b", margin = 20 }]
"""
PRESET = describe(toys.NearestMeanParams())
FILE, OTHER_FILE = "local@" + "1" * 64, "local@" + "2" * 64


def row(model, accuracy, *, profile="paper", identity=None, **fields):
    """A run of the model as it is installed."""
    in_profile = {"noise": 0.5} if (model, profile) == ("a", "cpu") else {}
    parameters = PRESET | in_profile | fields.get("overrides", {})
    identity = {"profile": profile, "parameters": parameters} | (identity or {})
    return run(model, accuracy, identity=identity, **{"samples": 120, "seeds": 3} | fields)


@pytest.fixture
def claim(project, monkeypatch):
    """Installs the models a, b and c, two tasks and a file of claims. Returns its writer."""
    plugins, path = installed(), project.root / "claims.toml"
    single = Protocol(name="single", summary="", scheme="holdout", seeds=1)
    for name in "toy", "other":
        task = toys.task(name=name, protocols=(toys.STRICT, single))
        monkeypatch.setitem(plugins.tasks.specs, name, task)
    for name in "abc":
        profiles = {"cpu": {"noise": 0.5}} if name == "a" else {}
        monkeypatch.setitem(plugins.models.specs, name, toys.model(name=name, profiles=profiles))
    monkeypatch.setattr(plugins, "claim_files", [path])

    def write(old="", new=""):
        assert old in CLAIM
        path.write_text(CLAIM.replace(old, new), encoding="utf-8")

    write()
    return write


@pytest.fixture
def judged(project, claim):
    """The finding, from these rows as the user's own runs. That is quicker than publishing."""

    def finding(*runs):
        (project.root / "results").mkdir(exist_ok=True)
        project.store(*runs)
        return printed_finding(project, "--results", "results")

    return finding


def printed_finding(project, *flags):
    (finding,) = json.loads(project.bench("claims", "--json", *flags))["claims"]
    return finding


def only_pair(experiment):
    (pair,) = experiment["pairs"]
    return pair


@pytest.mark.parametrize(
    ("a", "b", "state", "excludes_margin"),
    [
        (0.95, 0.75, "holds", False),
        (0.7, 0.95, "reversed", True),
        (0.8, 0.8, "not shown", True),
    ],
)
def test_published_rows_get_the_verdict_of_compare(project, claim, a, b, state, excludes_margin):
    project.publish(row("a", a), row("b", b))
    finding = printed_finding(project)
    (theirs,) = json.loads(project.bench("compare", "--task", "toy", "a", "b", "--json"))["pairs"]
    pair = only_pair(finding["experiment"])
    assert (finding["state"], pair["excludes_margin"]) == (state, excludes_margin)
    assert (pair["margin"], pair["lead"]) == (0.2, pytest.approx(a - b, abs=1e-6))
    assert pair["interval"] == pytest.approx(theirs["interval"], abs=1e-6)
    assert pair["p_value"] == theirs["p_value"]
    assert finding["experiment"]["commands"] == []
    for page in "claims.md", "claims.html":
        assert f"experiment: {state}" in (project.root / "leaderboards" / page).read_text()


def test_a_small_claimed_margin_is_not_ruled_out(project, claim, judged):
    claim("margin = 20", "margin = 1.5")
    judged(row("a", 0.8), row("b", 0.8))
    printed = " ".join(project.bench("claims", "--results", "results").split())
    assert "a_wins: not shown" in printed
    assert "which includes the claimed +1.50" in printed


def test_the_printed_command_makes_the_rows_that_settle_the_claim(project, claim):
    claim('worse = "b"', 'worse = "a noise=30"')
    before = printed_finding(project)
    assert before["state"] == "not yet run"
    assert [corpus["title"] for corpus in before["experiment"]["corpora"]] == ["Toy"]
    for command in before["experiment"]["commands"]:
        project.bench(*shlex.split(command)[1:], "--data", ".", "--jobs", "1")
    project.bench("leaderboard", "publish")
    after = printed_finding(project)["experiment"]
    assert only_pair(after)["interval"]
    assert after["commands"] == []


def test_one_seed_of_a_stochastic_model_gives_no_verdict(judged):
    experiment = judged(row("a", 1, seeds=1), row("b", 0.6))["experiment"]
    pair = only_pair(experiment)
    assert (experiment["state"], pair["interval"], pair["lead"]) == ("not yet run", None, 0.4)
    assert "one seed" in pair["remark"]
    assert experiment["commands"] == ["bench run --task toy --model a --protocol strict"]


def test_one_seed_of_a_deterministic_model_is_enough(judged):
    assert judged(row("a", 1, seeds=1, deterministic=True), row("b", 0.6))["state"] == "holds"


def test_a_protocol_of_one_seed_is_asked_for_more(claim, judged):
    claim("task =", 'protocol = "single"\ntask =')
    (command,) = judged()["experiment"]["commands"]
    assert command == "bench run --task toy --model a,b --protocol single --seeds 5"


@pytest.mark.parametrize(
    ("old", "what"),
    [
        ({"version": 7}, "version"),
        ({"parameters": PRESET | {"noise": 9}}, "parameters"),
        ({"protocol_version": 7}, "protocol"),
    ],
)
def test_an_outdated_row_gives_no_verdict(judged, old, what):
    experiment = judged(row("a", 1, identity=old), row("b", 0.6, identity=old))["experiment"]
    pair = only_pair(experiment)
    assert (experiment["state"], pair["lead"]) == ("not yet run", None)
    assert f"is outdated in its {what}" in pair["remark"]
    assert experiment["commands"] == ["bench run --task toy --model a,b --protocol strict"]


@pytest.mark.parametrize(
    "other",
    [
        {"overrides": {"noise": 3.0}},
        {"tuning": Tuning(trials=2, ranges={}, chosen={0: {}}, failed=0)},
        {"external": "probabilities"},
        {"synthetic": True},
        {"profile": "cpu"},
        {"identity": {"protocol": "single"}},
        {"identity": {"data_fingerprint": "e" * 32}},
        {"identity": {"folds": "1" * 32}},
        {"identity": {"split": "validation"}},
    ],
)
def test_no_other_row_stands_in_for_the_claimed_one(judged, other):
    finding = judged(row("a", 1, **other), row("b", 0.6))
    assert finding["state"] == "not yet run"
    assert finding["experiment"]["commands"]


def test_a_retracted_row_does_not_count(project, claim):
    project.publish(row("a", 1), row("b", 0.6))
    used = only_pair(printed_finding(project)["experiment"])["better"]["id"]
    project.bench("leaderboard", "retract", used, "--reason", "A leak")
    assert printed_finding(project)["state"] == "not yet run"


def test_of_two_rows_that_would_do_the_one_with_more_seeds_counts(judged):
    lucky = row("a", 1, seeds=2, day=2, name="lucky", identity={"source": "2"})
    assert judged(row("a", 0.8), lucky, row("b", 0.8))["state"] == "not shown"


def test_a_lead_without_skill_confirms_nothing(judged):
    pair = only_pair(judged(row("a", 0.5), row("b", 0.1))["experiment"])
    assert pair["state"] == "not shown"
    assert "not above chance" in pair["remark"]


def test_for_an_error_the_lower_row_leads(claim, judged):
    claim("margin = 20", 'margin = 0.1, metric = "brier"')
    pair = only_pair(judged(row("a", 1), row("b", 0.6))["experiment"])
    assert (pair["state"], pair["margin"]) == ("holds", 0.1)
    assert 0 < pair["interval"][0] < pair["lead"] < pair["interval"][1]


@pytest.mark.parametrize(
    ("c", "state"), [(0.6, "holds"), (1, "reversed"), (0.85, "not shown"), (None, "not yet run")]
)
def test_a_claim_holds_only_if_all_its_pairs_do(claim, judged, c, state):
    claim("}]", '}, { better = "a", worse = "c" }]')
    finding = judged(row("a", 0.85), row("b", 0.6), *([row("c", c)] if c else []))
    assert [pair["state"] for pair in finding["experiment"]["pairs"]] == ["holds", state]
    assert finding["state"] == state


def test_one_pair_can_reverse_a_claim_but_not_leave_it_not_shown(claim, judged):
    claim("}]", '}, { better = "a", worse = "c" }]')
    assert judged(row("a", 0.7), row("b", 0.7))["state"] == "not yet run"
    assert judged(row("b", 1, seeds=4, identity={"source": "2"}, day=2))["state"] == "reversed"


def test_a_pair_is_corrected_for_the_claims_other_pairs(claim, judged):
    alone = only_pair(judged(row("a", 0.7), row("b", 0.79), row("c", 0.7))["experiment"])
    assert (alone["state"], alone["p_value"] > 0.025) == ("reversed", True)
    claim("}]", '}, { better = "a", worse = "c" }]')
    among = judged()["experiment"]["pairs"][0]
    assert (among["state"], among["p_value"]) == ("not shown", 2 * alone["p_value"])


def test_a_proxy_is_marked_and_settles_nothing(project, claim, judged):
    claim("task =", 'proxy = "other"\ntask =')
    elsewhere = {"identity": {"task": "other"}}
    finding = judged(
        *(row("a", 0.95, profile="cpu"), row("b", 0.7)),
        *(row("a", 0.6, **elsewhere), row("b", 0.95, **elsewhere)),
    )
    assert finding["state"] == "not yet run"
    assert [(e["proxy"], e["state"], only_pair(e)["margin"]) for e in finding["proxies"]] == [
        ("in the cpu profile", "holds", 0.2),
        ("on other", "reversed", None),
        ("on other in the cpu profile", "not yet run", None),
    ]
    printed = project.bench("claims", "--results", "results")
    assert "a_wins: not yet run" in printed
    assert "Proxy on other: reversed" in printed


def test_a_proxy_may_have_other_models(claim, judged):
    claim("task =", 'proxy_pairs = [{ task = "other", better = "c", worse = "b" }]\ntask =')
    elsewhere = {"identity": {"task": "other"}}
    finding = judged(row("c", 0.95, **elsewhere), row("b", 0.6, **elsewhere))
    last = finding["proxies"][-1]
    assert (finding["state"], last["proxy"], last["state"]) == ("not yet run", "on other", "holds")


def test_a_model_that_no_profile_changes_is_no_proxy(claim, judged):
    claim('better = "a"', 'better = "c"')
    finding = judged(row("c", 0.95, profile="cpu"), row("b", 0.7))
    assert (finding["state"], finding["proxies"]) == ("holds", [])


@pytest.mark.parametrize(
    ("placeholder", "file", "state"),
    [
        ("FILE", FILE, "holds"),
        ("FILE", OTHER_FILE, "not yet run"),
        ("OTHER_FILE", OTHER_FILE, "holds"),
        ("OTHER_FILE", FILE, "not yet run"),
    ],
)
def test_one_placeholder_means_one_file_and_two_mean_two(claim, judged, placeholder, file, state):
    claim('"a", worse = "b"', f'"a lexicon=FILE", worse = "b lexicon={placeholder}"')
    runs = row("a", 1, overrides={"lexicon": FILE}), row("b", 0.6, overrides={"lexicon": file})
    assert judged(*runs)["state"] == state


@pytest.mark.parametrize(
    ("a", "b", "state"),
    [
        ("openai/whisper-large-v3@1", "openai/whisper-large-v3@1", "holds"),
        ("openai/whisper-large-v3@1", "supplied", "not yet run"),
        ("openai/whisper-tiny@1", "openai/whisper-tiny@1", "not yet run"),
    ],
)
def test_both_rows_read_the_same_transcripts_by_no_smaller_whisper(judged, a, b, state):
    a, b = ({"transcripts": f"{source} (texts 1)"} for source in (a, b))
    assert judged(row("a", 1, identity=a), row("b", 0.6, identity=b))["state"] == state


@pytest.mark.parametrize(
    ("score", "seeds", "state"),
    [(0.6, 3, "holds"), (0.85, 3, "not shown"), (0.6, 1, "not yet run")],
)
def test_rows_on_two_boards_must_have_intervals_that_do_not_overlap(
    project, claim, score, seeds, state
):
    claim('worse = "b"', 'worse = "a", worse_protocol = "single"')
    elsewhere = row("a", score, seeds=seeds, identity={"protocol": "single"}, access="restricted")
    project.publish(row("a", 0.9, access="restricted"), elsewhere)
    assert printed_finding(project)["state"] == state


def test_withheld_rows_need_a_publisher_who_has_run_both(project, claim):
    a, b = row("a", 1, access="restricted"), row("b", 0.6, access="restricted")
    project.publish(a, results="theirs")
    both = ["bench run --task toy --model a,b --protocol strict"]
    assert printed_finding(project)["experiment"]["commands"] == both
    project.publish(b)
    assert printed_finding(project)["experiment"]["commands"] == both
    project.publish(a)
    assert printed_finding(project)["state"] == "holds"
    claim("margin = 20", 'metric = "uar"')
    assert printed_finding(project)["state"] == "not yet run"
    assert printed_finding(project, "--results", "results")["state"] == "holds"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"b"', '"majorty"', "Did you mean majority"),
        ('"b"', '"b nose=1"', "Did you mean noise"),
        ('"b"', '"b noise=loud"', "valid number"),
        ('"b"', '"a"', "set against itself"),
        ('"b"', '"eeg_cnn"', "needs eeg"),
        ('"toy"', '"bon"', "Did you mean bonn"),
        ("margin = 20", 'protocol = "strickt"', "Did you mean strict"),
        ("margin = 20", 'metric = "rmse"', "no single score"),
        ("margin = 20", "margin = -2", "greater than 0"),
        ("margin", "margn", "margn"),
        ("pairs =", "# pairs =", "claim.0"),
        ("[[claim]]", "[[claim", "line 2"),
        ("}]", "}]" + CLAIM, "another claim has this name"),
    ],
)
def test_a_faulty_file_is_named_and_spoils_no_other(project, claim, old, new, message):
    claim(old, new)
    (sound := project.root / "sound.toml").write_text(CLAIM.replace("a_wins", "sound"))
    installed().claim_files.append(sound)
    printed = project.bench("claims", status=1)
    assert message in printed
    assert "claims.toml" in printed
    assert "sound: not yet run" in printed


def test_claims_are_chosen_by_name_or_task(project, claim):
    assert "a over b" in project.bench("claims", "a_*", "--task", "toy")
    assert "Did you mean a_wins" in project.bench("claims", "a_win", status=2)
    assert "no claim about" in project.bench("claims", "--task", "other", status=2)
    assert "no folder" in project.bench("claims", "--results", "missing", status=2)


def test_a_claims_text_stays_text(project, claim):
    claim("A is better", r"<script>x</script> | [a](b) \u001b[2J")
    project.publish(row("a", 1))
    assert "\x1b" not in project.bench("claims")
    assert "<script>x" not in (project.root / "leaderboards/claims.html").read_text()
    assert r"\<script\>x\</script\> \| \[a\](b)" in (
        (project.root / "leaderboards/claims.md").read_text()
    )


def test_a_plugins_claims_change_no_folder_without_its_rows(project, claim, monkeypatch):
    ours = Registry()
    ours.tasks.specs["toy"], ours.models.specs["c"] = toys.task(), toys.model()
    monkeypatch.setattr(build, "built_in", lambda: ours)
    project.publish(row("c", 0.8))
    assert "a_wins" not in (project.root / "leaderboards/claims.md").read_text()
    project.publish(row("a", 0.8))
    assert "a_wins" in (project.root / "leaderboards/claims.md").read_text()


def test_any_plugin_can_add_claims(monkeypatch, tmp_path):
    monkeypatch.setattr(toys, "bench_claims", hookimpl(lambda: ["mine.toml"]), raising=False)
    assert [path.name for path in Registry(["toys"]).claim_files] == ["mine.toml"]
