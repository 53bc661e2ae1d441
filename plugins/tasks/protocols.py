"""Protocols that several corpora share."""

from harness import Protocol

WINDOW_SECONDS = 4

Official = tuple[int, str]  # the number of samples, and their fingerprint


def resting_protocols(people: Official, windows: Official) -> tuple[Protocol, Protocol]:
    """For resting EEG: a split by person, and the leaky split that many papers use."""
    strict = Protocol(
        name="strict",
        summary="stratified 5-fold by person",
        scheme="k_fold",
        n_samples=people[0],
        fingerprint=people[1],
    )
    leaky = Protocol(
        name="leaky_windows",
        summary=(
            f"LEAKY: stratified 5-fold of {WINDOW_SECONDS} s windows, so every tested person is "
            "also trained on. It says nothing about new patients"
        ),
        scheme="k_fold",
        grouped=False,
        n_samples=windows[0],
        fingerprint=windows[1],
        options={"window_seconds": WINDOW_SECONDS},
    )
    return strict, leaky


def external_test(n_samples: int, fingerprint: str) -> Protocol:
    """For a corpus whose loader puts every sample in the test part."""
    return Protocol(
        name="external",
        summary="a test set only, for models that were fitted on another corpus",
        scheme="official_split",
        n_samples=n_samples,
        fingerprint=fingerprint,
    )
