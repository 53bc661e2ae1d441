"""Hand-made EEG features under classical estimators: ours, and those of Ilias 2024, 10.5.1."""

from typing import Any

from harness import ModelSpec, Range, hookimpl

from .params import (
    BoostingParams,
    ClassicalParams,
    ForestParams,
    MlpParams,
    SvmParams,
    WindowSvmParams,
)

LAYOUT_NOTE = (
    "Each channel is described by itself. Signals are brought to the lowest sampling rate among "
    "those learnt from."
)
LOG_NOTE = "Statistics of amplitude enter as logarithms, and energy is a mean, not a sum."
SEARCH_NOTE = (
    "The grid and the PCA's size are not stated. The search chooses on the validation part, and "
    "its choice is fitted again on both parts."
)
EMD_NOTE = "Each mode is sifted 10 times. A mode that a signal lacks counts as flat."
ESTIMATOR_NOTES = {
    ForestParams: "The forest's size is not stated: 300 trees.",
    BoostingParams: "The number of trees is not stated: 100.",
    SvmParams: "The SVM's settings are not stated: an RBF kernel, and C = 10.",
    MlpParams: "The network is not described: one hidden layer of 20 tanh units, fitted by L-BFGS.",
}

SPECTRAL_SVM = ModelSpec(
    name="spectral_svm",
    summary="The log Welch spectrum, standardised, under an RBF SVM",
    implementation=f"{__name__}.model:ClassicalModel",
    version=2,
    oldest_saved_version=1,
    inputs=("eeg",),
    params=SvmParams,
    values={"features": {"kind": "spectrum"}},
    ranges={"c": Range(0.1, 1000, log=True), "features.points": (64, 128, 256, 512)},
    notes=(LAYOUT_NOTE,),
    deterministic=True,
)
SCATTERING_SVM = SPECTRAL_SVM.replace(
    name="scattering_svm",
    summary="Two orders of wavelet scattering, standardised, under an RBF SVM",
    values={"features": {"kind": "scattering"}},
    ranges={"c": Range(0.1, 1000, log=True), "features.per_octave": (1, 2, 4)},
    citation="Andén and Mallat 2014",
)
BURST_SVM = ModelSpec(
    name="burst_svm",
    summary="Each window's spectrum, and how bursty each octave is, under an RBF SVM",
    implementation=f"{__name__}.by_window:WindowSvm",
    inputs=("eeg",),
    params=WindowSvmParams,
    values={"features": {"kind": "spectrum_and_bursts"}},
    ranges={"c": Range(0.1, 1000, log=True), "window_seconds": (3, 6, 12)},
    notes=(LAYOUT_NOTE, "Features are standardised, and classes weigh the same."),
    deterministic=True,
)
AUGMENTED_SVM = BURST_SVM.replace(
    name="augmented_svm",
    summary="Each window's wavelet scattering under an RBF SVM that also learns from noisy copies",
    values={"features": {"kind": "scattering"}, "augmented_copies": 1},
    notes=(
        *BURST_SVM.notes,
        "A copy has a random gain within 17 dB, spectral tilt and high-pass, and white to brown "
        "noise 5 to 30 dB below the signal. That has not helped on another site's EEG.",
    ),
)


def _baseline(
    name: str,
    summary: str,
    source: str,
    params: type[ClassicalParams],
    notes: tuple[str, ...],
    **values: Any,
) -> ModelSpec:
    return SPECTRAL_SVM.replace(
        name=name,
        summary=summary,
        params=params,
        values=values,
        version=SPECTRAL_SVM.version if params is SvmParams else 1,
        ranges={},
        deterministic=params is SvmParams,
        citation=f"{source}, as described in Ilias 2024, section 10.5.1",
        notes=(
            "A re-implementation from the thesis's description.",
            *notes,
            ESTIMATOR_NOTES[params],
            LAYOUT_NOTE,
        ),
    )


BASELINES = (
    _baseline(
        "dwt_random_forest",
        "Five statistics of each wavelet sub-band under a random forest",
        "Tzimourta et al. 2019",
        ForestParams,
        ("The statistics are those of section 3.4. The wavelet is not named: db4.", LOG_NOTE),
        features={
            "kind": "wavelet_statistics",
            "statistics": ("energy", "entropy", "deviation", "variance", "magnitude"),
        },
    ),
    _baseline(
        "stft_random_forest",
        "The energy and deviation of five STFT bands, through PCA, under a tuned random forest",
        "Wang, Gong, Li and Qiu 2019",
        ForestParams,
        (
            "The bands are not named: delta to gamma, as far as the sampling rate reaches. 'High "
            "amplitude gamma' is read as the gamma band's greatest magnitude.",
            "The STFT's size is not stated: Hann windows of 1 s, overlapping by half.",
            LOG_NOTE,
            SEARCH_NOTE,
        ),
        features={
            "kind": "band_statistics",
            "statistics": {
                **dict.fromkeys(("delta", "theta", "alpha", "beta"), ("energy", "deviation")),
                "gamma": ("energy", "deviation", "peak"),
            },
        },
        pca=0.999,
        grid={"max_features": (0.3, 0.6), "min_samples_leaf": (1, 3)},
    ),
    _baseline(
        "alpha_band_forest",
        "Four moments of the STFT's alpha band under a random forest",
        "Sameer and Gupta 2020",
        ForestParams,
        (
            "The moments are those of the magnitudes from 8 to 13 Hz; the mean and the variance "
            "enter as logarithms.",
            "The STFT's size is not stated: Hann windows of 0.25 s, overlapping by half, which did "
            "far better than 1 s on Bonn's validation parts. Windows so short also let in the "
            "neighbouring bands.",
        ),
        features={
            "kind": "band_statistics",
            "seconds": 0.25,
            "statistics": {"alpha": ("magnitude", "variance", "skewness", "kurtosis")},
        },
    ),
    _baseline(
        "symlet_gbm",
        "Statistics of five Symlet sub-bands, through PCA, under tuned gradient boosting",
        "Wang, Gong and Li 2019",
        BoostingParams,
        ("The mean is that of the coefficients' magnitudes.", LOG_NOTE, SEARCH_NOTE),
        features={
            "kind": "wavelet_statistics",
            "wavelet": "sym4",
            "levels": 4,
            "statistics": ("magnitude", "energy", "deviation"),
        },
        pca=0.999,
        grid={"max_depth": (3, 5), "subsample": (0.5, 1.0)},
    ),
    _baseline(
        "dwt_kmeans_mlp",
        "The share of each wavelet sub-band's coefficients in each k-means cluster, under an MLP",
        "Orhan, Hekim and Ozer 2011",
        MlpParams,
        (
            "Not stated: db2, six levels, and six clusters in each sub-band. The clusters come "
            "from the samples learnt from, and all channels share them.",
        ),
        features={"kind": "wavelet_clusters", "wavelet": "db2", "levels": 6},
    ),
    _baseline(
        "emd_moments_mlp",
        "The variance, skewness and kurtosis of the first empirical modes, under an MLP",
        "Alam and Bhuiyan 2013",
        MlpParams,
        ("The number of modes is not stated: four.", EMD_NOTE, "The variance is a logarithm."),
        features={
            "kind": "mode_statistics",
            "modes": 4,
            "statistics": ("variance", "skewness", "kurtosis"),
        },
    ),
    _baseline(
        "emd_svm",
        "Temporal and spectral statistics of the first three empirical modes, under an SVM",
        "Riaz et al. 2016",
        SvmParams,
        (
            "The characteristics are not named: each mode's log mean magnitude, log variance and "
            "skewness, and the centroid, spread and skewness of its power spectrum.",
            EMD_NOTE,
        ),
        features={
            "kind": "mode_statistics",
            "modes": 3,
            "statistics": (
                *("magnitude", "variance", "skewness"),
                *("spectral_centroid", "spectral_spread", "spectral_skewness"),
            ),
        },
    ),
    _baseline(
        "matrix_determinant_mlp",
        "Determinants of the signal, arranged in square matrices, under an MLP",
        "Raghu et al. 2019",
        MlpParams,
        (
            "Each order gives one feature: the mean log magnitude of the determinants of "
            "successive matrices. The rows overlap if the signal is too short to fill one.",
            "This falls far short of the published accuracy, as the four features measure nearly "
            "the same thing. The description may leave out a step: do not take this row for the "
            "paper's method at its best.",
        ),
        features={"kind": "determinants"},
    ),
    _baseline(
        "permutation_entropy_svm",
        "Permutation entropy under an SVM",
        "Nicolaou and Georgiou 2012",
        SvmParams,
        ("Not stated: patterns of three and of four successive points, over the whole signal.",),
        features={"kind": "permutation_entropy"},
    ),
    _baseline(
        "wavelet_energy_mlp",
        "The relative energy of each wavelet sub-band under an MLP",
        "Guo et al. 2009",
        MlpParams,
        ("The wavelet and the depth are not stated: db4, and five levels.",),
        features={"kind": "wavelet_energy"},
    ),
)


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [SPECTRAL_SVM, SCATTERING_SVM, BURST_SVM, AUGMENTED_SVM, *BASELINES]
