"""CHAT transcripts: what the participant said, and who speaks when."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import BenchError
from .synthetic import SYNTHETIC_MARK
from .text import read_text
from .turns import Turn

_TIER = re.compile(r"^\S.*(?:\n(?:[ \t].*)?$)*", re.MULTILINE)  # with its continuation lines
_MAIN_TIER = re.compile(r"\*([^\s:]+):(.*)", re.DOTALL)
_BULLET = re.compile(r"\x15(?:[^\x15]*_)?(\d+)_(\d+)-?\x15")
_PAUSE = re.compile(r"\((?:\.{1,3}|(?:\d+:)?\d+\.\d*)\)")
# Events (&=laughs) and another speaker's interjections (&*INV:mhm), without any terminator.
_NOT_THEIR_WORDS = re.compile(r"&[=*][^\s<>\[\].?!]+")
# Marks pass through pylangacq as words, so that a [/] after one does not reach the word before.
_OMITTED = "benchomitted"
_PAUSE_WORD = "benchpause"


@dataclass(frozen=True)
class Chat:
    """A transcript without its headers, which may hold the diagnosis.

    `text` is the participant's words, cleaned. `spoken` keeps fillers, repetitions, retracings,
    `xxx` for what was unintelligible, and pause marks such as `(.)` and `(1.5)`.
    """

    text: str
    spoken: str
    turns: tuple[Turn, ...]
    synthetic: bool


def read_chat(path: Path, participant: str = "PAR", encoding: str | None = None) -> Chat:
    """Read a CHAT transcript without its headers, which may hold the diagnosis.

    Parameters
    ----------
    path
        A `.cha` file. The caller adds its name to an error.
    participant
        The code of the speaker whose words are wanted.
    encoding
        As for `read_text`.

    Returns
    -------
    Chat
        The inputs `text`, `spoken` and `turns`, and whether the file is `synthetic`.

    Examples
    --------
    >>> chat = read_chat(folder / "S001.cha")
    >>> inputs = {"text": chat.text, "spoken": chat.spoken, "turns": chat.turns}
    """
    content = read_text(path, encoding)
    utterances = _utterances(content)
    own = [line for speaker, line in utterances if speaker == participant.upper()]
    own = [_NOT_THEIR_WORDS.sub(f"{_OMITTED} ", _BULLET.sub("", line)) for line in own]
    text = _cleaned(own)
    if not text:
        speakers = ", ".join(sorted({speaker for speaker, _ in utterances})) or "none"
        raise BenchError(f"has no words spoken by *{participant} (its speakers: {speakers})")
    turns = tuple(
        Turn(min(times) / 1000, max(times) / 1000, speaker == participant.upper())
        for speaker, line in utterances
        if (times := [int(ms) for bullet in _BULLET.findall(line) for ms in bullet])
    )
    return Chat(text, _as_spoken(own), turns, SYNTHETIC_MARK in content)


def _utterances(content: str) -> list[tuple[str, str]]:
    """Each main tier's speaker and line. Headers and dependent tiers are dropped."""
    content = re.sub(r"(?m)^[ \t]+(?=\*\w+:|%\w+:|@[A-Z])", "", content)
    if "@Begin" in content and "@End" not in content:
        raise BenchError("is truncated: it has no @End line")
    utterances = []
    for tier in _TIER.finditer(content):
        if tier[0].startswith(("@", "%")):
            continue
        main = _MAIN_TIER.fullmatch(tier[0])
        error = _syntax_error(main[2]) if main else "starts with none of *NAME:, %, @ and a tab"
        if error or not main:
            number = content.count("\n", 0, tier.start()) + 1
            raise BenchError(f"is not valid CHAT: line {number} {error}")
        utterances.append((main[1].upper(), " ".join(main[2].split())))
    return utterances


def _syntax_error(line: str) -> str | None:
    """An error in an utterance that pylangacq would accept, silently losing words."""
    if "\x15" in _BULLET.sub("", line):
        return "has a broken time bullet"
    unannotated = re.sub(r"\[[^\[\]]*\]|\+<", "", line)
    if re.search(r"[\[\]]", unannotated) or unannotated.count("<") != unannotated.count(">"):
        return "has an unmatched bracket"
    return None


def _cleaned(lines: list[str]) -> str:
    utterances = ([token.word for token in parsed.tokens] for parsed in _parse(lines))
    return " ".join(map(_plain_spelling, _spoken_tokens(utterances)))


def _as_spoken(lines: list[str]) -> str:
    """pylangacq drops pauses, so each passes through it as a numbered word."""
    pauses: dict[str, str] = {}

    def placeholder(pause: re.Match[str]) -> str:
        word = f"{_PAUSE_WORD}{len(pauses)}"
        pauses[word] = pause[0]
        return f" {word} "

    parsed = _parse([_PAUSE.sub(placeholder, line) for line in lines])
    words = _spoken_tokens(utterance.audible.split() for utterance in parsed)
    return " ".join(pauses.get(word) or _plain_spelling(word) for word in words)


def _spoken_tokens(utterances: Iterable[list[str]]) -> Iterator[str]:
    """The tokens of those utterances that are more than punctuation. `www` is untranscribed."""
    for tokens in utterances:
        kept = [token for token in tokens if token not in {_OMITTED, "www"}]
        if any(character.isalnum() for token in kept for character in token):
            yield from kept


def _parse(lines: list[str]) -> list[Any]:
    import pylangacq

    # Without %mor tiers there is no mismatch that could cost an utterance, and without `strict`
    # the conventions of older corpora, such as &uh, pass.
    tiers = "".join(f"*PAR:\t{line}\n" for line in lines if line.strip())
    return list(pylangacq.CHAT.from_strs([tiers], strict=False, parallel=False).utterances())


def _plain_spelling(word: str) -> str:
    """A word or terminator in ordinary spelling."""
    if word == "+...":
        return "..."
    if re.fullmatch(r"\+\W*[.?!]", word):
        return word[-1]
    if word in {"‡", "„"}:
        return ","
    return re.sub(r"(?<=\w)[_+](?=\w)", " ", re.sub(r"(?<=\w)[:^]+", "", word))
