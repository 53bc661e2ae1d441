"""The parameters that all EEG models share. `features.raw_eeg` applies them."""

from typing import Annotated, Literal, Self

from pydantic import PositiveFloat, model_validator

from harness import OMIT_DEFAULT, Params, Recipe

Step = Annotated[PositiveFloat | None, OMIT_DEFAULT]  # None leaves it out


class Filtering(Params):
    """What a model does to each recording by itself, in this order. None leaves a step out."""

    max_rate: Step = None  # in Hz, as are the next three
    highpass: Step = None
    lowpass: Step = None
    notch: Step = None  # the mains frequency; its harmonics go too
    reference: Annotated[Literal["average"] | None, OMIT_DEFAULT] = None

    @model_validator(mode="after")
    def _check_passband(self) -> Self:
        if self.highpass and self.lowpass and self.highpass >= self.lowpass:
            raise ValueError("highpass must be below lowpass")
        return self


class Preprocessing(Filtering):
    """For a model that can also read a recording in windows."""

    window_seconds: Step = None


class EegRecipe(Preprocessing, Recipe):
    """The parameters of a network on EEG."""

    smoke = Recipe.smoke
