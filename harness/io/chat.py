"""CHAT transcripts: what the participant said, and who speaks when."""

# ruff: noqa: RUF001 (CHAT's symbols are not look-alikes typed by mistake)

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
# Events (&=laughs), the ends of long ones (&{l=laugh), and another speaker's interjections
# (&*INV:mhm), without any terminator.
_NOT_THEIR_WORDS = re.compile(r"&[=*{}][^\s<>\[\].?!]+")
# How something was said. Most of these are the symbols of conversation analysis.
_DELIVERY = re.compile(
    r"[⌈⌉⌊⌋][2-9]?"  # overlaps, which may be numbered
    r"|\+?[≈≋]|[⇗↗→↘⇘∞≡]"  # latching, and intonation at the end of a phrase
    r"|[↑↓↻ˈˌ≠∾⁑⤇⤆]"  # pitch, stress, blocks and articulation within a word
    r"|[∆∇°◉▁▔⁎⁇☺♋∬∮§〔〕]\ufe0f?"  # around a stretch: tempo, loudness and voice quality
    r"|∙(?:h+\b)?"  # a breath
    r"|(?<![Ͱ-Ͽἀ-῿])[ΫἩ](?![Ͱ-Ͽἀ-῿])"  # a yawn and a laugh, but letters in a Greek word
    r"|(?<!\S)(?:\^|#+(?!\S))"  # a block before a word, and the pauses of older corpora
)
# Conversation analysis ends an utterance with its intonation: falling, rising high, or unfinished.
_TERMINATORS = {"↘": ".", "⇘": ".", "⇗": "?", "↗": "+...", "→": "+..."}
_FINAL_TONE = re.compile(rf"[{''.join(_TERMINATORS)}](?=[^\w.?!\[>]*$)")
_STUTTER = re.compile(r"↫([^↫\s]*)↫")  # the repeated part of a word: ↫b-b↫ball
# Marks pass through pylangacq as words, so that a [/] after one does not reach the word before.
_OMITTED = "benchomitted"
_PAUSE_WORD = "benchpause"


@dataclass(frozen=True)
class Chat:
    """A transcript without its headers, which may hold the diagnosis.

    `text` is the participant's words, cleaned. `spoken` keeps fillers, repetitions (also
    within a word, as `b-b-ball`), retracings, `xxx` for what was unintelligible, and pause marks
    such as `(.)` and `(1.5)`. Neither has marks of prosody or events.
    """

    text: str
    spoken: str
    turns: tuple[Turn, ...]
    synthetic: bool


def read_chat(path: Path, speaker: str | None = None, encoding: str | None = None) -> Chat:
    """Read a CHAT transcript without its headers, which may hold the diagnosis.

    Parameters
    ----------
    path
        A `.cha` file. The caller adds its name to an error.
    speaker
        The code of the participant, such as "CHI". By default PAR, or else the only speaker who
        is not an investigator.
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
    codes = {code for code, _ in utterances}
    participant = speaker.strip("*: ").upper() if speaker else _participant(codes, content)
    own = [_without_marks(line) for code, line in utterances if code == participant]
    text = _cleaned(own)
    if not text:
        advice = ": choose one with --chat-speaker" if codes - {participant} else ""
        speakers = ", ".join(sorted(codes)) or "none"
        raise BenchError(
            f"has no words spoken by *{participant} (its speakers: {speakers}){advice}"
        )
    turns = tuple(
        Turn(min(times) / 1000, max(times) / 1000, code == participant)
        for code, line in utterances
        if (times := [int(ms) for bullet in _BULLET.findall(line) for ms in bullet])
    )
    return Chat(text, _as_spoken(own), turns, SYNTHETIC_MARK in content)


def _participant(codes: set[str], content: str) -> str:
    """PAR, unless the file has none and only one speaker can be meant.

    One who is listed but silent still counts: a mute child's words are not the mother's.
    """
    listed = ",".join(
        tier.partition(":")[2]
        for tier in _TIER.findall(content)
        if tier.startswith("@Participants")
    ).upper()
    roles = {words[0]: words[-1] for entry in listed.split(",") if (words := entry.split())}
    candidates = {
        code
        for code in {*codes, *roles}
        if code not in {"INV", "EXP"} and roles.get(code) != "INVESTIGATOR"
    }
    return candidates.pop() if len(candidates) == 1 and "PAR" not in codes else "PAR"


def _without_marks(line: str) -> str:
    line = _FINAL_TONE.sub(
        lambda tone: f" {_TERMINATORS[tone[0]]} ", _BULLET.sub("", line), count=1
    )
    return _NOT_THEIR_WORDS.sub(f"{_OMITTED} ", _DELIVERY.sub("", line))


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
    lines = [_STUTTER.sub("", line) for line in lines]
    utterances = ([token.word for token in parsed.tokens] for parsed in _parse(lines))
    return " ".join(map(_plain_spelling, _spoken_tokens(utterances)))


def _as_spoken(lines: list[str]) -> str:
    """pylangacq drops pauses, so each passes through it as a numbered word."""
    pauses: dict[str, str] = {}

    def placeholder(pause: re.Match[str]) -> str:
        word = f"{_PAUSE_WORD}{len(pauses)}"
        pauses[word] = pause[0]
        return f" {word} "

    lines = [_STUTTER.sub(_repetition, line) for line in lines]
    parsed = _parse([_PAUSE.sub(placeholder, line) for line in lines])
    words = _spoken_tokens(utterance.audible.split() for utterance in parsed)
    return " ".join(pauses.get(word) or _plain_spelling(word) for word in words)


def _repetition(stutter: re.Match[str]) -> str:
    """Joined to its word by hyphens: b-b-ball, like-ike."""
    before, after = stutter.string[: stutter.start()][-1:], stutter.string[stutter.end() :][:1]
    return "-" * before.isalpha() + stutter[1].strip("-") + "-" * after.isalpha()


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
    word = re.sub(r"(?<=\w)\$[a-z:]+$|↫", "", word)  # a part of speech, as in dog$n
    return re.sub(r"(?<=\w)[_+](?=\w)", " ", re.sub(r"(?<=\w)[:^]+", "", word))
