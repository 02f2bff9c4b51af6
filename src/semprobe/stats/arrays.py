"""What the fits need of NumPy's arrays."""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]


def distinct_rows(rows: Vector) -> tuple[Vector, NDArray[np.intp]]:
    """Return the distinct rows, and each row's place among them. `np.unique` is far slower."""
    order = np.lexsort(rows.T[::-1])
    starts = np.append(True, np.diff(rows[order], axis=0).any(axis=1))
    return rows[order[starts]], (starts.cumsum() - 1)[order.argsort()]
