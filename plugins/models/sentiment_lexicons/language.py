"""Bringing texts into the language of what scores them: section 6.2.1."""

from collections.abc import Sequence

from harness import BenchError, Context

from .params import TranslatingParams

TRANSLATORS = {"en": "to_english", "de": "to_german"}  # the parameter for each language


def in_language(
    target: str, texts: Sequence[str], params: TranslatingParams, context: Context
) -> Sequence[str]:
    source, setting = context.language, TRANSLATORS[target]
    if source == target or not params.translate:
        return texts
    if not source:
        raise BenchError(
            f"This model scores words in the language {target}, and that of the texts is unknown. "
            f"Name it, as in `--language {target}`."
        )
    if not (translator := getattr(params, setting)):
        raise BenchError(
            f"This model scores words in the language {target}, but the texts are in {source}. "
            f"Name a translator, such as `--set {setting}=Helsinki-NLP/opus-mt-{source}-{target}`."
        )
    from ..backbones.translation import translate  # torch, which a lexicon does without

    return translate(texts, translator, source, target, context.device)
