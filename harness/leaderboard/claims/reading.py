"""Reading the plugins' claims. A faulty file is reported, and affects no other."""

import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from ...errors import BenchError, Problems
from ...io.text import read_text
from ...specs.claim import Claim, ClaimsFile
from ...specs.params import causes
from .experiments import Experiment, experiments
from .rows import NeededRow


class CheckedClaim(NamedTuple):
    claim: Claim
    experiments: list[Experiment]

    @property
    def rows(self) -> list[NeededRow]:
        """Those of its proxies too."""
        return [row for each in self.experiments for c in each.contrasts for row in c.rows]

    @property
    def tasks(self) -> list[str]:
        named = [self.claim.analysis, *(row.task for row in self.rows)]
        return list(dict.fromkeys(filter(None, named)))


def read_claims(
    paths: Iterable[Path], earlier: Sequence[CheckedClaim] = ()
) -> tuple[list[CheckedClaim], list[str]]:
    """The claims of the sound files, and what is wrong with each of the others."""
    found: list[CheckedClaim] = []
    faults = []
    for path in paths:
        try:
            found += _read_file(path, {each.claim.name for each in [*earlier, *found]})
        except BenchError as error:
            faults.append(str(error))
    return found, faults


def _read_file(path: Path, taken: set[str]) -> list[CheckedClaim]:
    try:
        claims = ClaimsFile.model_validate(tomllib.loads(read_text(path))).claim
    except ValidationError as error:
        raise BenchError(f"{path}: {causes(error)}.") from error
    except (BenchError, tomllib.TOMLDecodeError) as error:
        raise BenchError(f"{path}: {error}") from error
    problems, checked = Problems(str(path)), []
    for claim in claims:
        with problems.at(claim.name):
            if claim.name in taken:
                raise BenchError("another claim has this name.")
            taken.add(claim.name)
            checked.append(CheckedClaim(claim, experiments(claim)))
    problems.raise_if_any()
    return checked
