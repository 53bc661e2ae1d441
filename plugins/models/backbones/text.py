"""Pretrained text encoders, and their tokens.

`random:<type>`, such as `random:bert` or `random:xlnet`, is a tiny untrained encoder of that
architecture, which needs no network.
"""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import chain
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedTokenizerBase

from harness import BenchError, Checkpoint, Padded

from .padding import padding_skipped
from .pretrained import load_pretrained

RANDOM_SIZES = {
    "vocab_size": 1000,
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
}
# These architectures keep their first two positions for padding.
RESERVED_POSITIONS = dict.fromkeys(("roberta", "xlm-roberta", "camembert", "mpnet"), 2)
RANDOM_SIZES_BY_TYPE = {
    "albert": {"embedding_size": 16},
    "convbert": {"embedding_size": 32},
    "distilbert": {"hidden_dim": 64},
    "xlnet": {"d_inner": 64, "d_head": 16},
    **{name: {"max_position_embeddings": 512 + n} for name, n in RESERVED_POSITIONS.items()},
}
# Their layers are BERT's: after the attention itself, every step treats each word on its own.
BERT_LAYERED = ("bert", "roberta", "xlm-roberta", "camembert")
# XLNet's weights for pretraining and for pairs of texts, which one text never reaches.
UNUSED_WEIGHTS = (".mask_emb", ".r_s_bias", ".seg_embed")
# The share of a training text that may be unknown, on average. An English BERT knows most Hindi
# letters, so it loses only a tenth to two fifths of a Hindi text.
MOST_UNKNOWN = 0.1
CHECKED_TEXTS = 500


class TextEncoder(nn.Module):
    """A pretrained text encoder that can be fine-tuned. Its parameter group is "pretrained".

    Maps tokens and their mask, each (batch, length), to vectors (batch, length, `width`).

    Parameters
    ----------
    checkpoint : Checkpoint
        A transformers model on the Hub or in a folder. `random:bert` is a tiny untrained one.
    frozen : bool
        Keep the weights fixed, and dropout off.

    Examples
    --------
    >>> import torch
    >>> from harness import Checkpoint
    >>> encoder = TextEncoder(Checkpoint("random:bert"))
    >>> tokens, mask = torch.tensor([[2, 7, 2]]), torch.ones(1, 3, dtype=torch.bool)
    >>> encoder(tokens, mask).shape, encoder.summarise(tokens, mask).shape
    (torch.Size([1, 3, 32]), torch.Size([1, 32]))
    """

    parameter_group = "pretrained"

    def __init__(self, checkpoint: Checkpoint, *, frozen: bool = False) -> None:
        super().__init__()
        if checkpoint.scheme == "random":
            self.model = AutoModel.from_config(text_config(checkpoint))
        else:
            self.model = load_pretrained(AutoModel, checkpoint)
        self.model.pooler = None  # the thesis reads [CLS] itself
        self.width: int = self.model.config.hidden_size
        self.frozen = frozen
        for name, parameter in self.named_parameters():
            parameter.requires_grad = not (frozen or name.endswith(UNUSED_WEIGHTS))
        self.train()

    def train(self, mode: bool = True) -> Self:
        super().train(mode and not self.frozen)
        return self

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        return self._encode(mask, input_ids=tokens)

    def summary(self, words: Tensor, mask: Tensor) -> Tensor:
        """The vector of [CLS], (batch, `width`). XLNet has that token last, the others first."""
        if self.model.config.model_type == "xlnet":
            return words[torch.arange(len(words), device=words.device), mask.sum(dim=1) - 1]
        return words[:, 0]

    def summarise(self, tokens: Tensor, mask: Tensor) -> Tensor:
        """Encode and take the `summary`, skipping the last layer's work on the other tokens."""
        with ExitStack() as hooks:
            if layers := self._bert_layers:
                rest = layers[-1].attention.output
                hooks.enter_context(rest.register_forward_pre_hook(_first_word_only))
            return self.summary(self(tokens, mask), mask)

    @property
    def _bert_layers(self) -> Sequence[Any]:
        return self.model.encoder.layer if self.model.config.model_type in BERT_LAYERED else ()

    def _encode(self, mask: Tensor, **words: Tensor) -> Tensor:
        with _convolutions_masked(self.model, mask), padding_skipped(self._bert_layers, mask):
            return self.model(**words, attention_mask=mask.long()).last_hidden_state


class SecondEncoder(TextEncoder):
    """A whole encoder that reads another's word vectors, `in_width` wide, in place of tokens."""

    def __init__(self, checkpoint: Checkpoint, in_width: int) -> None:
        super().__init__(checkpoint)
        width = self.model.get_input_embeddings().embedding_dim  # ALBERT's is not its `width`
        self.project = nn.Identity() if width == in_width else nn.Linear(in_width, width)
        self.model.set_input_embeddings(None)

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        return self._encode(mask, inputs_embeds=self.project(tokens))


def _first_word_only(module: nn.Module, sequences: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    return tuple(sequence[:, :1] for sequence in sequences)


@contextmanager
def _convolutions_masked(model: Any, mask: Tensor) -> Iterator[None]:
    """ConvBERT's two convolutions ignore the mask, so zero the padding before they read it."""
    with ExitStack() as hooks:
        for layer in model.encoder.layer if model.config.model_type == "convbert" else ():
            keys = layer.attention.self.key_conv_attn_layer
            values = layer.attention.self.conv_out_layer
            hooks.enter_context(keys.register_forward_pre_hook(lambda _, x: x[0] * mask[:, None]))
            hooks.enter_context(values.register_forward_hook(lambda _, x, y: y * mask[..., None]))
        yield


def word_pieces(words: Sequence[str], checkpoint: Checkpoint) -> list[list[int]]:
    """Each word's token ids, without special tokens."""
    if checkpoint.scheme == "random":
        return [_hashed_words(word, 3)[1:-1].tolist() for word in words]
    return load_tokenizer(checkpoint)(list(words), add_special_tokens=False)["input_ids"]


def check_vocabulary(texts: Sequence[str], checkpoint: Checkpoint) -> None:
    """Refuse training texts of which the tokenizer turns much into its unknown token."""
    sample = [text.split() for text in texts[:: len(texts) // CHECKED_TEXTS + 1]]
    # Only letters beyond ASCII count: an emoji is no sign of another language.
    words = [
        word for word in set(chain(*sample)) if not "".join(filter(str.isalpha, word)).isascii()
    ]
    if checkpoint.scheme == "random" or not words:
        return
    tokenizer = load_tokenizer(checkpoint)
    lost = {
        word: len(word) * pieces.count(tokenizer.unk_token_id) / len(pieces)
        for word, pieces in zip(words, word_pieces(words, checkpoint), strict=True)
        if pieces
    }
    share = np.mean(
        [sum(lost.get(w, 0) for w in text) / sum(map(len, text)) for text in sample if text]
    )
    if share > MOST_UNKNOWN:
        raise BenchError(
            f"{checkpoint.location} cannot read these texts: its tokenizer turns {share:.0%} of "
            f"them into {tokenizer.unk_token}. Name their language, as in `--language hi`. If the "
            "model keeps this encoder, give it a multilingual one with --set."
        )


def tokenize(texts: Sequence[str], checkpoint: Checkpoint, max_length: int) -> Padded:
    """Each text's token ids, as a column for `TextEncoder`.

    Parameters
    ----------
    texts : sequence of str
    checkpoint : Checkpoint
        The encoder whose tokenizer is used.
    max_length : int
        The most tokens of a text, including the special tokens. The rest is cut off.

    Returns
    -------
    Padded

    Examples
    --------
    >>> from harness import Checkpoint
    >>> tokenize(["a sunny day", "rain"], Checkpoint("random:bert"), 128).lengths.tolist()
    [5, 3]
    """
    _check_length(checkpoint, max_length)
    if checkpoint.scheme == "random":
        return Padded([_hashed_words(text, max_length) for text in texts])
    tokenizer = load_tokenizer(checkpoint)
    rows = tokenizer(list(texts), truncation=True, max_length=max_length)["input_ids"]
    return Padded([np.array(row) for row in rows], tokenizer.pad_token_id or 0)


def token_counts(texts: Iterable[str], checkpoint: Checkpoint, max_length: int) -> list[int]:
    return tokenize(list(texts), checkpoint, max_length).lengths.tolist()


def unpadded_batch(
    texts: Sequence[str], checkpoint: Checkpoint, max_length: int, device: str
) -> Tensor:
    """The token ids of texts that have equally many, (batch, length)."""
    return torch.tensor(np.array(tokenize(texts, checkpoint, max_length).rows), device=device)


def batch_of_one(text: str, checkpoint: Checkpoint, max_length: int, device: str) -> Tensor:
    """One text's token ids, (1, length)."""
    return unpadded_batch([text], checkpoint, max_length, device)


@cache
def text_config(checkpoint: Checkpoint) -> Any:
    """The encoder's sizes, without its weights."""
    if checkpoint.scheme == "random":
        sizes = RANDOM_SIZES | RANDOM_SIZES_BY_TYPE.get(checkpoint.name, {})
        return AutoConfig.for_model(checkpoint.name, **sizes)
    return AutoConfig.from_pretrained(checkpoint.location, revision=checkpoint.revision)


def _check_length(checkpoint: Checkpoint, max_length: int) -> None:
    if max_length < 3:
        raise BenchError(f"A max_length of {max_length} leaves no room for a word: set 3 or more.")
    config = text_config(checkpoint)
    # Relative positions, as in XLNet, have no limit, and so no such entry.
    if positions := config.to_dict().get("max_position_embeddings"):
        limit = positions - RESERVED_POSITIONS.get(config.model_type, 0)
        if max_length > limit:
            raise BenchError(f"{checkpoint} reads {limit} tokens at most: set max_length={limit}.")


@cache
def load_tokenizer(checkpoint: Checkpoint) -> PreTrainedTokenizerBase:
    tokenizer = AutoTokenizer.from_pretrained(checkpoint.location, revision=checkpoint.revision)
    # Without its files transformers makes up an empty tokenizer, to which every word is unknown.
    if len(tokenizer) < text_config(checkpoint).get_text_config().vocab_size / 2:
        raise BenchError(f"{checkpoint} lacks its vocabulary: save the tokenizer beside the model.")
    return tokenizer


def _hashed_words(text: str, max_length: int) -> np.ndarray:
    """Word ids from 3 up, with 2 for [CLS] at both ends. Some models pad with 0 or 1."""
    span = RANDOM_SIZES["vocab_size"] - 3
    words = text.lower().split()[: max_length - 2]
    return np.array([2, *(3 + zlib.crc32(word.encode()) % span for word in words), 2])
