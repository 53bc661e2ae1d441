"""Which edits, modules and libraries count."""

from importlib import invalidate_caches
from pkgutil import resolve_name

import numpy as np
import pytest

import harness
from harness.identity import code, code_of, defining_modules, source_file
from harness.moves import MOVES, current_name
from harness.registry import installed
from harness.runner.planned import AROUND_EVERY_MODEL
from harness.saved.trust import TAKEN_APART

LOOP = harness.NetworkModel.__module__
READER = harness.parse_number.__module__


@pytest.fixture
def code_in(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)

    def of(text):
        (tmp_path / "some_model.py").write_text(text)
        invalidate_caches()
        return code_of(["some_model"])

    return of


def built_in(name):
    return code_of([*installed().models[name].source_modules, *AROUND_EVERY_MODEL])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x = f(1, 'a')", 'x = f(\n    0x1,  # one\n    "a",\n)\n'),
        ("def f():\n    return 1", 'def f():\n    """Gives one."""\n    return 1'),
        ('class A:\n    x = 1\n    "Its size."', 'class A:\n    x = 1\n    "Its width."'),
    ],
)
def test_layout_comments_and_docstrings_change_only_the_provenance(code_in, before, after):
    old, new = code_in(before), code_in(after)
    assert old.digest == new.digest
    assert old.plugin_text_digest != new.plugin_text_digest


def test_any_other_edit_changes_the_digest(code_in):
    texts = [
        *(f"x = {value}" for value in ("0", "0.0", "False", "None", "''", "'0'", "b''", "...")),
        *(f"x = {value}" for value in ("()", "[]", "y[:1]", "y[1:]", "{**y}", "{None: y}")),
        *("if a:\n    b\n    c", "if a:\n    b\nc", "if a:\n    b\nelse:\n    c"),
        *("def f(*, a=1, b): ...", "def f(*, a, b=1): ..."),
        *(f'"""{prompt}"""\nprompt = __doc__' for prompt in ("Be brief.", "Be long.")),
    ]
    assert len({code_in(text).digest for text in texts}) == len(texts)


@pytest.mark.parametrize(
    ("text", "has_loop"),
    [
        ("from harness import parse_number as number", False),
        (f"def f():\n    from {READER} import parse_number", False),
        ("import harness\nharness.parse_number('1')", False),
        ("import harness as h\nh.parse_number('1')", False),
        ("import harness\ngetattr(harness, 'parse_number')", True),
        ("from harness import *", True),
    ],
)
def test_the_harness_counts_however_it_is_imported(code_in, text, has_loop):
    modules = code_in(text).modules
    assert READER in modules
    assert (LOOP in modules) == has_loop


def test_a_model_has_only_the_harness_code_and_the_libraries_that_it_uses():
    counts, network, bert = map(built_in, ["tfidf_logreg", "eeg_cnn3", "bert_cls"])

    assert {"numpy", "scikit-learn", "scipy"} <= counts.libraries.keys()
    assert not counts.libraries.keys() & {"torch", "transformers", "librosa", "soundfile"}
    assert not counts.modules.keys() & {LOOP, READER, harness.Audio.__module__}
    assert LOOP in network.modules
    assert "transformers" not in network.libraries
    assert {"torch", "transformers", "tokenizers"} <= bert.libraries.keys()


@pytest.mark.parametrize(
    ("package", "distributions"),
    [("PyEMD", {"EMD-signal", "scipy"}), ("sentence_transformers", {"tokenizers", "torch"})],
)
def test_a_library_counts_with_the_numeric_ones_beneath_it(code_in, package, distributions):
    libraries = code_in(f"import {package}").libraries
    assert distributions <= libraries.keys()
    assert "tqdm" not in libraries


def test_an_input_brings_the_code_of_its_class(tmp_path):
    harness.write_stand_in_audio(tmp_path / "a.wav", np.sin(np.arange(8000)) / 2, 8000)
    values = [harness.read_audio(tmp_path / "a.wav"), (harness.Turn(0, 1, True),), "", np.ones(1)]
    modules = defining_modules(values)

    assert set(modules) == {harness.Audio.__module__, harness.Turn.__module__}
    assert "soxr" in code_of(modules).libraries


def test_every_module_that_a_table_names_is_where_it_says():
    assert all(map(source_file, [*code.BOOKKEEPING, *code.LIBRARIES_NOT_COUNTED, *TAKEN_APART]))
    for old in MOVES:
        assert not source_file(old)
        resolve_name(current_name(old))


def test_moves_apply_in_order_to_whole_names():
    moves = {"a.b": "a.c.b", "a.c.b.Old": "a.d.New"}
    names = ["a.b", "a.b:Model", "a.b.x.Model", "a.b.Old", "a.bb.Model"]

    assert [current_name(name, moves) for name in names] == [
        *("a.c.b", "a.c.b:Model", "a.c.b.x.Model", "a.d.New", "a.bb.Model")
    ]
