import re

import regex
from torch import nn

from harness import Columns, Context, Examples, Inputs, word_spans

from ...backbones.text import SecondEncoder
from ...backbones.text_model import TextEncoderModel
from ...features.words import needs_any_script
from . import CoAttentionParams, DoubleEncoderParams, PooledParams
from .network import DoubleEncoder, PooledTransformer, SiameseCoAttention

# A CHAT pause mark, such as (..) or (1.5), or the end of an utterance; or else a word.
PAUSE_OR_WORD = re.compile(r"\([\d:]*\.[\d.]*\)|[.?!]+|(?P<word>\w+(?:['’-]\w+)*)")
# In any script: to `regex`, marks and joiners are word characters.
ANY_PAUSE_OR_WORD = regex.compile(rf"{PAUSE_OR_WORD.pattern}|\p{{Sentence_Terminal}}+")


class PooledModel(TextEncoderModel[PooledParams]):
    def encode(self, inputs: Inputs) -> Columns:
        return {"text": self.backbone.column(inputs.text, self.params.pooling)}

    def build(self, columns: Columns) -> PooledTransformer:
        encoder = self.backbone.encoder()
        heads = output_layers(encoder.width, self.context)
        if self.params.dense_head:
            heads["main"] = self.dense_head(encoder.width)
        return PooledTransformer(encoder, self.params.pooling, heads)


class PausesModel(PooledModel):
    any_script = False

    def prepare(self, train: Examples) -> None:
        super().prepare(train)
        self.any_script = needs_any_script(train.spoken)

    def encode(self, inputs: Inputs) -> Columns:
        texts = [pauses_as_stops(spoken, self.any_script) for spoken in inputs.spoken]
        return {"text": self.backbone.column(texts, self.params.pooling)}


class CoAttentionModel(TextEncoderModel[CoAttentionParams]):
    any_script = False

    def prepare(self, train: Examples) -> None:
        super().prepare(train)
        self.any_script = needs_any_script(train.text)

    def encode(self, inputs: Inputs) -> Columns:
        s1, s2 = zip(*(halves(text, self.any_script) for text in inputs.text), strict=True)
        return {"s1": self.backbone.column(s1), "s2": self.backbone.column(s2)}

    def build(self, columns: Columns) -> SiameseCoAttention:
        encoder = self.backbone.encoder()
        head = self.dense_head(2 * encoder.width)
        return SiameseCoAttention(encoder, self.params.k, self.params.dropout, head)


class DoubleEncoderModel(TextEncoderModel[DoubleEncoderParams]):
    def encode(self, inputs: Inputs) -> Columns:
        return {"text": self.backbone.column(inputs.text)}

    def build(self, columns: Columns) -> DoubleEncoder:
        shared = self.backbone.encoder()
        heads = output_layers(shared.width, self.context)
        encoders = {task: SecondEncoder(self.params.text_encoder, shared.width) for task in heads}
        return DoubleEncoder(shared, encoders, heads)


def output_layers(width: int, context: Context) -> dict[str, nn.Module]:
    targets = {"main": context.target, **context.auxiliary}
    return {task: nn.Linear(width, target.width) for task, target in targets.items()}


def halves(text: str, any_script: bool = False) -> tuple[str, str]:
    """Two statements of equally many words. An odd one goes to the first."""
    if any_script and len(spans := word_spans(text)) > 1:
        middle, _ = spans[(len(spans) + 1) // 2]
        return text[:middle].strip(), text[middle:].strip()
    words = text.split()
    middle = (len(words) + 1) // 2
    return " ".join(words[:middle]), " ".join(words[middle:])


def pauses_as_stops(spoken: str, any_script: bool = False) -> str:
    """The words, with a full stop for each pause and no other punctuation."""
    matches = (ANY_PAUSE_OR_WORD if any_script else PAUSE_OR_WORD).finditer(spoken)
    return " ".join(match["word"] or "." for match in matches)
