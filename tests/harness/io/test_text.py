import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from harness.errors import BenchError
from harness.io.text import read_text


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "post.txt"

    def read(content):
        path.write_bytes(content)
        return read_text(path)

    return read


# UTF-16 that starts with NUL has the byte order mark of UTF-32.
TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff")).filter(
    lambda text: not text.startswith("\0")
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@given(text=TEXTS)
@example(text="")
@example(text="mojibake stays: â€™ Ã©")
@example(text="# coding: cp1252\né")
@example(text="+/v8 é")
def test_unicode_comes_back_as_written(read, encoding, text):
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "text",
    [
        "é",
        "óþægilegt",
        "ääää",
        "perché è così",
        "id;label\n1;müde",
        "“€5” – it’s…",
        "a" * 9000 + "ß" + "b" * 9000,
    ],
)
def test_windows_text_however_short(read, text):
    assert read(text.encode("cp1252")) == text


def test_line_ends_do_not_matter(read):
    assert read(b"a\r\nb\rc\n") == "a\nb\nc\n"


@pytest.mark.parametrize("content", [b"\x81\x8d\xff", b"\xef\xbb\xbfcaf\xe9", b"\xff\xfea\x00b"])
def test_other_bytes_are_refused(read, content):
    with pytest.raises(BenchError, match="save it as UTF-8"):
        read(content)


def test_every_real_post(real_data):
    posts = list(real_data("depression_mixed").glob("*/mixed_*/*.txt"))
    legacy = 0
    for post in posts:
        try:
            expected = post.read_text("utf-8-sig")
        except UnicodeDecodeError:
            expected, legacy = post.read_text("cp1252"), legacy + 1
        assert read_text(post) == expected, post.name
    assert (len(posts), legacy) == (2821, 12)


OTHER_SCRIPTS = {
    "windows-1251": "Я плохо сплю",
    "cp1253": "Δεν κοιμάμαι καλά",
    "cp1256": "لا أنام جيدا",
    "GBK": "我晚上睡不好",
    "euc-kr": "잠을 못 자요",
}


@pytest.mark.parametrize(("encoding", "text"), OTHER_SCRIPTS.items())
def test_another_script_is_refused_until_its_encoding_is_named(tmp_path, encoding, text):
    path = tmp_path / "post.txt"
    path.write_bytes(text.encode(encoding))
    with pytest.raises(BenchError, match=r"Windows-1252.*--encoding"):
        read_text(path)
    assert read_text(path, encoding) == text
    path.write_bytes(text.encode())
    assert read_text(path, encoding) == text


def test_an_unknown_encoding_is_refused(tmp_path):
    (tmp_path / "post.txt").write_text("a")
    with pytest.raises(BenchError, match="'russian', which is no known encoding"):
        read_text(tmp_path / "post.txt", "russian")
