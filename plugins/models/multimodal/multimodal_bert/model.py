"""The base classes for each kind of injected feature."""

from abc import abstractmethod
from typing import Any, TypeVar

from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import nn

from harness import Columns, Examples, Inputs

from ...backbones.text import SecondEncoder
from ...backbones.text_model import TextEncoderModel
from . import MultimodalBertParams
from .network import Modality, MultimodalBert

P = TypeVar("P", bound=MultimodalBertParams)


class MultimodalBertModel(TextEncoderModel[P]):
    """A subclass adds a modality to `encode` and `modalities`, under one name."""

    def encode(self, inputs: Inputs) -> Columns:
        return {"text": self.backbone.column(inputs.text)}

    def modalities(self) -> dict[str, Modality]:
        return {}

    def build(self, columns: Columns) -> MultimodalBert:
        params, first = self.params, self.backbone.encoder()
        second = SecondEncoder(params.second_encoder or params.text_encoder, first.width)
        head = self.dense_head(second.width)
        return MultimodalBert(params, first, self.modalities(), second, head)


class FeatureVectorModel(MultimodalBertModel[P]):
    """Injects one vector of features a sample, projected to `feature_width`."""

    @abstractmethod
    def measure(self, inputs: Inputs) -> Any:
        """The input of `transformer`, one row per sample."""

    def transformer(self) -> Any:
        """The step from measurements to features, which is fitted on the training part."""
        return make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler())

    def prepare(self, train: Examples) -> None:
        super().prepare(train)
        self.to_features = self.transformer()
        self.feature_count = self.to_features.fit_transform(self.measure(train.inputs)).shape[1]

    def encode(self, inputs: Inputs) -> Columns:
        features = self.to_features.transform(self.measure(inputs))
        return {**super().encode(inputs), "features": features}

    def modalities(self) -> dict[str, Modality]:
        width = self.params.feature_width
        projection = Modality(nn.Linear(self.feature_count, width), width)
        return {**super().modalities(), "features": projection}
