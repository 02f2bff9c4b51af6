"""What the studies with a plan in plans/ have in common."""

from pathlib import Path

import pandas as pd

from semprobe.stats.bootstrap import Bootstrap

SEED = 2026


def bootstrap(stream: int = 0) -> Bootstrap:
    """Draws of one stream are paired, and those of two are independent."""
    return Bootstrap(SEED + stream)


def read_items(path: Path, *key: str) -> pd.DataFrame:
    """A file of data/new, by `id`: the item and its `key` columns, which name one version."""
    rows = pd.read_csv(path, dtype=str)
    return rows.set_index(rows[["item", *key]].agg(".".join, axis=1).rename("id"))
