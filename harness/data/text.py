"""Reading a user's text file."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from math import inf
from pathlib import Path

from ..errors import BenchError

# In order of precedence: nearly any bytes are valid cp1252. UTF-16 counts only with its BOM.
_ENCODINGS = ["utf_16", "utf_8", "cp1252"]
_MARKS = (BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)


def read_text(path: Path) -> str:
    """The file's text, with `\\n` for line ends. The caller adds the file's name to an error."""
    from charset_normalizer import from_bytes

    try:
        content = path.read_bytes()
    except OSError as error:
        raise BenchError(f"cannot be read: {error.strerror}") from error
    # No threshold: how tidy a text looks must not decide how it is read.
    readings = from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False
    )
    reading = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if reading is None or (content.startswith(_MARKS) and not reading.bom):
        raise BenchError("is not text in UTF-8, UTF-16 or Windows-1252: save it as UTF-8")
    return unix_line_ends(str(reading))


def unix_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
