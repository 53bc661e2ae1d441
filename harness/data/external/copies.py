"""Refusing test samples that the training corpus has too."""

from collections.abc import Hashable, Sequence

from ...errors import Problems, plural
from ..manifest.copies import copy_links
from ..manifest.labels import Labels
from ..manifest.segments import whole_digests
from ..manifest.table import ManifestRow
from ..samples import Sample
from .inputs import Part

_EXAMPLES = 3


def check_copies(source: Part, test: Part, as_read: Sequence[Sample], problems: Problems) -> None:
    """`as_read` is the samples of both, from before their recordings were brought to one form."""
    keys = _keys([*source.samples, *test.samples], as_read)
    originals = {key: s.origin for s, own in zip(source.samples, keys, strict=False) for key in own}
    copies = sorted(
        f"{sample.origin} = {min(found)}"
        for sample, own in zip(test.samples, keys[len(source.samples) :], strict=True)
        if (found := [originals[key] for key in own if key in originals])
    )
    if copies:
        problems.add(
            f"{test.name} has {plural(len(copies), 'sample')} that {source.name} has too, nearly "
            f"so or from the same recording, such as {'; '.join(copies[:_EXAMPLES])}. Remove them "
            "from one of the two"
        )


def _keys(samples: Sequence[Sample], as_read: Sequence[Sample]) -> list[list[Hashable]]:
    """Samples that share a key are copies, by the rules for a manifest's split column."""
    inputs = {ManifestRow(sample.origin, {}): sample.inputs for sample in samples}
    links = copy_links(inputs, Labels(dict.fromkeys(inputs), {}), has_people=False, has_split=True)
    return [
        [(link.what, link.names[row]) for link in links if link.required and row in link.names]
        + [*whole_digests(sample.inputs.values())]
        for row, sample in zip(inputs, as_read, strict=True)
    ]
