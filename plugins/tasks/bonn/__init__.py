"""The Bonn EEG corpus, in the five cases of Ilias 2024, table 10.1."""

from harness import Corpus, Demo, Download, Protocol, Target, TaskSpec, hookimpl

SEGMENTS_PER_SET = 100

_MIRROR = (
    "https://raw.githubusercontent.com/cesium-ml/cesium-data/"
    "2ad85e77b6c1fea00124e055cedbc45181e9f6ba/andrzejak"
)
_CHECKSUMS = {
    "Z.zip": "584c7d81a783ef337619574da29fd13f1eecf4ccfdbf18899c8fcde58cd7a0b2",
    "O.zip": "ac9b3ea66b0d1343c28c6979aed23c17e42e52eb55a967d93b6208a43cfb4428",
    "N.zip": "46ed8a2ccb089f5c6a58d2fa8976b3407c877bc95241f4a4909067e50d91b08b",
    "F.zip": "081b499ffeeefc660443a4615572543f635f7f8e96a6a754e31cc448f3a3a8ed",
    "S.zip": "6d3880381b687529e2c0651e07368bb32fc1efc84cf69f52c0d6ffd85f86f92b",
}
_FINGERPRINTS = {
    "bonn": "a1ed9610cd89d3e1f9148165544f0284",
    "bonn_a_c_e": "7feb29156b44a3a8f4b6756f7343bf7f",
    "bonn_a_e": "49824cdda18533a4badc6c5c9c053d7d",
    "bonn_ab_cd": "f95f6642b33428c26a96b2996b0e366b",
    "bonn_ab_cde": "5556ea6c4764cb2308328cc4d7af83c5",
}

BONN = Corpus(
    name="bonn",
    title="the Bonn EEG corpus",
    access="open",
    citation=(
        "Andrzejak, Lehnertz, Mormann, Rieke, David and Elger 2001. Indications of nonlinear "
        "deterministic and finite-dimensional structures in time series of brain electrical "
        "activity. Physical Review E 64, 061907."
    ),
    terms="Free for research and education.",
    obtain="Its five archives, Z, O, N, F and S, are at https://doi.org/10.34810/data490.",
    downloads=tuple(Download(f"{_MIRROR}/{name}", name, sha) for name, sha in _CHECKSUMS.items()),
    stand_in=f"{__name__}.stand_in:write",
    demo=Demo(
        task="bonn",
        on_stand_in=("majority", "spectral_svm", "eeg_cnn"),
        on_real_data=("majority", "shortcut_mains_band", "spectral_svm"),
        overrides={"epochs": 8},
    ),
)


def _case(name: str, **sets_by_class: str) -> TaskSpec:
    classes = tuple(sets_by_class)
    strict = Protocol(
        name="strict",
        summary=(
            "stratified 10-fold, with correlated segments together. The corpus names no patients, "
            "so this is no split by patient"
        ),
        scheme="k_fold",
        folds=10,
        n_samples=SEGMENTS_PER_SET * len("".join(sets_by_class.values())),
        fingerprint=_FINGERPRINTS[name],
    )
    return TaskSpec(
        name=name,
        summary=f"Epilepsy from EEG: {', '.join(f'{c} ({s})' for c, s in sets_by_class.items())}",
        corpus=BONN,
        inputs=("eeg",),
        target=Target(
            name="state", classes=classes, positive=classes[1] if len(classes) == 2 else None
        ),
        main_metric="accuracy",
        protocols=(
            strict,
            strict.replace(name="published", summary="stratified 10-fold", grouped=False),
        ),
        loader=f"{__name__}.loader:load",
        options={"sets_by_class": sets_by_class},
    )


@hookimpl
def bench_tasks() -> list[TaskSpec]:
    return [
        _case("bonn", healthy="AB", interictal="CD", ictal="E"),
        _case("bonn_a_e", healthy="A", ictal="E"),
        _case("bonn_ab_cd", healthy="AB", interictal="CD"),
        _case("bonn_ab_cde", healthy="AB", epileptic="CDE"),
        _case("bonn_a_c_e", healthy="A", interictal="C", ictal="E"),
    ]
