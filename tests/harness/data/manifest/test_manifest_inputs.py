import numpy as np
import pytest
import soundfile
from manifests import posts, write_csv

from harness.data.manifest.columns import find_columns
from harness.data.manifest.inputs import read_inputs
from harness.data.manifest.options import ManifestOptions
from harness.data.manifest.sources import open_manifest
from harness.data.manifest.table import Findings


def inputs_of(dataset, name):
    """In the order of the rows."""
    samples = sorted(dataset.samples, key=lambda sample: int(sample.origin.split()[-1]))
    return [sample.inputs[name] for sample in samples]


def measures(**columns):
    return posts(text=None, **{"pitch": lambda n: 100 + n, "jitter": lambda n: n / 4} | columns)


@pytest.fixture
def clips(tmp_path):
    (tmp_path / "clips").mkdir()
    for n in range(20):
        soundfile.write(tmp_path / f"clips/a{n}.wav", np.sin(np.arange(400 + n)), 8000)
    return tmp_path / "clips"


def test_paths_start_from_the_manifest_however_written(load, clips):
    forms = ["clips/a{}.wav", ".\\clips\\a{}.wav", "Clips/A{}.WAV", f"{clips}/a{{}}.wav"]
    dataset, _ = load(posts(text=None, audio=lambda n: forms[n % 4].format(n)))
    assert [len(audio.load()) for audio in inputs_of(dataset, "audio")] == list(range(400, 420))


def test_every_bad_file_is_named(refusal, clips):
    rows = posts(audio=lambda n: f"clips/a{n}.wav")
    (clips / "a0.wav").unlink()
    (clips / "a1.wav").write_bytes((clips / "a1.wav").read_bytes()[:-100])
    rows[2]["audio"], rows[3]["audio"], rows[4]["audio"] = "", "C:\\a.wav", "clips"
    message = refusal(rows)

    assert "5 problems" in message
    assert "row 2: audio clips/a0.wav does not exist" in message
    assert "row 3: audio clips/a1.wav is truncated" in message
    assert "row 4: audio is empty" in message
    assert "row 5: audio C:\\a.wav is a Windows drive's path" in message
    assert "row 6: audio clips is a folder" in message


def test_a_column_of_text_files_gives_their_contents(load, tmp_path):
    for n, row in enumerate(posts()):
        (tmp_path / f"{n}.txt").write_text(row["text"] + "\n", encoding="utf-8")
    assert load(posts(text=lambda n: f"{n}.txt"))[0].fingerprint == load(posts())[0].fingerprint
    (tmp_path / "0.cha").write_text("@Begin\n*INV:\tgo on .\n*PAR:\tthe boy falls .\n@End\n")
    dataset, _ = load(posts(text=lambda n: f"{n}.txt" if n else "0.cha"))
    assert inputs_of(dataset, "text")[0].startswith("the boy falls")


def test_columns_are_features_only_if_called_or_said_so(load, refusal):
    assert "--features '*'" in refusal(measures())
    dataset, notes = load(measures(feature_a=lambda n: -n))
    assert inputs_of(dataset, "features")[3].tolist() == [-3]
    assert "Columns not read: pitch, jitter" in notes


def test_a_glob_takes_no_bookkeeping(load):
    others = ["Unnamed: 0", "index", "speaker", "file_id", "diagnosis", "label_code", "fold"]
    rows = measures(id=lambda n: n, **dict.fromkeys(others, lambda n: n % 7))
    dataset, notes = load(rows, features=("*",))
    assert inputs_of(dataset, "features")[2].tolist() == [0.5, 102]
    assert "Feature columns: jitter, pitch." in notes
    assert "columns: fold, pitch." in load(rows, features=("P*", "Fold"))[1]


def test_a_feature_may_not_repeat_the_label_or_group(load, refusal):
    rows = measures(ill=lambda n: 5 + n // 2 % 2, who=lambda n: n // 2)
    message = refusal(rows, features=("*",))
    assert "ill only repeats label" in message
    assert "who only repeats group" in message
    assert "both the label and a feature" in refusal(rows, features=("label", "pitch"))
    assert "--features pich matches no" in refusal(rows, features=("pich",))
    assert "columns: ill." in load(rows, features=("ill",))[1]


def test_opensmile_names_are_taken_as_written(load):
    rows = measures(**{"mfcc_sma[1]_range": lambda n: n % 3})
    assert "columns: mfcc_sma[1]_range." in load(rows, features=("mfcc_sma[1]*",))[1]


@pytest.mark.parametrize("cell", ["", "NaN", "inf", "1_0", "high", "#DIV/0!", "1,234"])
def test_a_feature_is_a_finite_number(refusal, cell):
    rows = measures(jitter=lambda n: n / 4 if n else cell)
    assert "1 problem\n  row 2: jitter " in refusal(rows, features=("*",))


def test_a_column_of_vectors(load, refusal):
    rows = posts(features=lambda n: [n, 0.5])
    assert inputs_of(load(rows)[0], "features")[3].tolist() == [3, 0.5]
    rows[0]["features"], rows[1]["features"] = [1], "[1, null]"
    message = refusal(rows)
    assert "row 2: features has 1 number, not 2" in message
    assert "row 3: features is '[1, null]', not a list of finite numbers" in message


def test_inputs_can_be_read_without_labels(tmp_path):
    options = ManifestOptions()
    manifest = open_manifest(str(write_csv(tmp_path / "m.csv", [{"Text": "a, b"}])), options)
    findings = Findings(manifest)
    columns = find_columns(manifest, options, findings, labelled=False)
    assert [*read_inputs(manifest.rows, columns, options, findings).values()] == [{"text": "a, b"}]
