"""What holds for every registered task, shown on its stand-in."""

from itertools import combinations

import pytest
from corpora import load

from harness.data.folds import make_folds
from harness.registry import installed

TASKS = [task for task, _ in installed().tasks.select("all")]
every_task = pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)


@every_task
def test_the_stand_in_is_marked_and_splits_under_every_protocol_without_a_leak(task, stand_in):
    assert task.protocol().grouped
    for protocol in task.protocols:
        dataset = load(task.name, stand_in(task.name), protocol.name)
        assert task.demographics or not any(sample.attributes for sample in dataset.samples)
        assert all(sample.synthetic for sample in dataset.samples)
        if task.test_only:
            assert {sample.split for sample in dataset.samples} == {"test"}
            continue
        for fold in [*make_folds(dataset, protocol), *make_folds(dataset, protocol, develop=True)]:
            assert all(len(part) for part in fold.parts)
            for one, other in combinations(fold.parts, 2):
                assert not set(one) & set(other)
                if protocol.grouped:
                    assert not _speakers(dataset, one) & _speakers(dataset, other)
                    assert not set(dataset.groups[one]) & set(dataset.groups[other])


@every_task
def test_the_corpus_says_whose_it_is_and_how_to_get_it(task):
    corpus = task.corpus
    assert all([corpus.citation, corpus.terms, corpus.obtain])
    # `--task all` must not start a download of 13 GB.
    assert bool(corpus.downloads) == (corpus.access == "open" and task.name != "ravdess_video")
    if not all(item.sha256 for item in corpus.downloads):
        assert all(protocol.fingerprint for protocol in task.protocols) or task.name == "ravdess"
    assert corpus.language or "audio" not in task.inputs


def _speakers(dataset, rows):
    """The groups as the loader named them."""
    return {dataset.samples[row].group for row in rows} - {None}
