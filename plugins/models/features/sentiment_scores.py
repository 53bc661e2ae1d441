"""The words' sentiment scores: Verkholyak 2021, section 6.2.2."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from .sentiment_files import SentiWordNet, SentiWs
from .tagging import Token

Lemmas = Literal["never", "partial", "always"]  # partial: where the lexicon lacks the word itself

ENGLISH_NEGATIONS = frozenset({"no", "not", "n't", "never", "cannot", "neither", "nor"})
GERMAN_NEGATIONS = frozenset(
    {"nicht", "nie", "niemals", "weder", *(f"kein{e}" for e in ("", "e", "em", "en", "er", "es"))}
)


def sentiwordnet_scores(
    tokens: Sequence[Token],
    lexicon: SentiWordNet,
    *,
    part_of_speech: bool,
    lemmas: Lemmas,
    negation: bool,
) -> tuple[list[float], list[float]]:
    """The positive and the negative scores, without zeros. A negated one stays in its list."""
    found = []
    for token, sign in _signed(tokens, ENGLISH_NEGATIONS if negation else ()):
        if part_of_speech and not token.part_of_speech:
            continue  # "I" is not iodine, nor "in" an inch
        forms = {
            "never": [token.word],
            "partial": [token.word, token.lemma],
            "always": [token.lemma],
        }[lemmas]
        keys = ((form, token.part_of_speech if part_of_speech else "") for form in forms)
        positive, negative = next((lexicon[key] for key in keys if key in lexicon), (0, 0))
        found.append((sign * positive, sign * negative))
    return [p for p, _ in found if p], [n for _, n in found if n]


def sentiws_scores(tokens: Sequence[Token], lexicon: SentiWs, *, negation: bool) -> list[float]:
    """SentiWS lists inflections, so the tokens need no tags."""
    signed = _signed(tokens, GERMAN_NEGATIONS if negation else ())
    return [sign * score for token, sign in signed if (score := lexicon.get(token.word))]


def _signed(tokens: Sequence[Token], negations: Collection[str]) -> Iterator[tuple[Token, int]]:
    """A negation has no score of its own. It flips the sign of the next word's."""
    sign = 1
    for token in tokens:
        if token.word not in negations:
            yield token, sign
        sign = -1 if token.word in negations else 1
