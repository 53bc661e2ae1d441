"""Which of a file's channels are EEG. Any other may reveal the label, as a trigger line does."""

import re
from collections.abc import Mapping, Sequence

from ..errors import BenchError

_INTRACRANIAL = {"ecog", "seeg", "dbs"}  # their contacts have no standard names

# The 10-20 system and its extensions, old (T3) and new (T7), with ears and mastoids; then the
# grids of BioSemi (A1 to H32) and EGI (E1 to E256).
_ELECTRODE = (
    r"(?:(?:n|nfp|fp|afp|af|aff|f|ff[ct]|f[ct]|fcc|ftt|[ct]|ccp|ttp|[ct]p|cpp|tpp|p|p[cfo]|ppo|poo"
    r"|o|oi|i|it|cb|sp|m)(?:z|[1-9]|1[0-2])(?:[hap]|'{1,2})?"
    r"|[a-h](?:z|[1-9]|[12]\d|3[0-2])|e[1-9]\d{0,2})"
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
_NUMBERED_PER_NAMED = 4  # a numbered cap names few electrodes, such as Cz and the mastoids


def channel_key(channel: str) -> str:
    """One spelling for "EEG Fp1", "FP1" and "Fp1."."""
    return channel.strip(" .").lower().removeprefix("eeg ")


def choose_channels(types: Mapping[str, str], wanted: Sequence[str]) -> list[str]:
    """The file's own names for the channels to read, in order of name.

    `types` has mne's type for each channel, which is "eeg" wherever the file states none.
    """
    keys = {*map(channel_key, wanted)} or _known_as_eeg(types)
    has = f"Its channels are {', '.join(types)}"
    if not keys:
        raise BenchError(f"has no channel known to be EEG: name some with --eeg-channels. {has}")
    if missing := sorted(keys.difference(map(channel_key, types))):
        raise BenchError(f"has no channel {', '.join(missing)}. {has}")
    names = [name for name in types if channel_key(name) in keys]
    if len(names) > len(keys):
        raise BenchError(f"has channels whose names cannot be told apart. {has}")
    return sorted(
        names, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), channel_key(name))
    )


def _known_as_eeg(types: Mapping[str, str]) -> set[str]:
    intracranial = {channel_key(name) for name, kind in types.items() if kind in _INTRACRANIAL}
    candidates = [channel_key(name) for name, kind in types.items() if kind == "eeg"]
    electrodes = {key: match[1] for key in candidates if (match := _NAMED.fullmatch(key))}
    is_grid = any(re.fullmatch(r"e\d+", name) for name in {*electrodes.values()} - _EYES)
    named = intracranial | {key for key, name in electrodes.items() if is_grid or name not in _EYES}
    numbered = {key for key in candidates if _NUMBERED.fullmatch(key)}
    return named | numbered if len(numbered) > _NUMBERED_PER_NAMED * len(named) else named
