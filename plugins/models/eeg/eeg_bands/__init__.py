"""Linear models of resting EEG: power, covariance and coherence in five bands."""

from typing import Any

from pydantic import Field, PositiveFloat

from harness import ModelSpec, Range, hookimpl

from ..preprocessing import Preprocessing


class BandParams(Preprocessing):
    window_seconds: PositiveFloat | None = 4
    # In Hz. Each band runs from one edge up to the next; the last stops short of the mains.
    band_edges: tuple[PositiveFloat, ...] = Field(default=(0.5, 4, 8, 13, 30, 45), min_length=3)
    c: PositiveFloat = 0.1  # the inverse of the L2 penalty

    @property
    def bands(self) -> dict[str, Any]:
        """The options by which `spectra` cuts a signal into windows and bands."""
        return {"seconds": self.window_seconds, "edges": self.band_edges}


class CovarianceParams(BandParams):
    shrinkage: float = Field(default=0.01, gt=0, le=1)  # towards a multiple of the identity


BAND_POWER = ModelSpec(
    name="bandpower_logreg",
    summary="Each channel's log relative power in five bands, under logistic regression",
    implementation=f"{__name__}.model:BandPowerModel",
    inputs=("eeg",),
    params=BandParams,
    try_first=True,
    ranges={"c": Range(1e-3, 100, log=True), "window_seconds": (2, 4, 8)},
    notes=(
        "Power is that of a Hann window's periodogram. A band is left out if it lies above half "
        "the sampling rate or outside the filters' passband.",
        "Features are standardised, and classes weigh the same. Regression is by ridge.",
    ),
    deterministic=True,
)
RIEMANN = BAND_POWER.replace(
    try_first=False,
    name="riemann_logreg",
    summary="Each band's covariance in tangent space, and band power, under logistic regression",
    implementation=f"{__name__}.riemann:RiemannModel",
    params=CovarianceParams,
    citation="Barachant et al. 2012, through pyRiemann",
    notes=(
        *BAND_POWER.notes,
        "Covariances are shrunk, as an average reference or a flat channel makes them singular.",
        "A band's tangent space lies at the Riemannian mean of the training recordings' mean "
        "covariances.",
        "The number of features grows with the square of the number of channels.",
    ),
)
COHERENCE = ModelSpec(
    name="coherence_ridge",
    summary="A recording's relative spectra and its channels' coherence, under a ridge classifier",
    implementation=f"{__name__}.coherence:CoherenceModel",
    inputs=("eeg",),
    params=CovarianceParams,
    values={
        "reference": "average",
        "window_seconds": 2,
        "band_edges": (1, 4, 8, 13, 30, 45),
        "c": 1,
    },
    ranges=BAND_POWER.ranges,
    notes=(
        "A recording is one sample: each channel's mean log periodogram, less its mean over "
        "frequencies, and the matrix logarithm of the in-phase coherence in each band.",
        "Features are standardised, and then scaled to unit length. Classes weigh the same.",
    ),
    deterministic=True,
)


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [BAND_POWER, RIEMANN, COHERENCE]
