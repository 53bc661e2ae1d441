"""Which code and libraries a result or a feature comes from. No model code is imported."""

from .code import Code, code_of, defining_modules, running_code_digest, shadowed_neighbours
from .locations import HARNESS, source_file

__all__ = [
    "HARNESS",
    "Code",
    "code_of",
    "defining_modules",
    "running_code_digest",
    "shadowed_neighbours",
    "source_file",
]
