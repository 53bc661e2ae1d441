"""The parameters that all EEG models share. `features.raw_eeg` applies them."""

from typing import Any, Literal, Self

from pydantic import PositiveFloat, model_validator

from harness import Params, Recipe


class Filtering(Params):
    """What a model does to each recording by itself, in this order. None leaves a step out."""

    max_rate: PositiveFloat | None = None  # in Hz, as are the next three
    highpass: PositiveFloat | None = None
    lowpass: PositiveFloat | None = None
    notch: PositiveFloat | None = None  # the mains frequency; its harmonics go too
    reference: Literal["average"] | None = None

    @model_validator(mode="after")
    def _check_passband(self) -> Self:
        if self.highpass and self.lowpass and self.highpass >= self.lowpass:
            raise ValueError("highpass must be below lowpass")
        return self

    def stored(self) -> dict[str, Any]:
        """Unused steps are not stored, so a new kind of step outdates no published row."""
        fields = type(self).model_fields.items()
        unused = {name for name, field in fields if field.default is None} & STEPS
        values = super().stored().items()
        return {name: value for name, value in values if value is not None or name not in unused}


class Preprocessing(Filtering):
    """For a model that can also read a recording in windows."""

    window_seconds: PositiveFloat | None = None


STEPS = {*Preprocessing.model_fields}


class EegRecipe(Preprocessing, Recipe):
    """The parameters of a network on EEG."""

    smoke = Recipe.smoke
