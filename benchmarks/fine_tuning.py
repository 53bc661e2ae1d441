"""Time an epoch of BERT on depression_severity: `python benchmarks/fine_tuning.py`.

Each rival loads the weights, tokenises, trains for one epoch with fused Adam, and computes the
validation loss. Both read texts of up to 512 tokens, in batches of 8, and save nothing.
"""

from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
import transformers
from common import arguments, report, side_by_side
from torch import Tensor, nn
from units import planned

from harness import Context, Examples
from harness.models.calling import seeded_model
from harness.runner.unit import Job
from harness.specs.base import load
from harness_plugins.models.backbones.text_params import BERT

MAX_LENGTH, BATCH_SIZE, RATE = 512, 8, 1e-4


class Classifier(nn.Module):
    """`bert_cls`, as one would write it without the harness."""

    def __init__(self, encoder: str, classes: int) -> None:
        super().__init__()
        self.bert = transformers.AutoModel.from_pretrained(encoder, add_pooling_layer=False)
        width = self.bert.config.hidden_size
        self.head = nn.Sequential(nn.Linear(width, 128), nn.ReLU(), nn.Linear(128, classes))

    def forward(self, input_ids: Tensor, attention_mask: Tensor, labels: Tensor) -> dict[str, Any]:
        logits = self.head(self.bert(input_ids, attention_mask).last_hidden_state[:, 0])
        return {"loss": nn.functional.cross_entropy(logits, labels), "logits": logits}


def rows_of(examples: Examples, tokenizer: Any) -> list[dict[str, Any]]:
    tokens = tokenizer(list(examples.text), truncation=True, max_length=MAX_LENGTH)
    columns = tokens["input_ids"], tokens["attention_mask"], examples.targets.tolist()
    return [
        {"input_ids": ids, "attention_mask": mask, "labels": label}
        for ids, mask, label in zip(*columns, strict=True)
    ]


def typical(examples: Examples, count: int, tokenizer: Any) -> Examples:
    """The posts nearest the mean length. They need as little padding as a grouped corpus does."""
    lengths = np.array([len(row["input_ids"]) for row in rows_of(examples, tokenizer)])
    return examples.take(abs(lengths - lengths.mean()).argsort(kind="stable")[:count])


def bench(job: Job) -> None:
    model = seeded_model(load(job.implementation), job.params, Context(job.target, seed=job.seed))
    model.fit(job.train, job.validation)


def trainer(job: Job, encoder: str, tokenizer: Any) -> None:
    """With all that the harness does not do turned off: clipping, logging and saving."""
    with TemporaryDirectory() as folder:
        settings = transformers.TrainingArguments(
            folder,
            num_train_epochs=1,
            per_device_train_batch_size=BATCH_SIZE,
            per_device_eval_batch_size=BATCH_SIZE,
            train_sampling_strategy="group_by_length",
            optim="adamw_torch_fused",
            learning_rate=RATE,
            lr_scheduler_type="constant",
            max_grad_norm=0,
            eval_strategy="epoch",
            prediction_loss_only=True,
            logging_strategy="no",
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
            use_cpu=True,
        )
        rival = transformers.Trainer(
            Classifier(encoder, job.target.width),
            settings,
            transformers.DataCollatorWithPadding(tokenizer),
            rows_of(job.train, tokenizer),
            rows_of(job.validation, tokenizer),
        )
        rival.remove_callback(transformers.PrinterCallback)
        rival.train()


def main() -> None:
    parser = arguments(__doc__, "training posts")
    parser.add_argument("--encoder", default=BERT.location)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    encoder = options.encoder
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()

    recipe = {"epochs": 1, "batch_size": BATCH_SIZE, "max_length": MAX_LENGTH, "lr": RATE}
    job = planned("depression_severity", "bert_cls", text_encoder=encoder, **recipe).job(0, 0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)

    def with_posts(count: int) -> Job:
        checked = max(2, count * len(job.validation) // len(job.train))
        train = typical(job.train, count, tokenizer)
        return replace(job, train=train, validation=typical(job.validation, checked, tokenizer))

    def rivals(job: Job) -> dict[str, Any]:
        return {"bench": partial(bench, job), "Trainer": partial(trainer, job, encoder, tokenizer)}

    for warm_up in rivals(with_posts(2)).values():
        warm_up()
    timed = with_posts(options.size) if options.size else job
    tokens = np.mean([len(row["input_ids"]) for row in rows_of(timed.train, tokenizer)])
    print(f"{encoder}: {len(timed.train)} + {len(timed.validation)} posts of {tokens:.0f} tokens")
    ours, theirs = side_by_side(rivals(timed), options.rounds, options.clock).values()
    report("transformers' Trainer", theirs, ours, target=2)


if __name__ == "__main__":
    main()
