"""The real open corpora."""

import hashlib
import re
import shutil
import zipfile

import pandas
import pytest
from corpora import identity, linked_copy, load, one, refusal

from harness.data.folds import digest_folds, make_folds
from harness.data.loading import load_dataset
from harness.io.download import members_checksum
from harness.registry import installed

OPEN = {task.name: task for task, _ in installed().tasks.select("all") if task.corpus.downloads}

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
}


@pytest.mark.parametrize("name", OPEN)
def test_the_counts_the_fingerprint_and_the_folds_never_move(name, real_data):
    task = OPEN[name]
    assert not any(protocol.options for protocol in task.protocols)  # so one dataset serves all
    dataset = load(name, real_data(task.corpus.name))
    assert not dataset.synthetic
    assert (len(dataset), len(set(dataset.groups)), dataset.fingerprint) == CORPORA[name]
    for protocol in task.protocols:
        assert protocol.fingerprint == dataset.fingerprint
        folds = digest_folds(dataset, make_folds(dataset, protocol))
        assert folds == FOLDS[name, protocol.name, protocol.version]


@pytest.mark.parametrize("name", ["bonn", "depression_mixed", "depression_severity", "emodb"])
def test_the_pinned_checksums_are_those_of_the_corpus(name, real_data):
    for item in OPEN[name].corpus.downloads:
        if item.members:
            assert (
                members_checksum(real_data(name), item.members.removeprefix("data/")) == item.sha256
            )
        else:
            content = one(real_data(name), item.file_name).read_bytes()
            assert hashlib.sha256(content).hexdigest() == item.sha256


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
