"""Reading a user's text file."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from math import inf
from pathlib import Path

from ..errors import BenchError

WESTERN = "cp1252"

_BYTE_ORDER_MARKS = (BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)
# Cyrillic, Greek, Arabic or Chinese bytes decode as cp1252 without error, into runs of accented
# letters that no Western language has.
_GARBLED = re.compile(r"([À-ÿ])(?!\1)[¡-ÿ]{3,}")
_ADVICE = "save it as UTF-8 or, for a manifest, name the encoding with --encoding"


def read_text(path: Path, encoding: str | None = None) -> str:
    r"""Read a text file, with `\n` for every kind of line end.

    Parameters
    ----------
    path
        A file in UTF-8, in UTF-16 with a byte order mark, or in `encoding`.
    encoding
        The encoding of a file that is not Unicode, such as "cp1251". By default Windows-1252.

    Raises
    ------
    BenchError
        If the file cannot be read or decoded. The caller adds the file's name.

    Examples
    --------
    >>> with problems.at("post.txt"):
    ...     text = read_text(folder / "post.txt")
    """
    return decode_file(path, encoding)[0]


def decode_file(path: Path, encoding: str | None = None) -> tuple[str, str]:
    """The file's text, and the encoding that it was read in."""
    from charset_normalizer import from_bytes

    try:
        content = path.read_bytes()
    except OSError as error:
        raise BenchError(f"cannot be read: {error.strerror}") from error
    # The first encoding that decodes the file wins, not the one that the library finds likeliest:
    # its guess is wrong for many short Western texts, and could change with its version.
    allowed = ["utf_16", "utf_8", _canonical_name(encoding or WESTERN)]
    matches = from_bytes(content, cp_isolation=allowed, threshold=inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: allowed.index(match.encoding), default=None)
    if match is None or (content.startswith(_BYTE_ORDER_MARKS) and not match.bom):
        raise BenchError(f"is not text in UTF-8, UTF-16 or {encoding or 'Windows-1252'}: {_ADVICE}")
    text = unix_line_ends(str(match))
    if not encoding and match.encoding == WESTERN and (garbled := _GARBLED.search(text)):
        raise BenchError(
            f"is not UTF-8, and as Windows-1252 it reads {garbled[0][:20]!r}: {_ADVICE}, such as "
            "cp1251 (Cyrillic), cp1253 (Greek) or gbk (Chinese)"
        )
    return text, match.encoding


def unix_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _canonical_name(encoding: str) -> str:
    from charset_normalizer.utils import iana_name

    try:
        return iana_name(encoding)
    except ValueError:
        raise BenchError(f"cannot be read as {encoding!r}, which is no known encoding") from None
