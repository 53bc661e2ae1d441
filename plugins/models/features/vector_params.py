"""The parameters of a model that reads mean word vectors. Specs import this: no heavy imports."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ClassVar

from harness import Checkpoint, Params, UnavailableError

FASTTEXT_DOWNLOAD = "cc.XX.300.bin from https://fasttext.cc/docs/en/crawl-vectors.html"
VECTORS_NOTE = (
    "word_vectors is your word2vec or fastText file (.bin, .vec or .txt, gzipped or not). The cpu "
    "profile has none: a word's vector is the mean of its pieces' in the embedding table of the "
    "encoder that the row names."
)


class VectorParams(Params):
    # A file of vectors; or a text encoder, whose input embeddings are taken.
    word_vectors: Checkpoint | None = None

    smoke: ClassVar[Mapping[str, Any]] = {"word_vectors": "random:bert"}
    download: ClassVar[str] = FASTTEXT_DOWNLOAD

    def check_available(self) -> None:
        self.require_vectors("word_vectors")

    def require_vectors(self, setting: str) -> None:
        if self.word_vectors is None:
            raise UnavailableError(
                f"This model needs word vectors in the task's language. Download {self.download}, "
                f"unpack it, and add `--set {setting}=PATH`. `--profile cpu` takes an encoder's "
                "word vectors instead."
            )
        if Path(self.word_vectors.location).expanduser().is_file() and not find_spec("gensim"):
            raise UnavailableError(
                "Reading word vectors needs gensim: pip install 'bench-harness[vectors]'."
            )
