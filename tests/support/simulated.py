"""Made-up predictions and runs."""

import numpy as np

from harness import Evidence, Predictions, Target
from harness.registry import built_in
from harness.results.records import Identity, Provenance, RunRecord, Truth, UnitRecord
from harness.results.run import Run

STATE = Target(name="state", classes=("well", "ill"), positive="ill")


def metric(name):
    return built_in().metrics[name]


def outputs(truth, right, confidence=0.8):
    """Probabilities that name the true class exactly where `right`."""
    ill = np.where((truth == 1) == right, confidence, 1 - confidence)
    return np.stack([1 - ill, ill], axis=-1)


def evidence(right, groups=None, scored_by="accuracy", folds="", fold_of=()):
    """From whether each seed has each sample right: (seeds, samples)."""
    right = np.asarray(right, dtype=bool)
    samples = np.arange(right.shape[1])
    truth, groups = samples % 2, samples if groups is None else groups
    by_seed = [
        Predictions(STATE, truth, output, groups, fold_of) for output in outputs(truth, right)
    ]
    return Evidence.of(by_seed, metric(scored_by), folds)


def run(model, accuracy=0.8, *, seeds=3, samples=60, folds=2, day=1, identity=None, **record):
    """A finished run on the task `toy`. Its ids and groups begin with "secret"."""
    random = np.random.default_rng([*model.encode(), day])
    truth, parts = np.arange(samples) % 2, np.array_split(np.arange(samples), folds)
    identity = Identity(
        **{
            "task": "toy",
            "protocol": "strict",
            "protocol_version": 1,
            "data_fingerprint": "f" * 32,
            "folds": "0" * 32,
            "split": "test",
            "language": None,
            "transcripts": None,
            "model": model,
            "implementation": "toys:NearestMean",
            "inputs": ("features",),
            "profile": "paper",
            "parameters": record.get("overrides", {}),
            "precision": "float32",
            "source": "1",
            "engine": "1",
            "libraries": {},
        }
        | (identity or {})
    )
    record = RunRecord(
        **{
            "identity": identity,
            "name": model,
            "overrides": {},
            "backbones": [],
            "extra_training_data": "",
            "floor": False,
            "target": STATE,
            "main_metric": "accuracy",
            "access": "open",
            "synthetic": False,
            "n_samples": samples,
            "seeds": seeds,
            "truth": [
                Truth(
                    ids=[f"secret-id-{row}" for row in part],
                    groups=[f"secret-group-{row // 2}" for row in part],
                    targets=truth[part].tolist(),
                )
                for part in parts
            ],
        }
        | record
    )
    provenance = Provenance(
        **dict.fromkeys(["bench", "commit", "python", "system", "processor", "device"], "some"),
        threads=1,
        started=f"2025-01-{day:02}T00:00:00+00:00",
        seconds=1.5,
        peak_memory=2**20,
        peak_gpu_memory=None,
    )
    units = {}
    for seed in range(seeds):
        right = random.permutation(samples) < round(accuracy * samples)
        output = outputs(truth, right, random.uniform(0.51, 1, samples))
        for fold, part in enumerate(parts):
            units[seed, fold] = UnitRecord(
                key=identity.unit_key(seed, fold),
                seed=seed,
                fold=fold,
                output=output[part].tolist(),
                curve=[{"loss": 1 / epoch} for epoch in range(1, 121)],
                provenance=provenance,
            )
    return Run(record, units)


def save(store, *runs):
    for each in runs:
        store.save_run(each.record)
        for unit in each.units.values():
            store.save_unit(each.record.identity, unit, {})
