"""A preset is one kind of features under one kind of estimator."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from harness import Params

from ..preprocessing import Preprocessing

Band = Literal["delta", "theta", "alpha", "beta", "gamma"]
Statistic = Literal[
    "magnitude",
    "peak",
    "energy",
    "deviation",
    "variance",
    "skewness",
    "kurtosis",
    "entropy",
    "spectral_centroid",
    "spectral_spread",
    "spectral_skewness",
]
Statistics = Annotated[tuple[Statistic, ...], Field(min_length=1)]


class Spectrum(Params):
    kind: Literal["spectrum"]
    points: PositiveInt = 256  # of each Welch window


class SpectrumAndBursts(Params):
    kind: Literal["spectrum_and_bursts"]
    points: PositiveInt = 64  # of each Welch window
    octaves: PositiveInt = 8  # down from 0.4 times the sampling rate


class Scattering(Params):
    kind: Literal["scattering"]
    octaves: PositiveInt = 8  # down from 0.4 times the sampling rate
    per_octave: PositiveInt = 2  # wavelets


class BandStatistics(Params):
    kind: Literal["band_statistics"]
    seconds: PositiveFloat = 1  # of each STFT window
    statistics: dict[Band, Statistics] = Field(min_length=1)


class Wavelets(Params):
    wavelet: str = "db4"
    levels: PositiveInt = 5


class WaveletStatistics(Wavelets):
    kind: Literal["wavelet_statistics"]
    statistics: Statistics


class WaveletEnergy(Wavelets):
    kind: Literal["wavelet_energy"]


class WaveletClusters(Wavelets):
    kind: Literal["wavelet_clusters"]
    clusters: int = Field(default=6, ge=2)  # in each sub-band


class ModeStatistics(Params):
    kind: Literal["mode_statistics"]
    modes: PositiveInt
    sifts: PositiveInt = 10  # for each mode
    statistics: Statistics


class Determinants(Params):
    kind: Literal["determinants"]
    orders: tuple[Annotated[int, Field(ge=2)], ...] = Field(default=(13, 16, 23, 32), min_length=1)


class PermutationEntropy(Params):
    kind: Literal["permutation_entropy"]
    orders: tuple[Annotated[int, Field(ge=2, le=10)], ...] = Field(default=(3, 4), min_length=1)


class ClassicalParams(Preprocessing):
    features: (
        Spectrum
        | SpectrumAndBursts
        | Scattering
        | BandStatistics
        | WaveletStatistics
        | WaveletEnergy
        | WaveletClusters
        | ModeStatistics
        | Determinants
        | PermutationEntropy
    ) = Field(discriminator="kind")
    pca: float | None = Field(default=None, gt=0, lt=1)  # the share of the variance to keep


class SvmParams(ClassicalParams):
    c: PositiveFloat = 10


class WindowSvmParams(Preprocessing):
    features: Spectrum | SpectrumAndBursts | Scattering = Field(discriminator="kind")
    window_seconds: PositiveFloat | None = 6
    augmented_copies: NonNegativeInt = 0  # of each training window
    c: PositiveFloat = 10


class TreesParams(ClassicalParams):
    smoke: ClassVar[Mapping[str, Any]] = {"trees": 10}

    # Values to choose among on validation, under scikit-learn's names for the estimator's settings.
    grid: dict[str, tuple[int | float, ...]] = Field(default_factory=dict)


class ForestParams(TreesParams):
    trees: PositiveInt = 300


class BoostingParams(TreesParams):
    trees: PositiveInt = 100


class MlpParams(ClassicalParams):
    smoke: ClassVar[Mapping[str, Any]] = {"iterations": 20}

    hidden: PositiveInt = 20
    penalty: NonNegativeFloat = 0.1  # L2
    iterations: PositiveInt = 500  # at most
