import json
from typing import TypeVar

from torch.optim import Adam

from harness import Columns, Examples, Inputs, NetworkModel, cached_features

from ...backbones.frozen_text import TextBackbone
from ...backbones.text import check_vocabulary
from ...blocks.darts_drawing import draw_genotype
from ...features.spectrograms import log_mel_image
from . import DartsBertParams, DartsParams
from .network import Darts, DartsBert

P = TypeVar("P", bound=DartsParams)


class SearchModel(NetworkModel[P]):
    """The supernet's architecture learns from validation batches, and the rest from training."""

    network: Darts | DartsBert

    def encode(self, inputs: Inputs) -> Columns:
        params = self.params
        image = {"bands": params.mel_bands, "hop": params.hop, "size": params.image_size}
        return {"image": cached_features(log_mel_image, inputs.audio, **image)}

    def validation_optimizer(self) -> Adam:
        return Adam(
            self.network.supernet.architecture.parameters(),
            lr=self.params.architecture_lr,
            betas=(0.5, 0.999),
            weight_decay=self.params.architecture_decay,
        )

    def fit(self, train: Examples, validation: Examples) -> None:
        super().fit(train, validation)
        supernet = self.network.supernet
        cells = supernet.genotype()
        weights = {name: a.tolist() for name, a in supernet.architecture.named_parameters()}
        self.context.artifacts["cells.json"] = json.dumps({"cells": cells, "weights": weights})
        self.context.artifacts["cells.svg"] = draw_genotype(cells)


class DartsModel(SearchModel[DartsParams]):
    def build(self, columns: Columns) -> Darts:
        return Darts(self.params, self.context.target.width)


class DartsBertModel(SearchModel[DartsBertParams]):
    @property
    def text(self) -> TextBackbone:
        return TextBackbone(self.params, self.context.device)

    def fit(self, train: Examples, validation: Examples) -> None:
        check_vocabulary(train.text, self.params.text_encoder)
        super().fit(train, validation)

    def encode(self, inputs: Inputs) -> Columns:
        return {**super().encode(inputs), "tokens": self.text.column(inputs.text, "summary")}

    def build(self, columns: Columns) -> DartsBert:
        return DartsBert(self.params, self.text, self.context.target.width)
