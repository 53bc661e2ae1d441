"""Which of a file's channels are EEG. Any other may reveal the label, as a trigger line does."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ..errors import BenchError

_INTRACRANIAL = {"ecog", "seeg", "dbs"}  # their contacts have no standard names

# The 10-20 system and its extensions, old (T3) and new (T7), with ears and mastoids; then the
# grids of BioSemi (A1 to H32) and EGI (E1 to E256).
_ELECTRODE = (
    r"(?:(?:n|nfp|fp|afp|af|aff|f|ff[ct]|f[ct]|fcc|ftt|[ct]|ccp|ttp|[ct]p|cpp|tpp|p|p[cfo]|ppo|poo"
    r"|o|oi|i|it|cb|sp|m)(?:z|[1-9]|1[0-2])(?:[hap]|'{1,2})?"
    r"|[a-h](?:[1-9]|[12]\d|3[0-2])|e[1-9]\d{0,2})"
)
_REFERENCE = (
    rf"(?:ref\w*|le|re|lm|ar|avg?|ave|avr|car|cle|cms|gnd|cs2|a12|[am]1\+?[am]2|{_ELECTRODE})"
)
_PREFIX = r"(?:(?:eeg|raw|pol)[ ._:-]*)?"
# A reference, the number that mne gives to a repeated name, and a unit.
_SUFFIX = rf"(?:[ _:/-]*{_REFERENCE})?(?:-\d)?(?:[ _]*[(\[]?[uµμm]?v[)\]]?)?"
_NAMED = re.compile(rf"{_PREFIX}({_ELECTRODE}){_SUFFIX}")
_NUMBERED = re.compile(
    rf"(?:{_PREFIX}(?:(?:ch|chan|channel|electrode|[vx])[ ._#-]*)?\d+|eeg|eeg ?\(sec\)){_SUFFIX}"
)
_EYES = {"e1", "e2"}  # in sleep studies
_LETTERED_MIDLINE = {"bz", "dz", "ez", "hz"}  # alone, Hz is more likely a column of rates
_NUMBERED_PER_NAMED = 4  # a numbered cap names few electrodes, such as Cz and the mastoids

# The four electrodes of the 10-20 system that the 10-10 system renamed.
_OLD_NAMES = {"t7": "t3", "t8": "t4", "p7": "t5", "p8": "t6"}
_NEW_NAME = re.compile(rf"(?<![a-z])(?:{'|'.join(_OLD_NAMES)})(?![\dh])")  # not FT7, or T7h


def channel_key(channel: str) -> str:
    """One spelling for "EEG Fp1", "FP1" and "Fp1."."""
    return channel.strip(" .").lower().removeprefix("eeg ")


def common_names(channels: Iterable[str], *montages: Iterable[str]) -> list[str]:
    """Each channel's key, with T7, T8, P7 and P8 as T3, T4, T5 and T6, also within "F7-T7".

    Nothing is renamed if two channels of a montage would then share a name, as the contacts T3
    and T7 of a depth electrode would.
    """
    keys, spellings = [*map(channel_key, channels)], [{*map(channel_key, m)} for m in montages]
    stay_apart = all(len({*map(_with_old_names, each)}) == len(each) for each in spellings)
    return [*map(_with_old_names, keys)] if stay_apart else keys


def _with_old_names(key: str) -> str:
    return _NEW_NAME.sub(lambda name: _OLD_NAMES[name[0]], key)


def find_channels(recorded: Sequence[str], wanted: Sequence[str]) -> list[int]:
    """The position in `recorded` of each wanted channel, however either spells it."""
    names, keys = (common_names(each, recorded, wanted) for each in (recorded, wanted))
    has = f"Its channels are {', '.join(recorded) or 'not named'}"
    if missing := {name for name, key in zip(wanted, keys, strict=True) if key not in names}:
        raise BenchError(f"has no channel {', '.join(sorted(map(channel_key, missing)))}. {has}")
    if any(names.count(key) > 1 for key in keys):
        raise BenchError(f"has channels whose names cannot be told apart. {has}")
    return [names.index(key) for key in keys]


def choose_channels(types: Mapping[str, str], wanted: Sequence[str]) -> list[str]:
    """The file's own names for the channels to read, in the order of their common names.

    `types` has mne's type for each channel, which is "eeg" wherever the file states none.
    """
    recorded = [*types]
    if not (wanted := wanted or [*_known_as_eeg(types)]):
        raise BenchError(
            "has no channel known to be EEG: name some with --eeg-channels. "
            f"Its channels are {', '.join(recorded)}"
        )
    order = [re.sub(r"\d+", lambda n: n[0].zfill(9), key) for key in common_names(types, types)]
    rows = sorted({*find_channels(recorded, wanted)}, key=lambda row: (order[row], row))
    return [recorded[row] for row in rows]


def _known_as_eeg(types: Mapping[str, str]) -> set[str]:
    intracranial = {channel_key(name) for name, kind in types.items() if kind in _INTRACRANIAL}
    candidates = [channel_key(name) for name, kind in types.items() if kind == "eeg"]
    electrodes = {key: match[1] for key in candidates if (match := _NAMED.fullmatch(key))}
    is_grid = any(re.fullmatch(r"e\d+", name) for name in {*electrodes.values()} - _EYES)
    named = intracranial | {key for key, name in electrodes.items() if is_grid or name not in _EYES}
    if len(midline := _LETTERED_MIDLINE & {*candidates}) > 1:
        named |= midline
    numbered = {key for key in candidates if _NUMBERED.fullmatch(key)}
    return named | numbered if len(numbered) > _NUMBERED_PER_NAMED * len(named) else named
