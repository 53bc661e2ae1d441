"""A tiny Marian model, saved as OPUS-MT's are, that has learnt three one-word sentences."""

import io
import json
import warnings
from functools import cache

import sentencepiece
import torch
from transformers import MarianConfig, MarianMTModel, MarianTokenizer

from harness import Checkpoint

GERMAN_TO_ENGLISH = {"froh.": "happy.", "einsam.": "lonely.", "Haus.": "house."}


@cache
def tiny_translator(parent):
    (folder := parent / "opus-mt-de-en").mkdir()
    german, english = list(GERMAN_TO_ENGLISH), list(GERMAN_TO_ENGLISH.values())
    for name, sentences in (("source", german), ("target", english)):
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(sentences),
            model_writer=(pieces := io.BytesIO()),
            model_type="word",
            vocab_size=3 + len(sentences),
            minloglevel=2,
        )
        (folder / f"{name}.spm").write_bytes(pieces.getvalue())
    vocabulary = ["</s>", "<unk>", *(f"▁{word}" for word in german + english), "<pad>"]
    (folder / "vocab.json").write_text(json.dumps({p: n for n, p in enumerate(vocabulary)}))
    with warnings.catch_warnings(action="ignore"):
        files = (str(folder / name) for name in ("source.spm", "target.spm", "vocab.json"))
        tokenizer = MarianTokenizer(*files, source_lang="de", target_lang="en")

    torch.manual_seed(0)
    padding = len(vocabulary) - 1
    sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 16}
    model = MarianMTModel(
        MarianConfig(
            vocab_size=len(vocabulary),
            d_model=16,
            dropout=0,
            init_std=0.2,
            scale_embedding=True,
            max_position_embeddings=128,
            pad_token_id=padding,
            decoder_start_token_id=padding,
            **{f"{half}_{k}": v for half in ("encoder", "decoder") for k, v in sizes.items()},
        )
    )
    batch = tokenizer(german, text_target=english, return_tensors="pt")
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(60):
        optimiser.zero_grad()
        model(**batch).loss.backward()
        optimiser.step()
    model.generation_config.num_beams = 4
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return Checkpoint(str(folder)).pinned()
