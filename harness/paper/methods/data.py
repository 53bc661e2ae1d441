"""The corpus and its split."""

from collections import Counter
from collections.abc import Iterator

from ...errors import plural
from ...leaderboard.entry import Entry
from ...leaderboard.formats.answer import and_list
from ...registry import installed
from ...results.records import RunRecord
from ..references import Bibliography
from ..selection import Selection
from ..sources import corpus_of, protocol_summary, task_title
from .wording import citing, paragraph, span

SYNTHETIC = "**The data are synthetic, and the scores mean nothing.** We used a stand-in for"


def data(selection: Selection, bibliography: Bibliography) -> str:
    def named(task: str) -> str:
        citation = corpus.citation if (corpus := corpus_of(task)) else ""
        keys = bibliography.cite(citation, installed().tasks.plugins.get(task))
        return citing(task_title(task), keys)

    record = selection.best.record
    if pair := record.pairing:
        corpora = f"{named(pair.source.task)} for fitting, and {named(pair.test.task)} for testing"
    else:
        corpora = named(record.identity.task)
    opening = SYNTHETIC if record.synthetic else "We used"
    return f"{opening} {corpora}. {paragraph(_samples(selection.best))}"


def _samples(entry: Entry) -> Iterator[str]:
    record, summary, target = entry.record, entry.summary, entry.record.target
    for side in (record.pairing.source, record.pairing.test) if record.pairing else ():
        if side.asked_classes:
            yield f"The classes of {side.task} were taken as {and_list(side.asked_classes)}."
        if side.left_out:
            yield f"Of {side.task}, we left out {and_list(side.left_out)}."
    size = plural(record.n_samples, "sample") + " in all" * bool(record.pairing)
    yield f"The data held {size} (fingerprint {record.identity.data_fingerprint})."
    tested = f"{summary.n_scored} {'people' if summary.by_sample else 'samples'}"
    if not summary.confusion:
        yield f"The target was {target.name}, a number. We tested {tested}."
        return
    sizes = (sum(counts) // len(entry.run.seeds) for counts in summary.confusion)
    classes = [f"{name} ({size})" for name, size in zip(target.classes, sizes, strict=True)]
    yield f"The target was {target.name}. We tested {tested}, of the classes {and_list(classes)}."
    if target.positive:
        yield f"The positive class was {target.positive}."


def split(entry: Entry) -> Iterator[str]:
    record, folds = entry.record, entry.record.truth
    protocol = f'"{record.identity.protocol}", version {record.identity.protocol_version}'
    yield f"The protocol was {': '.join(filter(None, [protocol, protocol_summary(record)]))}."
    if len(folds) == 1:
        yield "There was one test set."
    elif entry.stored_summary:
        yield f"There were {len(folds)} folds."
    else:
        sizes = span([len(fold.targets) for fold in folds])
        yield f"There were {len(folds)} folds, of {sizes} test samples each."
    yield (
        f"The tested samples formed {plural(entry.summary.n_groups, 'group')}. A group holds "
        "samples that are known to be dependent, such as one person's, or copies."
    )
    if len(folds) > 1 and not entry.stored_summary and not groups_in_several_folds(record):
        yield "No group was tested in more than one fold."
    if entry.summary.by_sample:
        yield "Each person was scored once, by the mean of the predictions for their samples."
    yield f"The split's digest is {record.identity.folds}."


def groups_in_several_folds(record: RunRecord) -> int:
    counts = Counter(group for fold in record.truth for group in set(fold.groups))
    return sum(count > 1 for count in counts.values())
