import inspect
from pathlib import Path
from runpy import run_path
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="module")
def reference():
    return SimpleNamespace(**run_path(str(Path(__file__).parents[2] / "docs/api_reference.py")))


def test_the_reference_is_not_stale(reference):
    is_current = reference.PAGE.read_text(encoding="utf-8") == reference.current_page()
    assert is_current, "Run `python docs/api_reference.py`."


def test_every_public_class_and_function_has_its_parameters_and_an_example(reference):
    lacking = []
    for _, name, item in reference.public_objects():
        sections = reference.sections(item)
        takes_nothing = inspect.isfunction(item) and not inspect.signature(item).parameters
        is_error = inspect.isclass(item) and issubclass(item, Exception)
        described = takes_nothing or is_error or sections.keys() & {"Parameters", "Attributes"}
        if not (described and ">>>" in sections.get("Examples", "")):
            lacking.append(name)
    assert lacking == []
