"""A stand-in for LT-EDI's test part: twenty posts a level, and one that repeats."""

from pathlib import Path

import numpy as np

from ..planting import apparent_class, post, write_table
from . import COUNTS, FILE_NAME


def write(folder: Path) -> None:
    random = np.random.default_rng(0)
    posts = [
        (post(random, apparent_class(random, level, len(COUNTS))), label)
        for level, label in [*enumerate(COUNTS)] * 20
    ]
    rows = [(f"test_pid_{number}", *row) for number, row in enumerate([*posts, posts[0]], start=1)]
    write_table(folder / FILE_NAME, [("Pid", "text data", "Class labels"), *rows], "\t")
