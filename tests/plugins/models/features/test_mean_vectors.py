import gzip
import pickle
from unicodedata import normalize

import numpy as np
import pytest
from gensim.models.fasttext import FastText, save_facebook_model

from harness import BenchError, Checkpoint
from harness_plugins.models.features import mean_vectors as module
from harness_plugins.models.features.mean_vectors import mean_vectors, require_known_words

VECTORS = {"кот_NOUN": [1, 2], "Haus": [3, 6], "кот_VERB": [9, 9], "haus": [5, 0], "еж": [0, 4]}
LINES = "".join(f"{word} {x} {y} \n" for word, (x, y) in VECTORS.items())
TEXT = f"5 2\n{LINES}"
BINARY = b"5 2\n" + b"".join(
    f"{word} ".encode() + np.array(vector, "<f4").tobytes() + b"\n"
    for word, vector in VECTORS.items()
)
FILES = {
    "model.txt": TEXT.encode(),
    "cc.vec.gz": gzip.compress(TEXT.encode(), mtime=0),
    "headless.txt": LINES.encode(),
    "windows.txt": f"{TEXT}\n".replace("\n", "\r\n").encode("utf-8-sig"),
    "windows_headless.txt": LINES.replace("\n", "\r\n").encode("utf-8-sig"),
    "tabs_and_empty_lines.txt": f"\n{TEXT}".replace(" ", "\t").replace("\n", "\n\n").encode(),
    "odd_words.vec": f"7 2\n\xa0 7 7\n{LINES}Haus 8 8\n".encode(),
    "decomposed.txt": TEXT.replace("еж", normalize("NFD", "ёж")).encode(),
    "text.bin": TEXT.replace(" \n", ".000000\n").encode(),
    "binary.w2v": BINARY,
    "model.bin": BINARY,
    "news.bin.gz": gzip.compress(BINARY, mtime=0),
}


def source(path, content):
    path.write_bytes(content)
    return Checkpoint(str(path)).pinned()


@pytest.mark.parametrize("name", FILES)
def test_a_text_is_the_mean_of_its_known_words(name, tmp_path):
    texts = ["Кот, Haus und!", "haus", "HAUS", "ёж", "unknown", ""]

    found = mean_vectors(texts, source(tmp_path / name, FILES[name]))

    assert found.tolist() == [[2, 4], [5, 0], [3, 6], [0, 4], [0, 0], [0, 0]]


def test_fasttext_gives_an_unseen_word_the_vector_of_its_ngrams(tmp_path):
    model = FastText([["cat", "dog"]], vector_size=4, min_count=1, bucket=50, workers=1)
    save_facebook_model(model, str(path := tmp_path / "cc.bin"))

    found = mean_vectors(["cat", "cats"], Checkpoint(str(path)).pinned())

    assert np.allclose(found, model.wv[["cat", "cats"]])
    assert found.all()


def test_the_file_is_not_opened_for_texts_seen_before(tmp_path):
    vectors = source(tmp_path / "once.txt", b"cat 7 8\n")
    mean_vectors(["cat"], vectors)
    module._opened.cache_clear()
    (tmp_path / "once.txt").unlink()

    assert mean_vectors(["cat"], vectors).tolist() == [[7, 8]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.txt", b""),
        ("cut.bin", BINARY[:-6]),
        ("cut.txt", TEXT.replace("5 2", "6 2").encode()),
        ("cut.vec.gz", FILES["cc.vec.gz"][:-20]),
        ("ragged.txt", b"cat 1 2 3\ndog 4 5\n"),
        ("words.txt", b"cat\ndog\n"),
        ("nan.txt", b"cat nan 2\n"),
        ("model.model", pickle.dumps(VECTORS)),
    ],
)
def test_a_bad_file_is_named(name, content, tmp_path):
    with pytest.raises(BenchError, match=name):
        mean_vectors(["cat"], source(tmp_path / name, content))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"cat 1 2 3\n\ndog 4\n", "line 3 is not a word and 3 numbers"),
        (b"2 2\ncat 1 2\ndog 4\n", "line 3 is not a word and 2 numbers"),
        (b"1 2\ncat 1 2\ndog 4 5\n", "announces 1 words, but 2 follow"),
        (b"cat 0.5\ndog -0.5\n", "several numbers"),  # a lexicon of scores
    ],
)
def test_no_number_is_made_up_and_no_word_is_lost(content, cause, tmp_path):
    with pytest.raises(BenchError, match=cause):
        mean_vectors(["cat"], source(tmp_path / "model.txt", content))


def test_vectors_of_another_language_are_refused(tmp_path):
    vectors = source(tmp_path / "model.txt", TEXT.encode())
    require_known_words(["ein Haus", "", "...", "", "кот", "nothing"], vectors)

    with pytest.raises(BenchError, match="no word of 2 of the 3"):
        require_known_words(["a house", "the cat", "Haus"], vectors)


def test_an_encoders_table_has_a_vector_for_any_word():
    cat, dog, both, none = mean_vectors(["cat", "dog", "Cat, dog.", "?"], Checkpoint("random:bert"))

    assert not np.allclose(cat, dog)
    assert np.allclose(both, (cat + dog) / 2)
    assert not none.any()
