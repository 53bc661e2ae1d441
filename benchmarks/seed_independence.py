"""Does a seed's luck carry from fold to fold? `python benchmarks/seed_independence.py`

Of the published rows with several seeds and folds: the variance over seeds, divided by what it
would be if the folds' trainings were independent.
"""

import numpy as np
from scipy.stats import f

from harness.leaderboard.folders import published_folders
from harness.leaderboard.ledger import ledgers
from harness.results.statistics.estimate import NEGLIGIBLE


def main() -> None:
    evidence = (row.evidence for board in ledgers(*published_folders()) for row in board.current)
    rows = [(e.seed_variance, e.per_fold.shape[1]) for e in evidence if e.per_fold is not None]
    rows = [(row, folds) for row, folds in rows if row and row.by_fold > NEGLIGIBLE]
    ratio = sum(row.observed for row, _ in rows) / sum(row.by_fold for row, _ in rows)
    p = [f.sf(r.observed / r.by_fold, r.seeds - 1, (r.seeds - 1) * (k - 1)) for r, k in rows]
    deviations = 100 * np.sqrt([row.observed for row, _ in rows])
    print(f"{len(rows)} rows: ratio {ratio:.2f}; F test below 0.05 in {sum(np.less(p, 0.05))}")
    print(f"deviation over seeds: median {np.median(deviations):.2f}, most {deviations.max():.2f}")


if __name__ == "__main__":
    main()
