"""How synthetic data is told from real data."""

# Every stand-in corpus carries it inside its files, so that it survives copying.
SYNTHETIC_MARK = "bench-synthetic-stand-in"
# Shown beside every result on a stand-in.
SYNTHETIC = "SYNTHETIC DATA"


def marked(title: str, synthetic: bool) -> str:
    return f"{SYNTHETIC}: {title}" if synthetic else title
