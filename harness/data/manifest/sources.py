"""Opening a manifest: a table file, a BIDS or `datasets` folder, or a data set on the Hub."""

import re
from pathlib import Path

from ...errors import BenchError
from ...io.tables import NoHeaderError, stream_table
from .bids import from_bids
from .bids_tables import is_bids
from .columns import names_an_input
from .hugging_face import from_folder, from_hub
from .options import INPUT_ROLES, ROLES, ManifestOptions
from .packed import pack
from .selection import keep_classes
from .table import Manifest, ManifestRow

_HUB_NAME = re.compile(r"(?P<name>(?P<owner>\w[\w.-]*)/[\w.-]+)(:(?P<configuration>[\w.-]+))?")
_TABLE_SUFFIX = re.compile(r"\.([ct]sv|txt|xlsx?|jsonl?|ndjson|parquet|pq)$", re.IGNORECASE)


def open_manifest(source: str, options: ManifestOptions) -> Manifest:
    path = Path(source).expanduser()
    if path.is_dir() and is_bids(path):
        return from_bids(source, path, options)
    if path.is_dir():
        manifest = from_folder(source, path)
    elif path.exists():
        manifest = _from_file(source, path, options)
    # A mistyped path must not be sent to the Hub.
    elif (hub := _HUB_NAME.fullmatch(source)) and not (
        _TABLE_SUFFIX.search(source) or Path(hub["owner"]).exists()
    ):
        manifest = from_hub(source, hub["name"], hub["configuration"])
    else:
        raise BenchError(f"There is no manifest at {source}.")
    if not manifest.rows:
        raise BenchError(f"{source} has column names, but no rows.")
    if options.bids_tasks or options.bids_sessions or options.interpolate_bad_channels:
        raise BenchError(
            f"{source} is not a BIDS folder: leave out --bids-task, --bids-session and "
            "--interpolate-bad-channels."
        )
    return keep_classes(manifest, options)


def _from_file(source: str, path: Path, options: ManifestOptions) -> Manifest:
    known = {*ROLES, *map(options.column, ROLES)}

    def is_whole_header(names: list[str]) -> bool:
        others = [name for name in names if name and name != options.column("label")]
        return options.column("label") in names and any(names_an_input(n, options) for n in others)

    def is_some_header(names: list[str]) -> bool:
        return any(name in known or names_an_input(name, options) for name in names if name)

    try:
        columns, lines, encoding = stream_table(path, is_whole_header, options.encoding)
    except NoHeaderError:
        try:
            columns, lines, encoding = stream_table(path, is_some_header, options.encoding)
        except NoHeaderError as error:
            raise BenchError(
                f"{error}\nA manifest has the columns label, and {', '.join(INPUT_ROLES)} or "
                "features. Options such as --label-column NAME map other names."
            ) from error
    rows = [ManifestRow(f"row {number}", cells) for number, cells in pack(columns, lines)]
    return Manifest(source, path.stem, path.absolute().parent, columns, rows, encoding)
