"""`model.json`: a saved model's identity, its training data's size, and the inputs it needs."""

import json
from pathlib import Path

from pydantic import ValidationError

from ..errors import BenchError
from ..io.synthetic import SYNTHETIC
from ..results.records import Identity
from ..specs.base import Frozen
from ..specs.task import Access, Target

FORMAT = 2  # 2 added the probes, and the digests of syntax trees
CARD = "model.json"

NOTICE = "This is a research tool. Its output is no diagnosis."


class Layout(Frozen):
    """The shape of the training inputs. Only a manifest gives names."""

    feature_columns: tuple[str, ...] = ()
    feature_count: int = 0
    eeg_channels: tuple[str, ...] = ()
    eeg_channel_count: int = 0
    eeg_rates: tuple[float, ...] = ()
    bandwidths: dict[str, float] = {}  # noqa: RUF012  # by input, where a study was low-passed


class Card(Frozen):
    format: int = FORMAT
    identity: Identity
    seed: int
    target: Target
    auxiliary: dict[str, Target]
    layout: Layout
    transcripts: str | None  # their source, if the texts were not the corpus's own

    access: Access
    synthetic: bool
    n_train: int
    n_validation: int
    n_official_test: int  # how many of those are from the official test set

    modules: dict[str, str] = {}  # noqa: RUF012  # `identity.code`, module by module
    versions: dict[str, int] = {}  # noqa: RUF012  # of the model and its members; 1 if absent
    files: dict[str, str] = {}  # noqa: RUF012  # the folder's other files, and their digests

    @property
    def caveats(self) -> list[str]:
        """The warnings to show beside any output of this model."""
        applies = {
            f"{SYNTHETIC}: the model learnt from a stand-in, and knows nothing of people.": (
                self.synthetic
            ),
            "SMOKE PROFILE: the model is hardly trained, so its output means nothing.": (
                self.identity.profile == "smoke"
            ),
            "The model was trained on the official test set too, and cannot be scored on it.": (
                self.n_official_test
            ),
        }
        return [caveat for caveat, is_true in applies.items() if is_true]


def read_card(folder: Path) -> Card:
    path = folder / CARD
    if not path.is_file():
        raise BenchError(f"{folder} is no saved model: it has no {CARD}. `bench fit` makes one.")
    try:
        document = json.loads(path.read_bytes())
        if (found := document["format"]) not in range(1, FORMAT + 1):
            raise BenchError(
                f"{folder} is in format {found!r}, and this version of bench reads up to "
                f"{FORMAT}. Upgrade bench, or fit the model again."
            )
        return Card.model_validate(document)
    except (KeyError, TypeError, ValidationError, ValueError) as error:
        raise BenchError(f"{path} is damaged, or was not written by `bench fit`.") from error
