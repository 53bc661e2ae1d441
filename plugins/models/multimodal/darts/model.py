import json
from typing import TypeVar

from torch.optim import Adam

from harness import Columns, Examples, Inputs, NetworkModel, cached_features

from ...backbones.frozen_text import TextBackbone
from ...backbones.text import check_vocabulary
from ...blocks.darts import Architecture, CellStack, DerivedNetwork, Supernet
from ...blocks.darts_drawing import draw_cells
from ...blocks.darts_genotype import Genotype
from ...features.spectrograms import log_mel_image
from . import DartsBertParams, DartsParams
from .network import Darts, DartsBert

P = TypeVar("P", bound=DartsParams)


class SearchModel(NetworkModel[P]):
    """Searches for the cells in a supernet, then trains a new network of those cells."""

    network: Darts | DartsBert
    spectrogram_column = "image"
    genotype: Genotype | None = None  # of `network`; None while that is the supernet

    def encode(self, inputs: Inputs) -> Columns:
        params = self.params
        image = {"bands": params.mel_bands, "hop": params.hop, "size": params.image_size}
        return {"image": cached_features(log_mel_image, inputs.audio, **image)}

    def cnn(self) -> CellStack:
        sizes = self.params.cells, self.params.nodes, self.params.channels
        return DerivedNetwork(self.genotype, *sizes) if self.genotype else Supernet(*sizes)

    def validation_optimizer(self) -> Adam | None:
        if self.genotype:
            return None
        return Adam(
            self._architecture.parameters(),
            lr=self.params.architecture_lr,
            betas=(0.5, 0.999),
            weight_decay=self.params.architecture_decay,
        )

    def fit(self, train: Examples, validation: Examples) -> None:
        if self.params.predictor == "supernet":
            self._search(train, validation)
            return
        with self.progress_share(0, of=2):
            self.genotype = self._search(train, validation)
        with self.progress_share(1, of=2):
            super().fit(train, validation)

    def _search(self, train: Examples, validation: Examples) -> Genotype:
        """The architecture learns from validation batches, and the rest from training."""
        self.genotype = None
        self.train_network(self.params.search_recipe(), train, validation)
        architecture = self._architecture
        initial, found = architecture.initial_genotype(), architecture.genotype()
        weights = {name: a.tolist() for name, a in architecture.named_parameters()}
        self.context.artifacts["cells.json"] = json.dumps(
            {"initial_cells": initial, "cells": found, "weights": weights}
        )
        self.context.artifacts["cells.svg"] = draw_cells(
            {
                f"{kind} cell, {when} the search": genotype[kind]
                for kind in found
                for when, genotype in (("before", initial), ("after", found))
            }
        )
        return found

    @property
    def _architecture(self) -> Architecture:
        assert isinstance(self.network.supernet, Supernet)
        return self.network.supernet.architecture


class DartsModel(SearchModel[DartsParams]):
    def build(self, columns: Columns) -> Darts:
        return Darts(self.cnn(), self.context.target.width)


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
        return DartsBert(self.params, self.cnn(), self.text, self.context.target.width)
