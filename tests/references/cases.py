"""Which fits make up the reference of a preset, and that of the training loop.

A case is plain data, and is stored beside its outputs. So it can be repeated exactly, even after
the preset's own parameters have changed.
"""

from harness import EnsembleSpec, Params, Recipe
from harness.registry import built_in
from harness.specs.model import merge

STAND_IN = "standin:"

# By parameter name: values that reach more code than the smoke profile's, in few steps.
OVERRIDES = {
    "epochs": 2,
    "patience": None,
    # Adam magnifies the rounding of a tiny gradient. The loop's own reference covers it.
    "optimizer": "sgd",
    "lr": 0.01,
    "clip_norm": 0.2,  # larger steps diverge, which magnifies rounding too
    "architecture_lr": 0.003,
    "nodes": 2,
    "members": 2,
    "beta": 0.1,
    "beam": 2,
}
# These fusions take a square root near 0, so their gradients differ between processors.
ILL_CONDITIONED = ("block", "mfb", "mfh")
TEXT_ENCODERS = ("text_encoder", "second_encoder", "sentence_encoder", "encoder", "word_vectors")
FILES = ("source", "sentiwordnet", "sentiws", "sentence_classifier")

LOOP_RECIPES = (
    {"epochs": 30, "patience": 2},
    {"optimizer": "adamw", "weight_decay": 0.1, "group_lr": {"pretrained": 0.002}},
    {"optimizer": "sgd", "momentum": 0.9, "weight_decay": 0.01, "clip_norm": 0.1},
    {"optimizer": "rmsprop", "momentum": 0.5, "lr": 0.002, "steps_per_epoch": 2},
    {"schedule": "step", "schedule_epochs": 2, "schedule_factor": 0.5},
    {"schedule": "plateau", "schedule_epochs": 1, "epochs": 12},
    {"epochs": 12, "stages": [{"frozen": ["pretrained"], "epochs": 2}, {"lr": 0.1, "patience": 2}]},
    {"label_smoothing": 0.1, "balanced": ["main"], "batch_size": 17},
    {"auxiliary": {"severity": 0.2, "rating": 0.1}, "balanced": ["severity"]},
    {"train_on": "both", "schedule": "cosine"},
    {"train_on": "train_then_both", "schedule": "plateau", "schedule_epochs": 1, "epochs": 12},
)


def loop_cases():
    def case(recipe, target="arousal", **more):
        values = {"lr": 0.05, "epochs": 5, **recipe}
        return {"params": values, "target": target, "inputs": ["features"], "style": "en", **more}

    return [
        *map(case, LOOP_RECIPES),
        case({}, "number"),
        case({"standardise_targets": False}, "number"),
        # From 1,000 samples on, batches are made of similar lengths.
        *(case({"epochs": 2, "batch_size": 16, "lr": 0.002}, train_size=n) for n in (999, 1000)),
    ]


def preset_cases(spec):
    """Each profile, kind of target and per-task setting, with and without the optional inputs."""
    fields = spec.params.model_fields
    every_input = [*spec.inputs, *spec.optional_inputs]

    def case(profile="paper", target="arousal", task="", inputs=every_input, style="en", **values):
        params = _small_params(spec, task, profile) | values
        return {"params": params, "target": target, "inputs": inputs, "style": style}

    paper_targets = ["arousal", "number"] if "regression" in spec.targets else ["arousal"]
    if issubclass(spec.params, Recipe):  # slower, and a network treats two classes like three
        paper_targets, cpu_target = paper_targets[-1:], "arousal"
    else:
        cpu_target = "valence" if spec.extra_training_data else "two classes"

    cases = [
        *(case(target=target) for target in paper_targets),
        *(case(target=paper_targets[0], task=task) for task in _tasks_that_differ(spec)),
        case("cpu", cpu_target, inputs=list(spec.inputs or every_input)),
    ]
    if "sentiments" in fields and not spec.extra_training_data:  # a source rates no emotions
        cases.append(case(target="emotion"))
    if "content_words" in fields:
        cases += [case(style=language) for language in ("de", "it", "ru")]
    if "to_english" in fields:
        cases.append(case(style="de", translate=True, to_english=f"{STAND_IN}translator"))
    if "encoder" in fields and "audio" in spec.inputs:
        cases.append(case(style="long"))
    return [case for number, case in enumerate(cases) if case not in cases[:number]]


def _tasks_that_differ(spec):
    """One built-in task for each set of values that a language or a corpus gives the preset."""
    usual, found = spec.resolve().model_dump_json(), {}
    for task in built_in().tasks:
        found.setdefault(spec.resolve(task).model_dump_json(), task)
    return [task for values, task in found.items() if values != usual]


def trains_a_network(spec):
    def holds_a_recipe(params):
        members = (value for _, value in params if isinstance(value, Params))
        return isinstance(params, Recipe) or any(map(holds_a_recipe, members))

    return holds_a_recipe(spec.resolve(profile="smoke"))


def _smoke_values(spec):
    values = merge(spec.params.smoke, spec.profiles.get("smoke", {}))
    if isinstance(spec, EnsembleSpec):
        for key, member in spec.params.member_specs(spec.values).items():
            if own := merge(_smoke_values(member), values.pop(member.name, {})):
                values[key] = own
    return values


def _small_params(spec, task, profile):
    """The profile's parameters, at the smoke profile's sizes and with stand-ins for downloads."""
    real = merge(spec.values, spec.profiles.get(profile, {}))

    def replaced(name, value, params):
        if isinstance(value, Params):
            return {key: replaced(key, item, value) for key, item in value}
        if name == "members" and isinstance(value, tuple):  # an ensemble's, and not a count
            return value
        if name == "group_lr":
            return dict.fromkeys(value, 0.003)
        if name == "c" and isinstance(value, tuple):
            return (1, 0.1)
        if name == "components" and value:  # more than the samples determine would be arbitrary
            return 5
        stand_in = value and _stand_in(name, value, params, profile, real)
        return STAND_IN + stand_in if stand_in else OVERRIDES.get(name, value)

    values = replaced("", spec.resolve(task, profile, _smoke_values(spec)), None)
    if values.get("image_encoder") == f"{STAND_IN}timm_vit":
        values["image_size"] = 32
    if "architecture_lr" in values:  # DARTS normalises tiny maps, which magnifies rounding
        values["lr"] = 1e-5
    if values.get("fusion") in ILL_CONDITIONED:
        values |= {name: 1e-6 for name in ("lr", "architecture_lr") if name in values}
        values["group_lr"] = {}
    return spec.params(**values).model_dump(mode="json", exclude_defaults=True)


def _stand_in(name, value, params, profile, real):
    if name in FILES or (name == "word_vectors" and profile == "paper"):
        return name
    if name == "lexicon":
        return params.features
    if name == "image_encoder":
        if str(real.get(name)).startswith("timm/vit"):
            return "timm_vit"
        if value.name == "cnn":
            return "vit" if "vit" in str(real.get(name)) else "timm_cnn"
        return value.name
    if name == "language_model":
        return "t5" if profile == "cpu" else "llama"
    if name in TEXT_ENCODERS:
        return value.name if value.scheme == "random" else "bert"
    return None
