"""The question that a target stands for, and the answer that stands for each class."""

from typing import NamedTuple

from harness import BenchError, Target

from . import ZeroShotParams

# As the name of a positive class, these do not say what the author should show signs of.
BARE_VERDICTS = {"yes", "true", "positive", "pos", "case", "patient"}


class Prompt(NamedTuple):
    template: str  # it holds {text}
    answers: tuple[str, ...]  # in the order of the classes


def prompt_for(target: Target, params: ZeroShotParams) -> Prompt:
    if strange := sorted(params.answers.keys() - set(target.classes)):
        classes = ", ".join(target.classes)
        raise BenchError(f"`answers` names {strange[0]}, but the classes are {classes}.")
    # Only here is it certain which class a yes stands for.
    is_default = not (params.question or params.answers) and "{question}" in params.prompt
    if target.positive and is_default:
        if target.positive.lower() in BARE_VERDICTS:
            raise BenchError(
                f"The class {target.positive} does not tell a language model what to look for. "
                "Give it a question with `--set question=TEXT`."
            )
        question = f"Does the author of this text show signs of {_in_words(target.positive)}?"
        answers = ["yes" if name == target.positive else "no" for name in target.classes]
    else:
        subject = target.name.replace("_", " ")
        question = params.question or f"Which {subject} fits the author of this text?"
        answers = [
            params.answers.get(name, "").strip() or _in_words(name) for name in target.classes
        ]
    template = params.prompt.replace("{answers}", ", ".join(answers))
    return Prompt(template.replace("{question}", question), tuple(answers))


def _in_words(name: str) -> str:
    """A code would give a score that looks like the model's, and is only noise."""
    if sum(map(str.isalpha, name)) < 2 and name.isascii():
        raise BenchError(
            f"A language model cannot tell what the class {name} means. Give each class an answer "
            f"with `--set answers.{name}=WORDS`, and a question with `--set question=TEXT`."
        )
    return name.replace("_", " ")
