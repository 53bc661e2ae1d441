"""The flags, the Python keywords and a grid's keys are one set of options."""

from argparse import ArgumentParser

import pytest

import toys
from harness import BenchError, tune
from harness.cli import main
from harness.cli import run as run_command
from harness.cli.run_options import config_of
from harness.runner.config import RunConfig

FLAGS = (
    "--task a,b --model c --data ~/d --protocol p --profile cpu --seeds 2 --folds 0,1 --name n "
    "--split validation --set a.b=1 --set a.c=x --transcripts t --transcriber w --results r "
    "--metric f1,uar --metric nll --jobs 3 --threads 4 --device cpu --timeout 1.5 --gpus 5 "
    "--executor slurm --address host --partition q --time-limit 6 --language de "
    "--test-on e --test-classes x=1,y=2 --test-options=--language=fr"
)
KEYWORDS = {
    **{"task": ["a", "b"], "model": "c", "data": "~/d", "protocol": "p", "profile": "cpu"},
    **{"seeds": 2, "folds": [0, 1], "name": "n", "split": "validation"},
    **{"set": {"a.b": 1, "a.c": "x"}, "transcripts": "t", "transcriber": "w", "results": "r"},
    **{"metric": ["f1", "uar", "nll"], "jobs": 3, "threads": 4, "device": "cpu", "timeout": 1.5},
    **{"gpus": 5, "executor": "slurm", "address": "host", "partition": "q", "time_limit": 6},
    **{"test_on": "e", "test_classes": ["x=1", "y=2"], "test_options": {"language": "fr"}},
    "manifest_options": {"language": "de"},
}


def parsed(flags):
    run_command.configure(parser := ArgumentParser())
    return config_of(parser.parse_args(flags.split()))


def test_every_option_means_the_same_as_a_flag_and_as_a_keyword():
    assert parsed(FLAGS) == RunConfig.checked(KEYWORDS)
    assert parsed("--manifest m.csv") == RunConfig.checked({"manifest": "m.csv"})
    assert {*KEYWORDS, "manifest"} == RunConfig.model_fields.keys()


@pytest.mark.parametrize("flag", ["--seeds 0", "--folds 0,a", "--timeout nan", "--jobs 1.5"])
def test_a_bad_value_names_its_flag(flag, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(f"run --task bonn --model majority {flag}".split())
    assert f"argument {flag.split()[0]}: Input should be" in capsys.readouterr().err


def test_a_search_takes_no_split():
    with pytest.raises(BenchError, match="no option 'split'"):
        tune(toys.task(), toys.model(), trials=1, split="validation")
