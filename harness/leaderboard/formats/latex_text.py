"""Any text as ASCII that pdfLaTeX sets in its default fonts, with no package."""

import re
import unicodedata
from collections.abc import Iterable
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

from ...escaping import code_points, visible


def _commands(characters: Iterable[str], names: str, form: str = r"$\{}$") -> dict[str, str]:
    return dict(zip(characters, map(form.format, names.split()), strict=True))


def _greek(case: str, names: str) -> list[str]:
    return [unicodedata.lookup(f"GREEK {case} LETTER {name}") for name in names.split()]


SMALL_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega"
)
CAPITAL_GREEK = "Gamma Delta Theta Xi Pi Sigma Upsilon Phi Psi Omega"
ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
ACCENTED = {
    letter: rf"{{\{command}{{{base}}}}}".replace("{i}", r"{\i}")
    for base in ascii_letters
    for accent, command in ACCENTS.items()
    if len(letter := unicodedata.normalize("NFC", base + accent)) == 1
}
SPELLING = {
    **ACCENTED,
    **{character: "\\" + character for character in "&%#_{}"},
    # After a `\\`, the first three would be its options. The last would join a ! or a ? before it.
    **{character: f"{{{character}}}" for character in "[]*`"},
    **_commands("\\<>|", "backslash less greater bar", r"\text{}{{}}"),
    **_commands("~^", "~ ^", r"\{}{{}}"),
    **_commands("ßæÆœŒøØłŁ\u0131", "ss ae AE oe OE o O l L i", r"{{\{}}}"),
    **_commands(_greek("SMALL", SMALL_GREEK), SMALL_GREEK),
    **_commands(_greek("CAPITAL", CAPITAL_GREEK), CAPITAL_GREEK),
    **_commands("λΛµ$±×÷·≤≥≠≈∞", "lambda Lambda mu $ pm times div cdot leq geq neq approx infty"),
    **_commands("→←↔↑↓†‡…", "to gets leftrightarrow uparrow downarrow dagger ddagger ldots"),
    **_commands("°¹²³₀₁₂₃−", r"^\circ ^1 ^2 ^3 _0 _1 _2 _3 -", "${}$"),
    **_commands('–—\u2018’“”"\u00a0', "-- --- ` ' `` '' '' ~", "{{{}}}"),
}
# In em, and no less than in Computer Modern, which is a wide font.
WIDTHS = {
    **dict.fromkeys(ascii_lowercase, 0.56),
    **dict.fromkeys(ascii_uppercase + "±−", 0.8),
    **dict.fromkeys(digits + "aceogsz_", 0.5),
    **dict.fromkeys("frt()", 0.4),
    **dict.fromkeys(" .,:;-ijl[]", 0.34),
}
WIDEST = 1.05
BREAK = r"\allowbreak{}"


def can_set(character: str) -> bool:
    return character.isascii() or character in SPELLING


def escape(text: str) -> str:
    """A character that the default fonts lack, such as a Chinese one, becomes its code point."""
    return _spelt(_settable(text))


def breakable(text: str, room: float) -> str:
    """Escaped, and such that a word wider than `room` em can be broken across lines."""

    def broken(word: str) -> str:
        if width(word) <= room:
            return _spelt(word)
        parts = re.findall(r".+?(?:[-_/.,:=\]]+|$)", word)
        pieces = (piece for part in parts for piece in ([part] if width(part) <= room else part))
        return BREAK.join(map(_spelt, pieces))

    return " ".join(map(broken, _settable(text).split(" ")))


def width(text: str) -> float:
    """An upper bound, in em."""
    return sum(
        WIDEST if character in "mwMW" else WIDTHS.get(character, WIDEST)
        for character in _settable(text)
    )


def _settable(text: str) -> str:
    return code_points(visible(text), keep=can_set)


def _spelt(text: str) -> str:
    parts = re.split("-(?=-)", text)  # two hyphens would become a dash
    return "-{}".join("".join(SPELLING.get(each, each) for each in part) for part in parts)
