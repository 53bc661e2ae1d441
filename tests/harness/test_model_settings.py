"""What a corpus sets in the models that run on it."""

import pytest

import toys
from harness import BenchError
from harness.registry import built_in
from harness.specs.model_settings import read_model_settings

SETTINGS = """
[[setting]]
source = "A paper"
models = ["toy_model", "not_installed"]
values = { noise = 2 }

[[setting]]
source = "Its appendix"
models = ["toy_model"]
tasks = ["second"]
unset = ["lexicon"]
"""


@pytest.fixture
def task_with(tmp_path):
    def task(text):
        (file := tmp_path / "settings.toml").write_text(text)
        corpus = toys.task().corpus.model_copy(update={"model_settings": file})
        return toys.task(corpus=corpus)

    return task


def test_settings_apply_to_the_models_and_tasks_that_they_name(task_with):
    task, spec = task_with(SETTINGS), toys.model(values={"noise": 1, "lexicon": "words"})

    assert spec.params_for(task).noise == 2
    assert spec.params_for(task).lexicon.name == "words"
    assert spec.params_for(task.replace(name="second")).lexicon is None
    assert spec.replace(name="other").params_for(task).noise == 1
    assert spec.replace(family="toy_model").preset("derived", "").params_for(task).noise == 2


def test_the_model_and_the_user_have_the_last_word(task_with):
    task = task_with(SETTINGS)

    assert toys.model(per_task={"t*": {"noise": 3}}).params_for(task).noise == 3
    assert toys.model(profiles={"cpu": {"noise": 4}}).params_for(task, "cpu").noise == 4
    assert toys.model().params_for(task, overrides={"noise": 5}).noise == 5


@pytest.mark.parametrize(
    ("text", "cause"), [("[[setting]", "line 1"), (SETTINGS.replace("values", "value"), "0.value")]
)
def test_a_broken_file_is_named(task_with, text, cause):
    with pytest.raises(BenchError, match=rf"settings\.toml.*{cause}"):
        toys.model().params_for(task_with(text))


def test_the_built_in_settings_name_models_and_tasks_that_exist():
    models = {name for spec in built_in().models for name in (spec.name, spec.family)}
    tasks = [task for task in built_in().tasks if task.corpus.model_settings]
    assert tasks
    for task in tasks:
        of_corpus = {other.name for other in tasks if other.corpus == task.corpus}
        for setting in read_model_settings(task.corpus.model_settings):
            assert set(setting.models) <= models
            assert set(setting.tasks) <= of_corpus
