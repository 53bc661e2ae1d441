"""From a text to the log probability of each class."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import log_softmax, logsumexp

from harness import BenchError, Checkpoint

from ...backbones.language_model import LanguageModel, Tokens, language_model
from ...backbones.precision import Precision

LEAST_ROOM = 32  # tokens that the question and the answer must leave for the text


def class_scores(
    text: str,
    template: str,
    answers: Sequence[str],
    checkpoint: Checkpoint,
    max_length: int,
    device: str,
    precision: Precision,
) -> np.ndarray:
    """The mean over the text's parts, each weighted by its length."""
    scorer = Scorer(language_model(checkpoint, device, precision), template, answers, max_length)
    parts = list(scorer.parts(text))
    scores = [scorer.log_probabilities(part) for part in parts]
    return np.average(scores, axis=0, weights=[max(len(part), 1) for part in parts])


class Scorer:
    def __init__(
        self, model: LanguageModel, template: str, answers: Sequence[str], max_length: int
    ) -> None:
        self.model, self.template, self.answers = model, template, answers
        self.max_length = min(max_length, model.max_length)
        # A reply may begin with a capital, however the prompt spells the answer.
        self.spellings = [
            (label, spelling)
            for label, answer in enumerate(answers)
            for spelling in (answer, answer[0].upper() + answer[1:])
        ]
        if (length := self._length("")) + LEAST_ROOM > self.max_length:
            raise BenchError(
                f"The question and its answer take {length} of {self.max_length} tokens, which "
                "leaves no room for a text. Shorten them, or raise max_length."
            )

    def parts(self, text: str) -> Iterator[str]:
        """The text, halved between words until each part fits in a prompt."""
        if self._length(text) <= self.max_length:
            yield text
            return
        middle = len(text) // 2
        space = re.compile(r"\s").search(text, middle, middle + middle // 2)
        cut = space.start() if space else middle
        yield from self.parts(text[:cut])
        yield from self.parts(text[cut:])

    def log_probabilities(self, text: str) -> np.ndarray:
        """Of each class, given that the reply begins with one of the answers."""
        context, label_of = self._tokenize(text)
        replies, labels = list(label_of), np.array(list(label_of.values()))
        scores = disjoint(replies, self.model.log_probabilities(context, replies))
        return log_softmax([logsumexp(scores[labels == n]) for n in range(len(self.answers))])

    def _length(self, text: str) -> int:
        context, replies = self._tokenize(text)
        return len(context) + max(map(len, replies))

    def _tokenize(self, text: str) -> tuple[Tokens, dict[Tokens, int]]:
        """The prompt, and the class of each different reply."""
        prompt = self.template.replace("{text}", text)
        context, replies = self.model.tokenize(prompt, [each for _, each in self.spellings])
        label_of: dict[Tokens, int] = {}
        for (label, spelling), reply in zip(self.spellings, replies, strict=True):
            is_unknown = not reply or self.model.tokenizer.unk_token_id in reply
            if is_unknown or label_of.setdefault(reply, label) != label:
                fault = "cannot write" if is_unknown else "cannot tell another class's from"
                raise BenchError(
                    f"{self.model.checkpoint.location} {fault} the answer {spelling!r}. "
                    "Give the class another with `--set answers.CLASS=WORDS`."
                )
        return context, label_of


def disjoint(replies: Sequence[Tokens], scores: np.ndarray) -> np.ndarray:
    """Count a reply for the longest answer that it begins with: "no decline" is not also "no"."""
    scores = scores.copy()
    for row, reply in sorted(enumerate(replies), key=lambda pair: -len(pair[1])):
        longer = [len(other) > len(reply) and other[: len(reply)] == reply for other in replies]
        share = np.exp(scores[longer] - scores[row]).sum()
        scores[row] += np.log(max(1 - share, np.finfo(np.float32).eps))
    return scores
