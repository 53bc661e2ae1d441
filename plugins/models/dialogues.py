"""The order of a dialogue's turns, which a model is given in any order."""

from collections import defaultdict

from harness import Inputs


def in_spoken_order(inputs: Inputs, *by: str) -> list[list[int]]:
    """Rows grouped by the inputs `by`, in turn order. The audio's hash or the text breaks ties."""
    together = defaultdict(list)
    contents = [audio.digest for audio in inputs.audio] if "audio" in inputs else inputs.text
    places = list(zip(inputs.turn_order, contents, strict=True))
    for row in sorted(range(len(inputs)), key=places.__getitem__):
        together[tuple(inputs[name][row] for name in by)].append(row)
    return sorted(together.values(), key=min)
