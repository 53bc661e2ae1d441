"""Models and metrics as prose calls them."""

import re

from ..leaderboard.entry import Entry
from ..leaderboard.plugin_files import plugin_file
from ..registry import installed

ACRONYMS = {"uar", "f1", "auroc", "auprc", "ece", "ace", "nll", "mcc", "ccc", "rmse", "mae"}
AVERAGES = {"macro", "weighted"}
PROPER_NAMES = {"brier", "pearson", "spearman"}


def row_name(entry: Entry) -> str:
    """Its label, with an installed model's name spelt out. A name that the user gave stays."""
    record, models = entry.record, installed().models
    model = record.identity.model
    if record.name not in (model, f"{model}_tuned") or model not in models or record.external:
        return entry.label
    summary = re.findall(r"[^\W_]+(?:-[^\W_]+)*", models[model].summary)
    # The summary knows that tfidf is TF-IDF. Its first word has a capital whatever it is.
    spelling = {
        word.lower().replace("-", ""): word.lower() if at == 0 and word.istitle() else word
        for at, word in enumerate(summary)
    }
    for word, spelt in plugin_file(models.plugins.get(model), "abbreviations.toml").items():
        spelling[word] = spelt if isinstance(spelt, str) else spelt.get(record.target.kind, word)
    name = " ".join(spelling.get(word, word) for word in record.name.split("_"))
    return capitalised(name) + entry.label.removeprefix(record.name)


def metric_name(name: str) -> str:
    """Such as "macro F1" for f1_macro, and "recall of ictal" for class_recall:ictal."""
    metric, _, class_ = name.partition(":")
    words = (metric.removeprefix("class_") if class_ else metric).split("_")
    words.sort(key=lambda word: word not in AVERAGES)
    spelt = (w.upper() if w in ACRONYMS else w.title() if w in PROPER_NAMES else w for w in words)
    return " ".join([*spelt, *["of", class_] * bool(class_)])


def capitalised(text: str) -> str:
    """Unless its first word has capitals of its own, as eGeMAPS does."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text
