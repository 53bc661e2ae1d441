"""A `datasets` data set as a manifest: its classes by name, and its recordings as files."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ... import settings
from ...atomic import write_atomically
from ...digests import digest_bytes
from ...errors import BenchError, UnavailableError
from ...io.table_formats import arrow_rows
from .table import Manifest, ManifestRow

_BATCH = 64  # rows in memory at a time, with their audio


def from_folder(source: str, folder: Path) -> Manifest:
    if not any((folder / name).exists() for name in ("state.json", "dataset_dict.json")):
        raise BenchError(
            f"{source} is a folder, but not one that `datasets` wrote with save_to_disk, nor a "
            "BIDS folder, with sub-01 and so on. Give the table itself, such as manifest.csv."
        )
    import datasets

    try:
        data = datasets.load_from_disk(str(folder))
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise BenchError(f"{source} is a damaged `datasets` folder ({error}).") from error
    splits = data if isinstance(data, Mapping) else {"the data set": data}
    return _manifest(source, folder.resolve().name, folder.absolute(), splits)


def from_hub(source: str, name: str, configuration: str | None) -> Manifest:
    if settings.offline():
        raise UnavailableError(
            f"There is no manifest at {source}, and BENCH_OFFLINE forbids downloading a data set "
            "of that name from the Hugging Face Hub."
        )
    import datasets

    try:
        splits = datasets.load_dataset(name, configuration)
    except Exception as error:  # of the network, the Hub, or any of the formats that it holds
        raise UnavailableError(
            f"There is no manifest at {source}, and the Hugging Face Hub gave no data set of that "
            f"name ({type(error).__name__}: {error}).\nName a configuration as OWNER/NAME:CONFIG. "
            "For a gated data set, accept its terms and run `hf auth login`."
        ) from error
    return _manifest(source, source, Path.cwd(), splits)


def _manifest(source: str, name: str, folder: Path, splits: Mapping[str, Any]) -> Manifest:
    rows = []
    for split, dataset in splits.items():
        columns = [column.strip().lower() for column in dataset.column_names]
        if len(set(columns)) < len(columns):
            raise BenchError(f"{source} has columns whose names differ only in letter case.")
        in_split = {"split": split} if len(splits) > 1 else {}
        for index, cells in enumerate(_cells(dataset)):
            named = dict(zip(columns, cells, strict=True))
            rows.append(ManifestRow(f"row {index} of {split}", named | in_split))
    columns = list(dict.fromkeys(column for row in rows for column in row.cells))
    rows = [ManifestRow(row.place, {**dict.fromkeys(columns, ""), **row.cells}) for row in rows]
    return Manifest(source, name, folder, columns, rows)


def _cells(dataset: Any) -> Iterator[list[str]]:
    import pyarrow as pa

    # As Arrow, so that `datasets` decodes nothing: that would need FFmpeg.
    for batch in dataset.with_format("arrow").iter(_BATCH):
        columns = {
            name: _plain_values(batch[name], dataset.features[name]) for name in batch.column_names
        }
        yield from arrow_rows(pa.table(columns))


def _plain_values(column: Any, feature: Any) -> Any:
    from datasets import Audio, ClassLabel, Video

    if isinstance(feature, ClassLabel):
        names = dict(enumerate(feature.names))  # -1 stands for no label
        return [names.get(number) for number in column.to_pylist()]
    if isinstance(feature, Audio | Video):
        return [recording and _path(recording) for recording in column.to_pylist()]
    return column


def _path(recording: Mapping[str, Any]) -> str | None:
    if recording["bytes"] is None:
        return recording["path"]
    path = settings.cache_dir() / "embedded-audio" / digest_bytes(recording["bytes"])
    if not path.exists():
        write_atomically(path, recording["bytes"], durable=False)
    return str(path)
