import io
import re
import stat
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.errors import BenchError, Problems
from harness.io import archives
from harness.io.files import CorpusFiles, one_per_key

PATTERN = r"(cc|cd)/(S\d)\.txt"
CORPUS = {"corpus/cc/S1.txt": b"one", "corpus/cd/S2.TXT": b"two"}
FOUND = [("S1", b"one"), ("S2", b"two")]


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("BENCH_CACHE_DIR", str(folder))
    return folder


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, mode="w:gz", links=()):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, target, kind in links:
            info = tarfile.TarInfo(name)
            info.type, info.linkname = kind, target
            archive.addfile(info)
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def found(root):
    return sorted((f.match[2], f.path.read_bytes()) for f in CorpusFiles(root).find(PATTERN))


def unpacked(cache):
    return [path for path in cache.glob("unpacked/*/*") if path.is_dir()]


CLUTTER = {"__MACOSX/cc/S1.txt": b"", ".git/cc/S3.txt": b"", "acc/S4.txt": b"", "cc/S5.txt~": b""}
LAYOUTS = {
    "folder": CORPUS,
    "nested": {f"a/corpus/{name}": content for name, content in CORPUS.items()},
    "clutter": CORPUS | CLUTTER,
    "zip": {"c.ZIP": zipped(CORPUS | CLUTTER)},
    "zip from Windows": {"c.zip": zipped({k.replace("/", "\\"): v for k, v in CORPUS.items()})},
    "tar": {"c.tar": tarred(CORPUS, "w")},
    "tgz": {"c.tgz": tarred(CORPUS)},
    "zip in tar": {"all.tar.gz": tarred({"inner/c.zip": zipped(CORPUS)})},
    "flat zips": {"cc.zip": zipped({"S1.txt": b"one"}), "cd.zip": zipped({"S2.txt": b"two"})},
    "zip beside its copy": CORPUS | {"c.zip": zipped(CORPUS)},
    "zip beside half its copy": {"cc/S1.txt": b"one", "c.zip": zipped(CORPUS)},
    "zip holding itself unpacked": {"all.zip": zipped(CORPUS | {"c.zip": zipped(CORPUS)})},
    "downloaded twice": {"c.zip": zipped(CORPUS), "c (1).tar.gz": tarred(CORPUS)},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_each_file_once(tmp_path, layout):
    assert found(lay_out(tmp_path, LAYOUTS[layout])) == FOUND


def test_the_root_may_be_an_archive_or_a_single_file(tmp_path):
    lay_out(tmp_path, {"c.zip": zipped(CORPUS), "posts.csv": b"x"})
    assert CorpusFiles(tmp_path / "c.zip").find(PATTERN)[0].name == "c.zip/corpus/cc/S1.txt"
    assert CorpusFiles(tmp_path / "posts.csv").find(r"posts\.csv")[0].path.read_bytes() == b"x"
    with pytest.raises(BenchError, match="does not exist"):
        CorpusFiles(tmp_path / "absent")


def test_links_are_followed_without_looping_or_repeating(tmp_path):
    lay_out(tmp_path, CORPUS | {"neighbour/cc/S9.txt": b"other"})
    root = tmp_path / "root"
    root.mkdir()
    for name, target in {"a": "../corpus", "b": "../corpus", "self": ".", "up": ".."}.items():
        (root / name).symlink_to(target)
    assert found(root) == FOUND


def test_only_archives_that_are_needed_are_unpacked(tmp_path, cache):
    other = zipped({"film.mkv": b"x", "extras.zip": zipped({"a": b""}), "../escapes": b""})
    assert found(lay_out(tmp_path, CORPUS | {"c.tgz": tarred(CORPUS), "other.zip": other})) == FOUND
    assert not unpacked(cache)


def test_a_cache_inside_the_folder_is_not_searched(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path / "cache"))
    assert found(lay_out(tmp_path, {"c.zip": zipped(CORPUS)})) == FOUND
    assert found(lay_out(tmp_path, {"c.zip": zipped({"cc/S3.txt": b"new"})})) == [("S3", b"new")]


def test_a_changed_archive_replaces_its_unpacked_copy(tmp_path, cache):
    for content in (b"old", b"new"):
        lay_out(tmp_path, {"c.zip": zipped({"cc/S1.txt": content})})
        assert found(tmp_path) == [("S1", content)]
    assert len(unpacked(cache)) == 1


def test_readers_at_the_same_time_share_one_unpacking(tmp_path, cache):
    lay_out(tmp_path, {"c.zip": zipped(CORPUS)})
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(found, [tmp_path] * 4)) == [FOUND] * 4
    assert len(unpacked(cache)) == 1


def zip_link():
    info = zipfile.ZipInfo("link")
    info.external_attr = stat.S_IFLNK << 16
    return zipped(CORPUS | {info: b"../outside"})


def encrypted(files):
    content = bytearray(zipped(files))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    return bytes(content)


REFUSED = {
    "parent.zip": (zipped(CORPUS | {"a/../../x": b""}), "leads outside"),
    "backslash.zip": (zipped(CORPUS | {"..\\x": b""}), "leads outside"),
    "drive.zip": (zipped(CORPUS | {"C:/x": b""}), "leads outside"),
    "link.zip": (zip_link(), "leads outside"),
    "absolute.tgz": (tarred(CORPUS | {"/no/such/folder": b""}), "leads outside"),
    "soft.tgz": (tarred(CORPUS, links=[("a", "../x", tarfile.SYMTYPE)]), "leads outside"),
    "hard.tgz": (tarred(CORPUS, links=[("a", "../x", tarfile.LNKTYPE)]), "leads outside"),
    "inner.zip": (zipped({"c.zip": zipped(CORPUS | {"../x": b""})}), "leads outside"),
    "encrypted.zip": (encrypted(CORPUS), "is encrypted"),
    "encrypted zips.zip": (encrypted({"c.zip": b""}), "is encrypted"),
    "twice.zip": (zipped(CORPUS | {"./corpus/cc/S1.txt": b"other"}), "S1.txt twice"),
    "cut.zip": (zipped(CORPUS)[:-30], "damaged"),
    "flipped.zip": (zipped(CORPUS).replace(b"one", b"ONE"), "damaged"),
    "cut.tgz": (tarred(CORPUS)[:-6], "damaged"),
    "cut between files.tar": (tarred(CORPUS, "w")[:1024], "damaged"),
    "cut in a header.tar": (tarred(CORPUS, "w")[:1100], "damaged"),
    "page.tar.gz": (b"<html>Sign in</html>", "damaged"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_archive_is_refused_and_leaves_nothing(tmp_path, cache, name):
    content, cause = REFUSED[name]
    with pytest.raises(BenchError, match=rf"(?s){re.escape(name)}.*{cause}"):
        found(lay_out(tmp_path, {name: content}))
    assert not unpacked(cache)


def test_a_link_within_an_archive_becomes_a_copy(tmp_path):
    content = tarred({"store/x": b"one"}, links=[("cc/S1.txt", "../store/x", tarfile.SYMTYPE)])
    (file,) = CorpusFiles(lay_out(tmp_path, {"c.tgz": content})).find(PATTERN)
    assert (file.path.read_bytes(), file.path.is_symlink()) == (b"one", False)


def test_the_size_limit_is_judged_from_headers(tmp_path):
    info = tarfile.TarInfo("cc/S1.txt")
    info.size = archives.MAX_UNPACKED_BYTES + 1
    with pytest.raises(BenchError, match="200 GB unpacked"):
        found(lay_out(tmp_path, {"c.tar": info.tobuf()}))


def test_nesting_is_limited(tmp_path):
    content = zipped(CORPUS)
    for _ in range(archives.MAX_NESTING):
        content = zipped({"c.zip": content})
    with pytest.raises(BenchError, match="4 deep"):
        found(lay_out(tmp_path, {"c.zip": content}))


def test_copies_collapse_and_contradictions_are_reported(tmp_path):
    lay_out(tmp_path, CORPUS | {"copy/cc/S1.txt": b"one", "c.zip": zipped({"cd/S2.TXT": b"TWO"})})
    files, problems = CorpusFiles(tmp_path).find(PATTERN), Problems("corpus")
    assert list(one_per_key(files, lambda file: file.match[2], problems)) == ["S2", "S1"]
    assert problems.found == ["c.zip/cd/S2.TXT and corpus/cd/S2.TXT differ, but both are S2"]
    with pytest.raises(BenchError, match="both are S2"):
        one_per_key(files, lambda file: file.match[2])


def test_bonns_five_zips(real_data):
    assert len(CorpusFiles(real_data("bonn")).find(r"[ZONFS]\d{3}\.txt")) == 500
