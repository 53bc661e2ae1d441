import pytest
from manifests import read, write_csv

from harness.errors import BenchError


@pytest.fixture
def load(tmp_path):
    """Saves the rows as a CSV file, and gives its dataset and notes."""
    return lambda rows, **options: read(write_csv(tmp_path / "m.csv", rows), **options)


@pytest.fixture
def refusal(load):
    """The message with which the rows are refused."""

    def refusal(rows, **options):
        with pytest.raises(BenchError) as error:
            load(rows, **options)
        return str(error.value)

    return refusal
