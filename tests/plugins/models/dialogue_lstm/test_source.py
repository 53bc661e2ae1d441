import numpy as np
import pytest
from conversations import write_source

from harness import BenchError, UnavailableError
from harness.registry import installed
from harness.runner.parameters import describe, pin
from harness_plugins.models.speech.dialogue_lstm.source import read_source, read_trace

SPEC = installed().models["frame_lstm"]
HEADER = "time,activation,valence\n"


@pytest.fixture
def source(tmp_path):
    return write_source(tmp_path / "source", recordings=2)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "0.5,-1,0\n1.5,0.5,1\n2,,1\n3,0,1\n",
        "Rater 1\n\nValence;Time;Arousal\n1;3;0\n1;2;\n\n1;1,500;0,5\n0;0,5;-1\n",
    ],
)
def test_ratings_are_interpolated_on_the_scale_of_1_to_5(tmp_path, text):
    (tmp_path / "t.csv").write_text(text)
    trace = read_trace(tmp_path / "t.csv")
    found = [trace.rating("activation", at) for at in (0.4, 0.5, 1, 1.9, 2.5, 3.1)]
    assert found == pytest.approx([np.nan, 1, 2.5, np.nan, np.nan, np.nan], nan_ok=True)
    assert trace.rating("valence", 2.5) == 5


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("0.csv", HEADER + "0,3,3\n1,4,2", "row 2: the activation is not from -1 to 1"),
        ("0.csv", HEADER + "0,0,0\n4000,0,0", "goes on until 4000, but its recording lasts 4.5 s"),
        ("0.csv", HEADER + "0,0,0\n0,1,1", "row 2: another row has the same time"),
        ("0.csv", HEADER + "0,0,0\n,1,1", "row 3: the time is missing"),
        ("0.csv", HEADER + "0,0,0\n1,high,1", "row 3, activation: 'high' is not a finite number"),
        ("0.csv", HEADER, "fewer than two times"),
        ("0.csv", "time,arousal,activation,valence\n0,0,0,0\n1,0,0,0", "keep one"),
        ("manifest.csv", "audio,ratings\n0.wav,0.csv", "two recordings or more"),
        ("manifest.csv", "audio,ratings\n0.wav,0.csv\n0.wav,1.csv", "the same recording"),
        ("manifest.tsv", "audio\tratings", "holds 2 manifests"),
    ],
)
def test_a_fault_is_named_before_any_training(source, name, text, cause):
    (source / name).write_text(text)
    with pytest.raises(BenchError, match=cause):
        SPEC.resolve(overrides={"source": source}).check_available()


def test_the_manifests_order_and_spelling_do_not_matter(source):
    before = [(audio, trace.values["valence"].tolist()) for audio, trace in read_source(source)]
    (source / "Tables").mkdir()
    (source / "1.csv").rename(source / "Tables" / "1.csv")
    (source / "manifest.csv").write_text("Ratings;Audio\ntables\\1.csv;1.WAV\n./0.csv;0.wav")
    assert [(a, trace.values["valence"].tolist()) for a, trace in read_source(source)] == before


def test_the_key_covers_the_tables_and_the_recordings(source):
    def key():
        return describe(pin(SPEC.resolve(overrides={"source": str(source)})))["source"]

    keys = [key()]
    for changed, model in [("0.csv", "1.csv"), ("0.wav", "1.wav")]:
        (source / changed).write_bytes((source / model).read_bytes())
        keys.append(key())
    assert len(set(keys)) == 3


@pytest.mark.parametrize("cell", ["../1.csv", ".1.csv", "{source}/../1.csv"])
def test_a_file_that_the_key_would_miss_is_refused(source, cell):
    cell = cell.format(source=source)
    (source / "1.csv").rename(source / cell)
    (source / "manifest.csv").write_text(f"audio,ratings\n0.wav,0.csv\n1.wav,{cell}")
    with pytest.raises(BenchError, match="is no file in the source's folder"):
        read_source(source)


def test_the_source_is_a_folder_that_the_user_supplies(source):
    with pytest.raises(UnavailableError, match="--set source=FOLDER"):
        SPEC.resolve().check_available()
    with pytest.raises(BenchError, match="is not a folder"):
        SPEC.resolve(overrides={"source": source / "manifest.csv"}).check_available()
    assert "CreativeIT" in SPEC.extra_training_data
