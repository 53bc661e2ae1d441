"""Checking an EDF or BDF file for truncation, and reading its channels' units.

mne reads a truncated file as a short one and keeps the units private. edfio has both, but decodes
all of a BDF file to get them, whatever its size and however few channels are wanted.
"""

from pathlib import Path

from ..errors import BenchError

_BLOCK = 256  # bytes of the fixed header, and of each channel's
_UNKNOWN_LENGTH = -1  # of a recording that was not closed
_ANNOTATIONS = {"EDF Annotations", "BDF Annotations"}

# mne turns these spellings into volts, and leaves the values of any other unit as they are.
_CONVERTED_BY_MNE = {"uV", "µV", "\x83\xcaV", "mV"}
_MICROVOLTS = {"v": 1e6, "mv": 1e3, "nv": 1e-3}
# In lower case, and with both kinds of µ as UTF-8 that is read as Latin-1.
_MICROVOLTS |= dict.fromkeys(["uv", "µv", "âµv", "î¼v", "microv", "uvolt", "uvolts", "microvol"], 1)


def microvolts_per_unit(path: Path) -> list[float | None]:
    """For each channel, the factor from mne's values to microvolts, if it states a voltage."""
    with path.open("rb") as file:
        head = file.read(_BLOCK)
        count = int(head[252:].strip(b"\0"))
        table = file.read(max(count, 0) * _BLOCK).decode("latin-1")

    def field(offset: int, width: int) -> list[str]:
        starts = range(offset * count, (offset + width) * count, width)
        return [table[start : start + width].strip(" \0") for start in starts]

    is_bdf = head.startswith(b"\xffBIOSEMI")
    if is_bdf != (path.suffix.lower() == ".bdf"):
        raise BenchError(f"holds {'BDF' if is_bdf else 'EDF'} data: rename it to say so")
    if count > 0 and set(field(0, 16)) <= _ANNOTATIONS:
        raise BenchError("holds only annotations, such as sleep stages: give the recording itself")
    record = sum(map(int, field(216, 8))) * (3 if is_bdf else 2)
    held, rest = divmod(path.stat().st_size - _BLOCK * (count + 1), record)
    stated = int(head[236:244].strip(b"\0"))
    if held < stated:
        raise BenchError(f"is truncated: it holds {held} of its {stated} data records")
    if stated == _UNKNOWN_LENGTH and rest:
        raise BenchError("is truncated: it ends in the middle of a data record")
    return [
        1e6 if unit in _CONVERTED_BY_MNE else _MICROVOLTS.get(unit.lower())
        for label, unit in zip(field(0, 16), field(96, 8), strict=True)
        if label not in _ANNOTATIONS
    ]
