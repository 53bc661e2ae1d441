"""Where modules have moved to. Stored files keep the old names, which are translated on loading."""

from collections.abc import Mapping

_MODELS = "harness_plugins.models"


def _into(old: str, new: str, modules: str) -> dict[str, str]:
    return {f"{old}.{module}": f"{new}.{module}" for module in modules.split()}


# Old prefix: new prefix. A prefix is a package, a module, or a class or function in one. The
# entries apply in order, so a second move is one more entry at the end. An old prefix can never be
# used again, and an entry is never removed.
MOVES: dict[str, str] = {
    "harness.model": "harness.models.interface",
    **_into("harness", "harness.models", "estimator training"),
    **_into("harness.data", "harness.io", "audio eeg turns"),
    **_into(
        _MODELS,
        f"{_MODELS}.text",
        "text_transformers text_vectors tfidf word_embeddings sentiment_lexicons",
    ),
    **_into(
        _MODELS,
        f"{_MODELS}.speech",
        "acoustic_emotion androids_baselines cnn_lstm demcnn dialogue_lstm",
    ),
    **_into(_MODELS, f"{_MODELS}.eeg", "eeg_bilstm eeg_branches eeg_classical eeg_convnet"),
    **_into(
        _MODELS,
        f"{_MODELS}.multimodal",
        "bert_vit darts gated_lstm multimodal_bert optimal_transport tensor_fusion xattn",
    ),
    **_into(_MODELS, f"{_MODELS}.transfer", "probes layer_probes image_classifier"),
    **_into(_MODELS, f"{_MODELS}.baselines", "majority shortcuts feature_table"),
    **_into(_MODELS, f"{_MODELS}.ensembles", "stacked late_fusion bimodal_fusion voting"),
}


def current_name(name: str, moves: Mapping[str, str] = MOVES) -> str:
    """Today's name of "package.module", "package.module.Name" or "package.module:Name"."""
    for old, new in moves.items():
        if name == old or name.startswith((f"{old}.", f"{old}:")):
            name = new + name.removeprefix(old)
    return name
