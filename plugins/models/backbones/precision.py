"""The precision of a frozen encoder. Specs import this: no heavy imports."""

from typing import Annotated, Literal

from harness import OMIT_DEFAULT, Params

Precision = Literal["float32", "bfloat16"]


class PrecisionParams(Params):
    precision: Annotated[Precision, OMIT_DEFAULT] = "float32"  # of the encoder's products
