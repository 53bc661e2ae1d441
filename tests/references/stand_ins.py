"""Tiny checkpoints, lexicons and corpora, saved in the formats of the real ones.

The smoke profile's `random:` encoders bypass the code that loads weights, tokenizes and normalises
images. These go through it.
"""

import string
from functools import cache, partial

import numpy as np
import torch
import transformers

from harness import Checkpoint

from ..support.translators import tiny_translator
from .samples import ENGLISH, FILLERS, recording

WORDS = " ".join([*ENGLISH, FILLERS, "froh einsam haus acqua casa кошка дом"]).lower().split()
PIECES = [
    *("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"),
    *dict.fromkeys([*WORDS[::2], *string.ascii_lowercase, *".,!?"]),
    *(f"##{ending}" for ending in (*string.ascii_lowercase, "ing", "ed", "ly", "ful")),
]
TRANSFORMER = {
    "hidden_size": 16,
    "intermediate_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
}
TEXT = {
    **TRANSFORMER,
    "vocab_size": len(PIECES),
    "max_position_embeddings": 514,
    "pad_token_id": 0,
    "attention_probs_dropout_prob": 0.0,  # drawn inside a kernel, differently on each platform
}
IMAGE = {**TRANSFORMER, "hidden_size": 24, "image_size": 32, "patch_size": 16}
PIXELS = {"mean": (0.4, 0.5, 0.6), "std": (0.2, 0.3, 0.25)}


@cache
def stand_in(name, folder):
    """The parameter value for the stand-in `name`, which is written to `folder` on first use."""
    transformers.logging.disable_progress_bar()
    return MAKERS[name](folder / name)


def _with_fixed_weights(model):
    """Drawn here, so that they do not depend on how a library version initialises them."""
    random = np.random.default_rng(0)
    for name, weights in model.named_parameters():
        is_scale = weights.ndim == 1 and name.endswith("weight")
        deviation = weights[0].numel() ** -0.5 if weights.ndim > 1 else 0.1
        weights.data = torch.tensor(random.normal(is_scale, deviation, weights.shape)).float()
    return model


def _transformer(kind, sizes, preprocessor, path, auto=transformers.AutoModel):
    config = transformers.AutoConfig.for_model(kind, **sizes)
    _with_fixed_weights(auto.from_config(config)).save_pretrained(path)
    preprocessor().save_pretrained(path)
    return Checkpoint(str(path)).pinned()


def _tokenizer():
    return transformers.BertTokenizer({piece: number for number, piece in enumerate(PIECES)})


def _text_encoder(kind, **sizes):
    return partial(_transformer, kind, TEXT | sizes, _tokenizer)


def _chat_tokenizer():
    tokenizer = transformers.ByT5Tokenizer()
    tokenizer.chat_template = "User: {{ messages[0].content }}</s>Assistant: "
    return tokenizer


def _image_processor():
    return transformers.ViTImageProcessor(image_mean=PIXELS["mean"], image_std=PIXELS["std"])


def _timm(name, path, **sizes):
    import timm
    from timm.models._hub import save_for_hf

    model = timm.create_model(name, pretrained_cfg_overlay=PIXELS, **sizes)
    path.mkdir()
    save_for_hf(_with_fixed_weights(model), path, model_args=sizes, safe_serialization=True)
    return Checkpoint(str(path)).pinned()


def _translator(path):
    return tiny_translator(path.parent)


def _file(lines, path):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def _word_vectors(path):
    vectors = np.random.default_rng(0).normal(size=(len(WORDS), 8)).round(3)
    lines = [" ".join([word, *map(str, row)]) for word, row in zip(WORDS, vectors, strict=True)]
    return Checkpoint(str(_file(lines[2:], path))).pinned()


def _rated_corpus(path):
    path.mkdir()
    random = np.random.default_rng(0)
    manifest = ["audio,ratings"]
    for number in range(100, 104):
        recording(path, number, number % 3, seconds=1)
        ratings = [f"{t / 5},{random.uniform(-1, 1)},{random.uniform(-1, 1)}" for t in range(1, 6)]
        _file(["time,activation,valence", *ratings], path / f"{number}.csv")
        manifest.append(f"{number}-1.00.wav,{number}.csv")
    _file(manifest, path / "manifest.csv")
    return path


MAKERS = {
    "bert": _text_encoder("bert"),
    "roberta": _text_encoder("roberta"),
    "albert": _text_encoder("albert", embedding_size=8),
    "convbert": _text_encoder("convbert", embedding_size=16),
    "distilbert": _text_encoder("distilbert", hidden_dim=32),
    "xlnet": partial(
        _transformer,
        "xlnet",
        {"vocab_size": len(PIECES), "d_model": 16, "n_layer": 1, "n_head": 2, "d_inner": 32},
        _tokenizer,
    ),
    "sentence_classifier": partial(
        _text_encoder("bert", id2label={0: "POSITIVE", 1: "NEGATIVE"}),
        auto=transformers.AutoModelForSequenceClassification,
    ),
    "translator": _translator,
    "llama": partial(
        _transformer,
        "llama",
        TRANSFORMER | {"vocab_size": 384, "max_position_embeddings": 256},
        _chat_tokenizer,
        auto=transformers.AutoModelForCausalLM,
    ),
    "t5": partial(
        _transformer,
        "t5",
        {"vocab_size": 384, "d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 1, "num_heads": 2}
        | {"decoder_start_token_id": 0},
        lambda: transformers.ByT5Tokenizer(),
        auto=transformers.AutoModelForSeq2SeqLM,
    ),
    "vit": partial(_transformer, "vit", IMAGE, _image_processor),
    "deit": partial(_transformer, "deit", IMAGE, _image_processor),
    "timm_vit": partial(_timm, "test_vit", img_size=32, depth=1),
    "timm_cnn": partial(_timm, "test_convnext"),
    "wav2vec2": partial(
        _transformer,
        "wav2vec2",
        TRANSFORMER
        | {"conv_dim": (8, 8), "conv_kernel": (40, 16), "conv_stride": (40, 16)}
        | {"num_conv_pos_embeddings": 4, "num_conv_pos_embedding_groups": 2},
        lambda: transformers.Wav2Vec2FeatureExtractor(),
    ),
    "whisper": partial(
        _transformer,
        "whisper",
        {"d_model": 16}
        | {"encoder_layers": 2, "encoder_attention_heads": 2, "encoder_ffn_dim": 16}
        | {"decoder_layers": 1, "decoder_attention_heads": 2, "decoder_ffn_dim": 16},
        lambda: transformers.WhisperFeatureExtractor(),
    ),
    "word_vectors": _word_vectors,
    "source": _rated_corpus,
    "nrc": partial(
        _file,
        [
            "happy\tjoy\t1",
            "happy\tfear\t0",
            "afraid\tfear\t1",
            "hate\tanger\t1",
            "bad\tnegative\t1",
        ],
    ),
    "liwc": partial(
        _file,
        [
            *("%", "1\tposemo", "2\tnegemo", "3\tself", "%"),
            *("hope*\t1", "hopeless\t2", "laugh*\t1", "i\t3", "we\t1 3", "well known\t1"),
        ],
    ),
    "empath": partial(_file, ["cheer\thappy\tsunny\tgood", "suffering\tpain\tcrying\tbad\tstorm"]),
    "sentiwordnet": partial(
        _file,
        [
            "a\t1\t0.875\t0\thappy#1 good#1 beautiful#1\tgloss",
            "a\t2\t0.25\t0.125\tgood#2 sunny#1\tgloss",
            "a\t3\t0\t0.75\tlonely#1 sad#1 bad#1 depressed#1\tgloss",
            "n\t4\t0.125\t0.5\tpain#1 hate#1 enemy#1 storm#1\tgloss",
        ],
    ),
    "sentiws": partial(
        _file,
        [
            "froh|ADJX\t0.6\thappy,sunny",
            "einsam|ADJX\t-0.4\tlonely,tired",
            "Hass|NN\t-0.8\thate,angry",
        ],
    ),
}
