"""Checking a fusion's inner sizes before any training. Specs import this: no heavy imports."""

from collections.abc import Mapping

# The keyword arguments of each fusion's constructor.
SIZE_NAMES: dict[str, tuple[str, ...]] = {
    "concat": ("dropout",),
    "gmu": (),
    "mlb": ("width",),
    "mutan": ("width", "rank"),
    "mfb": ("width", "factor"),
    "mfh": ("width", "factor", "order"),
    "tucker": ("width",),
    "block": ("width", "chunks", "rank"),
}


def check_fusion_sizes(fusion: str, sizes: Mapping[str, float]) -> None:
    """Raise the `ValueError` that a validator of parameters reports."""
    if unknown := sorted(sizes.keys() - SIZE_NAMES.get(fusion, ())):
        raise ValueError(
            f"the fusion {fusion} has no {unknown[0]}, which fusion_sizes holds: begin from that "
            "fusion's own preset"
        )
    for name, size in sizes.items():
        if name == "dropout" and not 0 <= size < 1:
            raise ValueError("fusion_sizes.dropout must be at least 0, and less than 1")
        if name != "dropout" and not (isinstance(size, int) and size > 0):
            raise ValueError(f"fusion_sizes.{name} must be a whole number, 1 or more")
    if "width" in sizes and sizes["width"] % sizes.get("chunks", 1):
        raise ValueError("fusion_sizes.width must be a multiple of fusion_sizes.chunks")
