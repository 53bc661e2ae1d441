"""A row that a claim needs: which entries are that row, and the command that makes it."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property

from ...registry import installed
from ...runner.parameters import describe
from ...runner.parsing import parse_value
from ...runner.planned import needs_transcripts
from ...runner.required_files import differences
from ...specs.model import Profile, Values, nested
from ...specs.params import Params
from ...transcription.choose import TRANSCRIBERS
from ..command import transcriber
from ..entry import Entry

# A value such as FILE or GLOVE_FILE stands for any that the user supplies, such as a lexicon.
PLACEHOLDER = re.compile(r"([A-Z0-9]+_)*(FILE|FOLDER)")
SEEDS = 5  # to ask for, where a protocol's one seed would give no verdict


@dataclass(frozen=True)
class NeededRow:
    task: str
    protocol: str
    model: str
    settings: tuple[str, ...]  # each as KEY=VALUE
    profile: Profile = "paper"

    @staticmethod
    def of(text: str, task: str, protocol: str | None = None) -> "NeededRow":
        model, *settings = text.split()
        canonical = installed().tasks[task].protocol(protocol).name
        return NeededRow(task, canonical, model, tuple(sorted(settings)))

    @property
    def label(self) -> str:
        details: list[str] = [] if self.profile == "paper" else [self.profile]
        details += [each for each in self.settings if not _is_placeholder(each.partition("=")[2])]
        return f"{self.model} ({', '.join(details)})" if details else self.model

    @property
    def place(self) -> tuple[str, str]:
        return self.task, self.protocol

    @cached_property
    def values(self) -> Values:
        written = (setting.partition("=") for setting in self.settings)
        return {key: parse_value(value) for key, _, value in written}

    @property
    def params(self) -> Params:
        return _resolved(self)

    @cached_property
    def depends_on_profile(self) -> bool:
        """False for a classical model, which is one row in `paper` and `cpu`."""
        model = installed().models[self.model].composed(self.params)
        is_transcribed = needs_transcripts(model, installed().tasks[self.task])
        paper, cpu = replace(self, profile="paper").params, replace(self, profile="cpu").params
        return is_transcribed or dict(paper) != dict(cpu)

    def in_cpu(self) -> "NeededRow":
        return replace(self, profile="cpu") if self.depends_on_profile else self

    def matches(self, entry: Entry) -> bool:
        """Whether the entry is this row, under any name and at any version of its model."""
        record, identity = entry.record, entry.record.identity
        return (
            (identity.task, identity.protocol, identity.model) == (*self.place, self.model)
            and not (record.external or record.tuning or record.synthetic)
            and self._has_transcriber(identity.transcripts)
            and (identity.profile == self.profile or not self.depends_on_profile)
            and (
                self._has_overrides(record.overrides) or (record.only_supplies and not self.values)
            )
        )

    def files(self, entry: Entry) -> dict[str, tuple[str, object]]:
        """Each placeholder and the file that the entry has for it, by the parameter's own name."""
        return {
            key.rpartition(".")[2]: (value, entry.record.overrides[key])
            for key, value in self.values.items()
            if _is_placeholder(value)
        }

    def _has_overrides(self, found: Values) -> bool:
        wanted = differences(self.params, replace(self, settings=()).params, describe(self.params))
        return found.keys() == wanted.keys() and all(_is_value(found[k], wanted[k]) for k in found)

    def _has_transcriber(self, transcripts: str | None) -> bool:
        """The profile's, if any: another Whisper is another backbone."""
        checkpoint = transcriber(transcripts or "")
        return not checkpoint or _is_value(checkpoint, TRANSCRIBERS[self.profile])


@cache
def _resolved(row: NeededRow) -> Params:
    """Cached, as one row stands in many pairs."""
    model, task = installed().models[row.model], installed().tasks[row.task]
    return model.params_for(task, row.profile, nested(row.values))


def _is_placeholder(value: object) -> bool:
    return isinstance(value, str) and bool(PLACEHOLDER.fullmatch(value))


def _is_value(found: object, wanted: object) -> bool:
    """A row gives a checkpoint as NAME@REVISION, and a user's file as local@DIGEST."""
    name = "local" if _is_placeholder(wanted) else wanted
    return found == wanted or (isinstance(found, str) and found.startswith(f"{name}@"))


def running_commands(rows: Iterable[NeededRow]) -> list[str]:
    """As few `bench run` commands as make these rows and no other."""
    models: dict[tuple[str, tuple[str, ...]], dict[str, None]] = defaultdict(dict)
    for row in rows:
        models[row.task, _flags(row)][row.model] = None
    tasks = defaultdict(list)
    for (task, flags), names in models.items():
        tasks[",".join(names), flags].append(task)
    return [
        shlex.join(["bench", "run", "--task", ",".join(its_tasks), "--model", names, *flags])
        for (names, flags), its_tasks in tasks.items()
    ]


def _flags(row: NeededRow) -> tuple[str, ...]:
    flags = ["--protocol", row.protocol]
    if row.profile != "paper":
        flags += ["--profile", row.profile]
    if installed().tasks[row.task].protocol(row.protocol).seeds < 2:
        flags += ["--seeds", str(SEEDS)]
    return (*flags, *(word for setting in row.settings for word in ("--set", setting)))
