"""How a model cuts texts into words.

A model decides when it is fitted, by `needs_any_script`, and keeps the answer as `any_script`.
Without it a word is a run of Python's word characters. That is right for most alphabets, and it
is how the published rows and the models saved in format 1 were fitted.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from unicodedata import name, normalize

from harness import split_words, word_spans

PLAIN_WORD = re.compile(r"\w+(?:'\w+)*")
QUOTING = 0.01  # up to this share of a corpus's texts may quote another script


def needs_any_script(texts: Iterable[str]) -> bool:
    """Whether the texts have words with marks or joiners, or words without spaces between them."""

    def is_miscut(text: str) -> bool:
        return words_of(text, any_script=True) != words_of(text)

    distinct = set(texts)
    beyond_ascii = [text for text in distinct if not text.isascii()]
    signs = {sign for sign in set("".join(beyond_ascii)) if is_miscut(f"a{sign}a")}
    suspects = (text for text in beyond_ascii if any(sign in text for sign in signs))
    return bool(signs) and sum(map(is_miscut, suspects)) > QUOTING * len(distinct)


def normalised(text: str) -> str:
    """In Unicode's NFC, with straight apostrophes."""
    return normalize("NFC", text).replace("’", "'")


def words_of(text: str, any_script: bool = False) -> list[str]:
    """In lower case, without punctuation. A contraction is one word, and a hyphen splits one."""
    return (split_words if any_script else PLAIN_WORD.findall)(normalised(text).lower())


def unbroken_runs(text: str) -> list[list[str]]:
    """The words that touch each other: one word, or characters of a script without spaces."""
    runs: list[list[str]] = []
    last = None
    for start, end in word_spans(text):
        if start != last:
            runs.append([])
        runs[-1].append(text[start:end])
        last = end
    return runs


def spaced(text: str) -> str:
    """With a space between any two words that touch."""
    spans = word_spans(text)
    cuts = sorted({start for start, _ in spans} & {end for _, end in spans})
    return " ".join(text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True))


def foreign_script(texts: Sequence[str], terms: Iterable[str]) -> str | None:
    """The script of most of the texts' letters, such as "Cyrillic", if no term is in it."""

    def scripts(text: str) -> Counter[str]:
        found: Counter[str] = Counter()
        for letter, count in Counter(filter(str.isalpha, text)).items():
            found[name(letter, "unknown").split()[0]] += count
        return found

    used, known = scripts("".join(texts)), scripts("".join(terms))
    if 2 * sum(used[script] for script in known) >= used.total():
        return None
    main = used.most_common(1)[0][0]
    return None if main in known else {"CJK": "Han"}.get(main, main.title())
