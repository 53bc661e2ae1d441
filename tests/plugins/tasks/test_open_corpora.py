"""The real open corpora."""

import hashlib
import re
import shutil
import zipfile

import pandas
import pytest
from corpora import identity, linked_copy, load, one, refusal

from harness import CorpusFiles
from harness.data.folds import digest_folds, make_folds
from harness.data.loading import load_dataset
from harness.io.download import members_checksum
from harness.registry import installed

OPEN = {t.name: t for t, _ in installed().tasks.select("all") if t.corpus.access == "open"}

# Samples, groups and fingerprint. If one of these moves, so does every score on that task.
CORPORA = {
    "bonn": (500, 291, "a1ed9610cd89d3e1f9148165544f0284"),
    "bonn_a_c_e": (300, 189, "7feb29156b44a3a8f4b6756f7343bf7f"),
    "bonn_a_e": (200, 146, "49824cdda18533a4badc6c5c9c053d7d"),
    "bonn_ab_cd": (400, 232, "f95f6642b33428c26a96b2996b0e366b"),
    "bonn_ab_cde": (500, 291, "5556ea6c4764cb2308328cc4d7af83c5"),
    "depression_mixed": (2821, 2287, "2154abf39cd84ec3178194b5eba11a1a"),
    "depression_severity": (3553, 2909, "1baa9e645c74ecb507d851a2133f762d"),
    "emodb": (535, 10, "23f863b4a78d040a2c47f8373ce8942a"),
    "ds004504": (65, 65, "e3b9f8a198829531d151b37967e83844"),
    "ds004504_three": (88, 88, "c924021cf1790685f410284ba78ecf5e"),
    "mumtaz": (59, 58, "58310bd8cbdd3d0713545ef8a49a3829"),
    "guinea_bissau": (84, 84, "dedd3702baeb3b2fa68847eb6d2d768c"),
    "ravdess_six": (288, 24, "c1d8a50f09303e5f0a75e15509ac6e10"),
    "delhi": (146, 146, "d4a3675a702f8a7ae1e84dfc9e34ebdc"),
    "ltedi": (3245, 3233, "8ef9606ce7b5d3a09c0edf3f5c774be3"),
}

# By task, protocol and version. Other folds need a new version, not a new digest here.
FOLDS = {
    ("bonn", "strict", 1): "8c97492bc6e3ba690faf3ac5fb1608d9",
    ("bonn", "published", 1): "987d976018bdcb12f36ca41c3f398f66",
    ("bonn_a_c_e", "strict", 1): "7bb123917c9defdce58f4378447d9214",
    ("bonn_a_c_e", "published", 1): "d68d15cecff2833e009190df0edf8160",
    ("bonn_a_e", "strict", 1): "58cd1514c1bee1de99a07145285455e7",
    ("bonn_a_e", "published", 1): "10284f0762df4f0cc16781624c520ecd",
    ("bonn_ab_cd", "strict", 1): "7d99fc3d17646e916b2caf6097d0b3d0",
    ("bonn_ab_cd", "published", 1): "9c24c1ac9ec6c4afc2d83793d4489a4c",
    ("bonn_ab_cde", "strict", 1): "7572d55d2e16a0abcb04f8b0e08746e7",
    ("bonn_ab_cde", "published", 1): "ef0be3a1d14985037adb164a7ceeaf41",
    ("depression_mixed", "strict", 1): "ce6298a97b15640ff7f6d1a7f3aa426d",
    ("depression_mixed", "published", 1): "105e17f741ec4305a346a00fa3a84600",
    ("depression_severity", "strict", 1): "8f48335fa2e8fb9976093cb20f19ae31",
    ("depression_severity", "published", 1): "8b5bbdcf34005bc46b1b1f7be362f863",
    ("emodb", "published", 1): "d723c36d802a3d11ee852473732c3309",
    ("ds004504", "strict", 1): "fe3322bb86bbcab92033bc82c8c74d85",
    ("ds004504", "leaky_windows", 1): "705fe0b37b87a2a89ae0fec452c2fa03",
    ("ds004504_three", "strict", 1): "eae1c254e643ceae597a68c527d1663d",
    ("ds004504_three", "leaky_windows", 1): "a9c79ff766d96cc68986f8eb2b8b54c4",
    ("mumtaz", "strict", 1): "fb3838b80faaea257a53d486fa575f7f",
    ("mumtaz", "leaky_windows", 1): "895fdf2d03b41687b91f8107c362c500",
    ("guinea_bissau", "strict", 1): "8be95bbc3a1485135595c71236561682",
    ("guinea_bissau", "leaky_windows", 1): "0f099697fef162c5585ac2e45dfdb82d",
    ("ravdess_six", "strict", 1): "8f56099c65d666d7118022c35671e91f",
}


# The data of these two is not at hand.
@pytest.mark.parametrize("name", sorted(OPEN.keys() - {"ravdess", "ravdess_video"}))
def test_the_counts_the_fingerprint_and_the_folds_never_move(name, real_data):
    task = OPEN[name]
    dataset = load(name, real_data(task.corpus.name))
    assert not dataset.synthetic
    assert (len(dataset), len(set(dataset.groups)), dataset.fingerprint) == CORPORA[name]
    for protocol in task.protocols:
        own = (
            load(name, real_data(task.corpus.name), protocol.name) if protocol.options else dataset
        )
        assert protocol.fingerprint == own.fingerprint
        if not task.test_only:
            folds = digest_folds(own, make_folds(own, protocol))
            assert folds == FOLDS[name, protocol.name, protocol.version]


@pytest.mark.parametrize(
    "name", ["bonn", "depression_mixed", "depression_severity", "emodb", "delhi", "ltedi"]
)
def test_the_pinned_checksums_are_those_of_the_corpus(name, real_data):
    for item in OPEN[name].corpus.downloads:
        if item.members:
            assert (
                members_checksum(real_data(name), item.members.removeprefix("data/")) == item.sha256
            )
        else:
            content = one(real_data(name), item.file_name).read_bytes()
            assert hashlib.sha256(content).hexdigest() == item.sha256


def test_the_pinned_checksums_are_those_of_ds004504(real_data):
    chunks, table = OPEN["ds004504"].corpus.downloads
    assert members_checksum(real_data("ds004504"), chunks.members) == chunks.sha256
    [file] = CorpusFiles(real_data("ds004504")).find(table.file_name)
    assert hashlib.sha256(file.path.read_bytes()).hexdigest() == table.sha256


def test_depression_mixed_is_the_same_under_every_style_of_user_name(real_data, tmp_path):
    styles = ["--{}--", "Mr_{}_", "{}", "a b.{}"]
    users = {}

    def rename(path):
        folder, name = path.rsplit("/", 1)
        user, rest = re.fullmatch(r"(.*?)(_e_.*|\.\d+\.(?:fe)?male.*|\.\w+)", name).groups()
        if user != "[deleted]" and "male" not in rest:
            number = users.setdefault(user, len(users))
            # Some become all digits, and some of those a blogger's number.
            user = styles[number % len(styles)].format(bloggers.get(number, number))
        return f"Identifying-depression-de9b57a/{folder}/{user}{rest}"

    source = real_data("depression_mixed")
    numbers = sorted({path.name.split(".")[0] for path in source.rglob("*male.*.txt")})
    bloggers = dict(enumerate(numbers))
    folder = linked_copy(source, tmp_path, rename)
    other = folder / "Data_Collector" / "reddit_depression" / "someone.txt"
    other.parent.mkdir(parents=True)
    other.write_text("A post of another data set.")
    pinned = CORPORA["depression_mixed"][2], FOLDS["depression_mixed", "strict", 1]
    assert identity("depression_mixed", folder) == pinned


def test_depression_severity_keeps_its_posts_when_a_spreadsheet_mangles_it(
    real_data, tmp_path, capsys
):
    text = one(real_data("depression_severity"), "Reddit*.csv").read_text(encoding="utf-8")
    (tmp_path / "saved.csv").write_text(text, encoding="cp1252", errors="replace")
    task = OPEN["depression_severity"]
    mangled = load_dataset(task, task.protocol().replace(fingerprint=None), tmp_path / "saved.csv")
    assert len(set(mangled.groups)) == CORPORA[task.name][1]
    assert "differ from the official" in refusal(capsys, task.name, tmp_path / "saved.csv")


def test_a_table_with_one_column_sorted_is_not_the_official_corpus(real_data, tmp_path, capsys):
    table = pandas.read_csv(one(real_data("depression_severity"), "Reddit*.csv"))
    table.assign(label=sorted(table["label"])).to_csv(tmp_path / "sorted.csv", index=False)
    message = refusal(capsys, "depression_severity", tmp_path / "sorted.csv")
    assert "the contents or labels differ from the official" in message
    assert "--manifest" in message

    table.sort_values("label").to_csv(tmp_path / "sorted.csv", index=False)
    whole_rows = load("depression_severity", tmp_path / "sorted.csv")
    assert whole_rows.fingerprint == CORPORA["depression_severity"][2]


def test_an_incomplete_bonn_is_refused(real_data, tmp_path, capsys):
    with zipfile.ZipFile(one(real_data("bonn"), "Z.zip")) as archive:
        archive.extractall(tmp_path)
    one(tmp_path, "Z042.txt").unlink()
    message = refusal(capsys, "bonn_a_e", tmp_path)
    assert "set Z has 99 segments, not 100: check Z042" in message
    assert "set S has 0 segments" in message


def test_a_post_in_the_wrong_class_is_refused(real_data, tmp_path, capsys):
    post = one(linked_copy(real_data("depression_mixed"), tmp_path), "*.female.*.txt")
    post.rename(post.parent.with_name("mixed_depression") / post.name)
    message = refusal(capsys, "depression_mixed", tmp_path)
    assert "has 1481 of class control, not 1480" in message
    assert "has 1340 of class depression, not 1341" in message


def test_an_incomplete_depression_severity_is_refused(real_data, tmp_path, capsys):
    table = one(real_data("depression_severity"), "Reddit*.csv")
    (tmp_path / table.name).write_bytes(b"\n".join(table.read_bytes().splitlines()[:-1]))
    assert "the official corpus has" in refusal(capsys, "depression_severity", tmp_path)


def test_an_incomplete_emodb_is_refused(real_data, tmp_path, capsys):
    shutil.copy(one(real_data("emodb"), "03a01Fa.wav"), tmp_path)
    assert "has 71 of class happiness, not 1" in refusal(capsys, "emodb", tmp_path)
