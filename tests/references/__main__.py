"""Record the references of new presets and raised versions: `python -m tests.references`."""

import os
import sys
from tempfile import TemporaryDirectory

from .store import subjects, update

with TemporaryDirectory() as cache:
    os.environ["BENCH_CACHE_DIR"] = cache  # every feature is computed afresh
    sys.exit("\n".join(update(subjects())) or None)
