"""A file that a preset requires is no change to it."""

from pathlib import Path

import pytest

import toys
from harness import Checkpoint, Params, UnavailableError
from harness.specs.model import nested


class Member(Params):
    vectors: Checkpoint | None = None


class Needy(toys.NearestMeanParams):
    member: Member = Member()
    stop_words: Path | None = None

    def check_available(self):
        if not (self.lexicon and self.member.vectors):
            raise UnavailableError("Supply both.")


@pytest.mark.parametrize(
    ("more", "as_published"),
    [
        ({}, True),
        ({"noise": 0.2}, False),
        ({"stop_words": __file__}, False),
        ({"member": {"vectors": "random:bert"}}, False),
    ],
)
def test_only_required_files_leave_a_row_as_published(more, as_published):
    overrides = {"lexicon": __file__, "member": {"vectors": __file__}} | more
    record = toys.plan(of=toys.model(params=Needy), overrides=overrides).record
    assert nested(record.overrides).keys() == overrides.keys()
    assert record.is_as_published == as_published
