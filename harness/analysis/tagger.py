"""Parts of speech, from a spaCy pipeline."""

import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tqdm import tqdm

from ..errors import UnavailableError
from .counts import Counts
from .texts import plain_apostrophes

ENGLISH = "en_core_web_sm"  # its tags are the Penn Treebank's, as in the thesis
UNUSED = ["parser", "senter", "ner", "lemmatizer"]


class Token(NamedTuple):
    text: str
    tag: str  # empty for punctuation
    space: str  # what follows it


class Tagger:
    def __init__(self, pipeline: str) -> None:
        """`pipeline` is an installed one's name, or a folder."""
        download = f"`python -m spacy download {pipeline}`"
        try:
            import spacy
        except ImportError as error:
            raise UnavailableError(
                f"Run `pip install 'bench-harness[analysis]'`, then {download}."
            ) from error
        try:
            self.nlp = spacy.load(pipeline, exclude=UNUSED)
        except OSError as error:
            raise UnavailableError(f"spaCy has no pipeline {pipeline}. Run {download}.") from error
        self.nlp.max_length = sys.maxsize  # the limit is there for the parser's memory
        meta = self.nlp.meta
        self.name = f"{meta['lang']}_{meta['name']} {meta['version']}"

    def tag(self, texts: Sequence[str]) -> Iterator[list[Token]]:
        spaced = (" ".join(plain_apostrophes(text).split()) for text in texts)
        documents = self.nlp.pipe(spaced, batch_size=16)
        for document in tqdm(documents, "tagging", len(texts), leave=False, disable=None):
            yield [
                Token(
                    token.text,
                    "" if token.is_punct else token.tag_ or token.pos_,
                    token.whitespace_,
                )
                for token in document
            ]

    def count(self, texts: Sequence[str]) -> Counts:
        """The tags of each text's words, without its punctuation."""
        counts = Counts.of([token.tag for token in text if token.tag] for text in self.tag(texts))
        if not counts.features:
            raise UnavailableError(f"The pipeline {self.name} tagged no word.")
        return counts
