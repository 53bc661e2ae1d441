"""A language model that is asked a question about each text, and learns from no label."""

from pydantic import Field, field_validator

from harness import Checkpoint, ModelSpec, hookimpl

from ...backbones.precision import PrecisionParams


class ZeroShotParams(PrecisionParams):
    language_model: Checkpoint = Checkpoint("Qwen/Qwen2.5-1.5B-Instruct")
    question: str = ""  # by default it follows from the target
    answers: dict[str, str] = Field(default_factory=dict)  # by class; by default its name
    prompt: str = "Text: {text}\n\n{question} Answer with one of: {answers}."
    max_length: int = Field(default=2048, ge=64)  # tokens of a prompt and its answer

    smoke = {"language_model": "random:llama"}

    @field_validator("prompt")
    @classmethod
    def _has_a_place_for_the_text(cls, prompt: str) -> str:
        if prompt.count("{text}") != 1:
            raise ValueError("it must hold {text} once")
        return prompt


@hookimpl
def bench_models() -> list[ModelSpec]:
    return [
        ModelSpec(
            name="llm_zero_shot",
            summary="A local language model's probability of each class's answer to a question",
            implementation=f"{__name__}.model:ZeroShotModel",
            inputs=("text",),
            targets=("classification",),
            params=ZeroShotParams,
            profiles={"cpu": {"language_model": "google/flan-t5-base"}},
            deterministic=True,
            notes=(
                "Nothing is fitted, so the probabilities are not calibrated. No text leaves the "
                "machine.",
                "With a positive class, it asks whether the author shows signs of that class, for "
                "a yes or no. Otherwise it asks which class fits. Each unit stores its prompt.txt.",
                "A text that does not fit in max_length, or in the model's own limit, is read in "
                "parts, each with the whole question.",
                "A public corpus may have been in the model's pretraining data.",
            ),
        )
    ]
