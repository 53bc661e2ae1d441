import shutil

import pytest
from transformers import T5Config
from translators import tiny_translator

from harness import BenchError, Checkpoint
from harness_plugins.models.backbones import translation
from harness_plugins.models.backbones.translation import translate


@pytest.fixture
def translator(tmp_path_factory):
    return tiny_translator(tmp_path_factory.getbasetemp())


def test_a_text_longer_than_the_model_reads_is_translated_whole(translator):
    texts = ["froh. " * 140 + "einsam.", "", "Haus."]
    found = translate(texts, translator, "de", "en", "cpu")
    assert found == ["happy. " * 140 + "lonely.", "", "house."]


def test_a_text_is_translated_once(translator, monkeypatch):
    translate(["einsam."], translator, "de", "en", "cpu")
    monkeypatch.setattr(translation, "_translator", None)
    assert translate(["einsam."], translator, "de", "en", "cpu") == ["lonely."]


@pytest.mark.parametrize(("source", "target"), [("en", "de"), ("it", "en")])
def test_a_translator_of_other_languages_is_refused(translator, source, target):
    with pytest.raises(BenchError, match=f"translates de to en, but {source} to {target}"):
        translate(["froh."], translator, source, target, "cpu")


def test_another_kind_of_model_is_refused(tmp_path):
    T5Config().save_pretrained(tmp_path)
    with pytest.raises(BenchError, match="is a t5 model"):
        translate(["froh."], Checkpoint(str(tmp_path)), "de", "en", "cpu")


@pytest.mark.parametrize("lost", ["source.spm", "vocab.json", "config.json", "model.safetensors"])
def test_a_translator_that_lacks_a_file_is_refused(translator, tmp_path, lost):
    folder = shutil.copytree(translator.location, tmp_path / "copy")
    (folder / lost).unlink()
    with pytest.raises(BenchError, match=r"no whole translation model|cannot be had"):
        translate(["froh."], Checkpoint(str(folder)), "de", "en", "cpu")
