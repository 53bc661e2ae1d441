"""The analyses of a corpus's language, each run if what it needs is there."""

from collections.abc import Iterable
from operator import add
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ..errors import BenchError, UnavailableError
from ..specs.base import load
from ..specs.lexicon import LexiconSpec
from .correlations import correlate
from .counts import Counts
from .examples import choose_examples
from .options import AnalysisOptions
from .report import AnalysisReport, Correlations
from .rules import Rule
from .tagger import ENGLISH, Tagger
from .text_statistics import differences, difficulty, lengths
from .texts import Texts
from .vocabulary import overlaps

QUOTING = 0.01  # up to this share of the texts may quote a script without spaces


def add_language(
    report: AnalysisReport, texts: Texts, options: AnalysisOptions, lexicons: Iterable[LexiconSpec]
) -> None:
    words = Counts.of(texts.words)
    unspaced = sum(map(bool, texts.pairs)) > QUOTING * len(texts.texts)
    if unspaced:
        report.notes.append(
            "In a script without spaces, each character counts as a word. The table of words also "
            "has pairs of characters. Sentences are counted by their closing marks."
        )
    if "statistics" in options.parts:
        _add_statistics(report, texts)
    if "vocabulary" in options.parts:
        with report.attempt("vocabulary"):
            report.vocabulary = overlaps(texts, words)
    if "words" in options.parts:
        with report.attempt("words"):
            terms = Counts.of(map(add, texts.words, texts.pairs)) if unspaced else words
            report.correlations["words"] = _correlations("Words", texts, terms, report.rule)
    if "lexicons" in options.parts:
        for lexicon in lexicons:
            with report.attempt(f"lexicon {lexicon.name}"):
                _add_lexicon(report, texts, lexicon, options.lexicon_files.get(lexicon.name))
    if "tags" in options.parts:  # last, as the slowest: a bad lexicon file is refused before it
        with report.attempt("tags"):
            _add_tags(report, texts, options.tagger, options.examples)


def _add_statistics(report: AnalysisReport, texts: Texts) -> None:
    measures = dict(lengths(texts))
    with report.attempt("syllables and difficult words"):
        _need_language(report, "en")
        measures |= difficulty(texts)
    report.statistics = differences(texts, measures, report.rule)


def _add_lexicon(
    report: AnalysisReport, texts: Texts, spec: LexiconSpec, path: Path | None
) -> None:
    if not path:
        _need_language(report, spec.language, f"Or add `--lexicon {spec.name}=FILE`.")
    try:
        lexicon = load(spec.reader)(path)
    except UnavailableError as error:  # its message is for a model's user
        raise UnavailableError(spec.obtain) from error
    values, names = lexicon(texts.texts), np.array(lexicon.categories)
    whole = np.isfinite(values).all(axis=0)
    if not whole.all():
        report.skipped[f"{spec.name}'s {', '.join(names[~whole])}"] = "Some texts have no score."
    counts = Counts(names[whole].tolist(), csr_array(values[:, whole]))
    title = f"Categories of {spec.name}"
    report.correlations[f"lexicon_{spec.name}"] = _correlations(title, texts, counts, report.rule)


def _add_tags(report: AnalysisReport, texts: Texts, pipeline: str | None, examples: int) -> None:
    if not pipeline:
        _need_language(report, "en", "Or name a spaCy pipeline with --tagger.")
    try:
        tagger = Tagger(pipeline or ENGLISH)
    except UnavailableError as error:
        if pipeline:  # the user named it, so it must not be skipped
            raise BenchError(str(error)) from error
        raise
    title = f"Parts of speech, by {tagger.name}"
    counts = tagger.count(texts.texts)
    report.correlations["tags"] = _correlations(title, texts, counts, report.rule)
    report.examples = choose_examples(texts, tagger, examples)


def _correlations(title: str, texts: Texts, counts: Counts, rule: Rule) -> Correlations:
    if not (rows := correlate(texts, counts, rule)):
        raise UnavailableError("None both varies and occurs in enough texts to be tested.")
    return Correlations(title, rows)


def _need_language(report: AnalysisReport, needed: str, otherwise: str = "") -> None:
    language = report.task.corpus.language
    if language != needed:
        found = f"not {language}." if language else f"which `--language {needed}` declares."
        raise UnavailableError(f"This needs the language {needed}, {found} {otherwise}".strip())
