"""The precision of a frozen encoder. Specs import this: no heavy imports."""

from typing import Any, Literal

from harness import Params

Precision = Literal["float32", "bfloat16"]


class PrecisionParams(Params):
    precision: Precision = "float32"  # of the encoder's products

    def stored(self) -> dict[str, Any]:
        """Only bfloat16 is named, so that rows and models stored without a precision match."""
        values = super().stored()
        if self.precision == "float32":
            del values["precision"]
        return values
