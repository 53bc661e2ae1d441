"""A local language model, causal or encoder-decoder, and how likely it is to give an answer.

`random:llama` and `random:t5` are tiny untrained ones, which read bytes and need no network.
"""

import re
from collections.abc import Sequence
from copy import deepcopy
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    ByT5Tokenizer,
    Cache,
)

from harness import BenchError, Checkpoint, fast_products

from .precision import Precision
from .pretrained import load_pretrained
from .seeding import fixed_seed
from .text import load_tokenizer, text_config

Tokens = tuple[int, ...]

RANDOM_SIZES = {
    "llama": {
        "hidden_size": 16,
        "intermediate_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    },
    "t5": {
        "d_model": 16,
        "d_kv": 8,
        "d_ff": 32,
        "num_layers": 1,
        "num_heads": 2,
        "decoder_start_token_id": 0,
    },
}
# Some chat templates state today's date, with which the scores would change from day to day.
FIXED_DATE = "{% macro strftime_now(format) %}1 January 2025{% endmacro %}"
ANSWER_CUE = "\nAnswer: "  # for a causal model without a chat template


class LanguageModel:
    def __init__(self, checkpoint: Checkpoint, device: str, precision: Precision) -> None:
        self.checkpoint, self.device = checkpoint, device
        self.model = _load(checkpoint, getattr(torch, precision)).eval().to(device)
        self.is_causal = not self.model.config.is_encoder_decoder
        self.tokenizer = (
            ByT5Tokenizer() if checkpoint.scheme == "random" else load_tokenizer(checkpoint)
        )

    @property
    def max_length(self) -> int:
        """The most tokens that it was built to read."""
        positions = getattr(self.model.config.get_text_config(), "max_position_embeddings", None)
        return min(filter(None, [positions, self.tokenizer.model_max_length]))

    def tokenize(self, prompt: str, answers: Sequence[str]) -> tuple[Tokens, list[Tokens]]:
        """The prompt as the model expects it, and each answer as it would continue from there."""
        prompt = self._special_tokens.sub(lambda match: " ".join(match[0]), prompt)
        if not self.is_causal:
            context = self.tokenizer(prompt)["input_ids"]
            return tuple(context), [self._unended(answer) for answer in answers]
        start, encode = prompt + ANSWER_CUE, self._unended
        if self.tokenizer.chat_template:
            start = self.tokenizer.apply_chat_template(
                [{"role": "user", "content": prompt}],
                add_generation_prompt=True,
                tokenize=False,
                chat_template=FIXED_DATE + self.tokenizer.get_chat_template(),
                enable_thinking=False,  # or the answer would follow a passage of reasoning
            )
            encode = self._as_written
        # Tokenized together, as an answer's first token may take in the space before it.
        wholes = [encode(start + answer) for answer in answers]
        positions = zip(encode(start), *wholes, strict=False)
        shared = tuple(each[0] for each in takewhile(lambda each: len(set(each)) == 1, positions))
        return shared, [whole[len(shared) :] for whole in wholes]

    @torch.no_grad()
    def log_probabilities(self, context: Tokens, answers: Sequence[Tokens]) -> np.ndarray:
        """For each answer, that the model's reply begins with all its tokens."""
        # Answers that differ only in their last token share a pass.
        by_stem = {answer[:-1]: self._tensor(answer) for answer in answers}
        read = self._causal_logits if self.is_causal else self._decoder_logits
        with fast_products(self.model):
            logits = read(self._tensor(context), list(by_stem.values()))
        steps = {
            stem: own.cpu().double().log_softmax(dim=1).numpy()
            for stem, own in zip(by_stem, logits, strict=True)
        }
        return np.array([steps[each[:-1]][range(len(each)), each].sum() for each in answers])

    def _causal_logits(self, context: Tensor, answers: list[Tensor]) -> list[Tensor]:
        """(tokens, vocabulary) for each answer. The context is read once."""
        start = self.model(context, use_cache=True, logits_to_keep=1)
        # The cache is passed back under its own name, which differs between architectures.
        cache = {name: value for name, value in start.items() if isinstance(value, Cache)}
        if not cache:  # transformers also loads BERT as a causal model
            raise BenchError(f"{self.checkpoint} is no causal or encoder-decoder transformer.")
        logits = []
        for answer in answers:
            steps = [start.logits[0, -1:]]
            if answer.shape[1] > 1:
                steps.append(self.model(answer[:, :-1], **deepcopy(cache)).logits[0])
            logits.append(torch.cat(steps))
        return logits

    def _decoder_logits(self, context: Tensor, answers: list[Tensor]) -> list[Tensor]:
        encoded = self.model.get_encoder()(context)
        return [self.model(encoder_outputs=encoded, labels=answer).logits[0] for answer in answers]

    def _tensor(self, tokens: Tokens) -> Tensor:
        return torch.tensor([tokens], device=self.device)

    def _as_written(self, text: str) -> Tokens:
        return tuple(self.tokenizer(text, add_special_tokens=False)["input_ids"])

    def _unended(self, text: str) -> Tokens:
        """With the token that begins a text, if the model has one, but not the one that ends it."""
        tokens = tuple(self.tokenizer(text)["input_ids"])
        return tokens[:-1] if tokens[-1] == self.tokenizer.eos_token_id else tokens

    @cached_property
    def _special_tokens(self) -> re.Pattern[str]:
        """In a text they are spelt out, so that `</s>` or `<|im_end|>` does not end the prompt."""
        added = self.tokenizer.added_tokens_decoder.values()
        tokens = {str(each) for each in added if each.special} | {
            *self.tokenizer.all_special_tokens
        }
        return re.compile("|".join(map(re.escape, sorted(tokens))) or "(?!)")


@lru_cache(maxsize=1)
@fixed_seed()
def language_model(checkpoint: Checkpoint, device: str, precision: Precision) -> LanguageModel:
    return LanguageModel(checkpoint, device, precision)


def _load(checkpoint: Checkpoint, dtype: torch.dtype) -> Any:
    if checkpoint.scheme == "random":
        sizes = RANDOM_SIZES[checkpoint.name]
        config = AutoConfig.for_model(checkpoint.name, vocab_size=len(ByT5Tokenizer()), **sizes)
        return _auto_class(config).from_config(config, dtype=dtype)
    try:
        return load_pretrained(_auto_class(text_config(checkpoint)), checkpoint, dtype)
    except ValueError as error:  # its later lines list every architecture that transformers knows
        cause = str(error).partition("\n")[0]
        raise BenchError(f"{checkpoint} does not load as a language model: {cause}") from error


def _auto_class(config: Any) -> Any:
    return AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
