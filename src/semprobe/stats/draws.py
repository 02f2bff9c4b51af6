"""Bootstrap draws that can be subtracted from one another, for paired differences.

In a vector of draws, the first is the estimate itself. One seed and one length give one set of
resamples, so draws that share both are paired.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from semprobe.stats.laplace import Vector
from semprobe.stats.shares import RESAMPLES


@lru_cache(maxsize=8)
def weights(n: int, seed: int) -> Vector:
    """Draw × row: how often each of `n` rows is drawn."""
    drawn = np.random.default_rng(seed).multinomial(n, np.full(n, 1 / n), RESAMPLES)
    return np.vstack([np.ones(n), drawn])


def of_mean(values: ArrayLike, *, seed: int) -> Vector:
    rows = np.asarray(values, dtype=float)
    return np.asarray(weights(len(rows), seed) @ rows / len(rows))


def of_correlation(first: ArrayLike, second: ArrayLike, *, seed: int) -> Vector:
    """Rows with a null are left out. A draw in which one side does not vary is NaN."""
    pairs = np.column_stack([first, second]).astype(float)
    known = ~np.isnan(pairs).any(axis=1)
    # Centred on a value of their own, so that a constant is exactly zero.
    x, y = np.where(known[:, None], pairs - pairs[known.argmax()], 0).T
    terms = np.column_stack([known, x, y, x * x, y * y, x * y])
    n, sx, sy, sxx, syy, sxy = (weights(len(pairs), seed) @ terms).T
    spreads = np.array([n * sxx - sx**2, n * syy - sy**2])
    varies = (spreads > 1e-12 * n * np.array([sxx, syy])).all(axis=0)
    return np.asarray((n * sxy - sx * sy) / np.sqrt(np.where(varies, spreads.prod(axis=0), np.nan)))


def interval(draws: Vector) -> dict[str, float]:
    """The estimate and its 95% percentile interval."""
    if np.isnan(draws[0]):
        return dict.fromkeys(("estimate", "low", "high"), np.nan)
    low, high = np.nanquantile(draws[1:], [0.025, 0.975])
    return {"estimate": float(draws[0]), "low": float(low), "high": float(high)}
