"""Translating texts into a lexicon's or a scorer's language: section 6.2.1."""

from collections.abc import Sequence

from harness import BenchError, Context

from .params import TranslatingParams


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
