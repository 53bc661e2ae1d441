import numpy as np
import pytest

from harness import Checkpoint
from harness_plugins.models.features.polarity import polarity_scores

RANDOM = Checkpoint("random:bert")


def test_each_score_is_a_mean_over_the_sentences():
    texts = ["It is good.", "It isn’t good.", "It is good. It isn't good.", ""]
    good, bad, both, empty = polarity_scores(texts, RANDOM, "cpu")
    # VADER rates "good" 1.9, and TextBlob 0.7 with a subjectivity of 0.6.
    vader = [0, 2 / 4.9, 2.9 / 4.9, 1.9 / np.sqrt(1.9**2 + 15)]
    assert good[:6] == pytest.approx([*vader, 0.7, 0.6], abs=1e-3)
    assert bad[3] < 0
    assert both == pytest.approx((good + bad) / 2)
    assert empty.tolist() == [0] * 7


@pytest.mark.slow
def test_the_default_classifier_tells_joy_from_grief():
    classifier = Checkpoint("distilbert/distilbert-base-uncased-finetuned-sst-2-english").pinned()
    joy, grief = polarity_scores(["What a lovely day.", "I feel awful."], classifier, "cpu")[:, 6]
    assert joy > 0.9
    assert grief < -0.9
