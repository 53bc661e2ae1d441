"""One package a corpus: its specs, its loader and its stand-in."""

from pathlib import Path

from harness import hookimpl


@hookimpl
def bench_claims() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*/claims.toml"))
