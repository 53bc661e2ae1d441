"""What a corpus sets in the models that run on it, as its `model_settings` file holds it."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from ..errors import BenchError
from .base import Frozen, Name
from .params import causes


class ModelSetting(Frozen):
    """Parameter values for some models on some of a corpus's tasks."""

    source: str  # the work and its section, or how the values were found
    models: tuple[Name, ...] = Field(min_length=1)  # by name or family
    tasks: tuple[Name, ...] = ()  # by default all of the corpus's
    values: dict[str, Any] = Field(default_factory=dict)
    unset: tuple[str, ...] = ()  # parameters that are set to None, which TOML cannot write

    @property
    def changes(self) -> dict[str, Any]:
        return self.values | dict.fromkeys(self.unset)


class _File(Frozen):
    setting: tuple[ModelSetting, ...]


@cache
def read_model_settings(path: Path) -> tuple[ModelSetting, ...]:
    try:
        return _File.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig"))).setting
    except ValidationError as error:
        raise BenchError(f"{path}: {causes(error)}.") from error
    except (OSError, ValueError) as error:
        raise BenchError(f"{path} cannot be read: {error}") from error
