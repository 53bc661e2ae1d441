"""The findings that a published folder shows."""

from collections.abc import Sequence

from ...errors import BenchError
from ...registry import Registry, installed
from ..ledger import Ledger
from .findings import ClaimFinding
from .judging import Judge
from .reading import CheckedClaim, read_claims


def published_findings(ledgers: Sequence[Ledger], built_in: Registry) -> list[ClaimFinding]:
    """Of the built-in claims, and of other plugins' that concern their own published rows.

    So a plugin that merely is installed changes no page.
    """
    claims, faults = read_claims(built_in.claim_files)
    if faults:
        raise BenchError("\n".join(faults))
    entries = [entry for ledger in ledgers for entry in ledger.current]
    tasks = {entry.record.identity.task for entry in entries} - built_in.tasks.specs.keys()
    models = {entry.record.identity.model for entry in entries} - built_in.models.specs.keys()

    def is_concerned(checked: CheckedClaim) -> bool:
        return any(row.task in tasks or row.model in models for row in checked.rows)

    others = [path for path in installed().claim_files if path not in built_in.claim_files]
    claims += filter(is_concerned, read_claims(others, claims)[0])
    judge = Judge(entries, [test for ledger in ledgers for test in ledger.tests])
    return list(map(judge.claim, claims))
