"""The recorded references, and how today's code compares with them."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness import Recipe
from harness.registry import built_in
from harness.specs.base import load

from .cases import loop_cases, preset_cases, trains_a_network
from .outputs import LoopModel, outputs_of

FILE = Path(__file__).with_name("recorded.jsonl")
COMMAND = "python -m tests.references"
LOOP = "training-loop"

# Absolute, and relative above 1. Other instruction sets changed outputs by 1e-5 at most, but by up
# to 2e-4 after a solver: scikit-learn's stop short of the optimum, and a transport plan can jump.
TOLERANCE = 1e-4
SOLVER_TOLERANCE = 1e-3


@dataclass(frozen=True)
class Subject:
    """A preset or the training loop, and the versions of the presets that depend on it."""

    name: str
    model_class: object  # the class, or its import path
    params_class: type
    cases: list
    versions: dict

    def outputs(self, case):
        return outputs_of(load(self.model_class), self.params_class, case)

    def record(self):
        fits = [{"case": case, "outputs": self.outputs(case)} for case in self.cases]
        return {"name": self.name, "versions": self.versions, "fits": fits}

    def refusal(self, recorded):
        """Why `recorded` must not be replaced: outputs drifted under a version that it holds."""
        before = recorded["versions"] if recorded else {}
        now = {name: version for name, version in self.versions.items() if name in before}
        if lowered := [name for name in now if now[name] < before[name]]:
            return f"The version of {', '.join(lowered)} is below the recorded one. Restore it."
        unraised = [name for name in now if now[name] == before[name]]
        if unraised and (drift := self._drift(recorded)):
            return (
                f"{self.name} no longer computes what was recorded: {drift}. If that is intended, "
                f"raise `version` in the ModelSpec of {', '.join(unraised)}, then run `{COMMAND}`."
            )
        return None

    def is_current(self, recorded):
        """Whether `recorded` has today's versions and cases, in any order."""
        if not recorded or recorded["versions"] != self.versions:
            return False
        cases = [fit["case"] for fit in recorded["fits"]]
        return len(cases) == len(self.cases) and all(case in cases for case in self.cases)

    def problem(self, recorded):
        """What a contributor has to do, or None."""
        if refusal := self.refusal(recorded):
            return refusal
        if not self.is_current(recorded):
            return f"{self.name} has no reference for its version and parameters. Run `{COMMAND}`."
        return None

    def _drift(self, recorded):
        for fit in recorded["fits"]:
            old, new = fit["outputs"], self.outputs(fit["case"])
            has_solver = "losses" not in old or "transport" in self.params_class.model_fields
            if difference := _difference(old, new, has_solver):
                return f"{difference} (target: {fit['case']['target']})"
        return None


def _difference(recorded, outputs, has_solver):
    """How the outputs differ beyond the tolerance, or None."""
    for name in sorted(recorded.keys() | outputs.keys()):
        old, new = recorded.get(name, []), outputs.get(name, [])
        if len(old) != len(new):
            return f"it has {len(new)} {name} instead of {len(old)}"
        gap = np.max(np.abs(np.subtract(new, old)) / np.maximum(1, np.abs(old)))
        tolerance = SOLVER_TOLERANCE if has_solver and name != "features" else TOLERANCE
        if not gap <= tolerance:  # NaN fails too
            return f"its {name} differ by {gap:.2g}"
    return None


def subjects():
    specs = list(built_in().models.specs.values())
    networks = {spec.name: spec.version for spec in specs if trains_a_network(spec)}
    return [Subject(LOOP, LoopModel, Recipe, loop_cases(), networks), *map(subject_of, specs)]


def subject_of(spec):
    versions = {spec.name: spec.version}
    return Subject(spec.name, spec.implementation, spec.params, preset_cases(spec), versions)


def read(file=FILE):
    references = map(json.loads, file.read_text(encoding="utf-8").splitlines())
    return {reference["name"]: reference for reference in references}


def update(subjects, file=FILE):
    """Record the references that are not current. If any is refused, write nothing and say why."""
    recorded = read(file)
    if refusals := [text for each in subjects if (text := each.refusal(recorded.get(each.name)))]:
        return refusals
    for subject in subjects:
        # A reference that holds is kept as it is, so that small drifts cannot add up unseen.
        if not subject.is_current(recorded.get(subject.name)):
            recorded[subject.name] = subject.record()
    lines = [json.dumps(recorded[name], separators=(",", ":")) for name in sorted(recorded)]
    file.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return []
