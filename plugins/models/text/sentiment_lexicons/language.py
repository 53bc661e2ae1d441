"""Translating texts into a lexicon's or a scorer's language: section 6.2.1."""

from collections.abc import Sequence
from typing import TypeVar

from harness import BenchError, Context, split_sentences

from .choice import ChoosingModel
from .params import TranslatingParams

P = TypeVar("P", bound=TranslatingParams)

PLAINLY_PUNCTUATED = ("de", "en", "it", "ru")  # the built-in corpora's languages


class TranslatingModel(ChoosingModel[P]):
    any_sentence_end = False  # `choose` sets it; a model saved in format 1 knows only . ! and ?

    def in_language(self, target: str, texts: Sequence[str]) -> Sequence[str]:
        if self.any_sentence_end and self.context.language not in (target, *PLAINLY_PUNCTUATED):
            # A translator takes a sentence at a time, and a blank line ends one.
            texts = ["\n\n".join(split_sentences(text)) or text for text in texts]
        return in_language(target, texts, self.params, self.context)


def in_language(
    target: str, texts: Sequence[str], params: TranslatingParams, context: Context
) -> Sequence[str]:
    source, translator = context.language, params.translator(target)
    if reason := params.language_problem(source):
        raise BenchError(f"This model {reason}.")
    if source == target or not params.translate:
        return texts
    assert source
    assert translator
    from ...backbones.translation import translate  # imports torch, so only when needed

    return translate(texts, translator, source, target, context.device)
