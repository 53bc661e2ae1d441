import numpy as np
import pytest

from harness import Context, Examples, Target, UnavailableError
from harness.registry import installed
from harness.runner.parameters import checkpoints
from harness_plugins.models.ensembles.stacked.model import Stacked

STACKED = installed().models["stacked"]


@pytest.mark.parametrize(
    ("task", "members", "backbones"),
    [
        ("bonn", "scattering_svm spectral_svm", ""),
        ("depression_mixed", "tfidf_logreg text_probe roberta_probe", "MiniLM roberta"),
        ("emodb", "compare_svm speech_probe whisper_probe", "wav2vec2 whisper"),
    ],
)
def test_a_row_holds_only_the_members_that_read_its_task(task, members, backbones):
    params = STACKED.params_for(installed().tasks[task])
    assert list(params.active) == members.split()
    for checkpoint, name in zip(checkpoints(params), backbones.split(), strict=True):
        assert name in checkpoint.name


def test_the_members_follow_the_language():
    params = STACKED.params_for(installed().tasks["usoms_valence"])
    assert "multilingual" in params.text_probe.encoder.name
    assert "xlm" in params.roberta_probe.encoder.name


def test_a_table_of_features_is_refused():
    with pytest.raises(UnavailableError, match="No member"):
        STACKED.resolve().given(["features"]).check_available()


def test_a_member_that_only_recognises_the_author_earns_no_confidence():
    authors = np.repeat(np.arange(60), 4)
    labels = np.random.default_rng(0).permutation(np.arange(60) % 2)[authors]
    texts = [f"signed author{author}" for author in authors]
    params = STACKED.resolve(overrides={"text_probe": None, "roberta_probe": None}).given(["text"])

    def confidence(groups):
        examples = Examples(list(map(str, range(240))), {"text": texts}, labels, {}, groups)
        model = Stacked(params, Context(Target(name="state", classes=("well", "ill"))))
        model.fit(examples.take(range(200)), examples.take(range(200, 240)))
        return model.pool.weights[0]

    assert confidence(authors) < 1.1  # no more than the weight that it starts from
    assert confidence(np.arange(240)) > 2  # as it would, if its folds let authors cross
