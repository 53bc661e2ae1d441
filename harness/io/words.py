"""What a word is, and where a sentence ends, in any script."""

# ruff: noqa: RUF001, RUF002 (other scripts)

import regex

# Unicode's line-breaking class SA holds Thai, Lao, Khmer, Burmese and their relatives.
_UNSPACED = r"[\p{L}&&[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Line_Break=SA}]]"
_LETTER = rf"[[\p{{L}}\p{{N}}_]--{_UNSPACED}]"
_MARK = r"[[\p{Mn}\p{Mc}]--[\ufe00-\ufe0f]]"  # not the selectors that turn a sign into an emoji
_INSIDE = rf"[{_LETTER}{_MARK}]"
_JOINT = rf"['’](?={_LETTER})|[\u200c\u200d]+"  # an apostrophe, or zero-width (non-)joiners

UNSPACED = regex.compile(rf"{_UNSPACED}{_MARK}*", regex.V1)
WORD = regex.compile(
    rf"{_LETTER}{_INSIDE}*(?:(?:{_JOINT}){_INSIDE}+)*|{UNSPACED.pattern}", regex.V1
)
# A full stop needs a space after it, as it is also a decimal point. 。, ।, ؟ and the like do not.
SENTENCE_END = regex.compile(
    r"""(?<![.!?…])[.!?…]+["'”’)\]]*(?:\s|$)"""
    r"|(?:[\p{Sentence_Terminal}។--[.!?．]]|(?<!\d)．)+[\p{Pe}\p{Pf}]*"
    rf"|(?<={UNSPACED.pattern})[!?]+|(?<=\p{{Greek}})[;\u037e]",  # the last is a question mark
    regex.V1,
)


def split_words(text: str) -> list[str]:
    """Split a text in any script into its words, as they are written.

    Vowel signs, other combining marks and joiners stay in their word. A contraction is one word,
    and a hyphen splits two. In a script without spaces, such as Chinese, Japanese or Thai, each
    character with its marks counts as a word.

    Parameters
    ----------
    text
        Any text.

    Examples
    --------
    >>> split_words("I can't sleep. नींद नहीं। 睡不着")
    ['I', "can't", 'sleep', 'नींद', 'नहीं', '睡', '不', '着']
    """
    return WORD.findall(text)


def word_spans(text: str) -> list[tuple[int, int]]:
    """Find where each word of `split_words` starts and ends.

    Parameters
    ----------
    text
        Any text.

    Examples
    --------
    >>> word_spans("so 难过")
    [(0, 2), (3, 4), (4, 5)]
    """
    return [word.span() for word in WORD.finditer(text)]


def split_sentences(text: str) -> list[str]:
    """Split a text in any script after each mark that ends a sentence.

    Parameters
    ----------
    text
        Any text. Pieces of it that hold no word are dropped.

    Examples
    --------
    >>> split_sentences("It is 2.5 km. 很远。太远了！")
    ['It is 2.5 km.', '很远。', '太远了！']
    """
    ends = [end.end() for end in SENTENCE_END.finditer(text)]
    pieces = (text[start:end] for start, end in zip([0, *ends], [*ends, None], strict=True))
    return [piece.strip() for piece in pieces if WORD.search(piece)]
