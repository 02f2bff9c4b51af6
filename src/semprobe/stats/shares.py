"""Is a set of shares, one for each person or item, away from one half?"""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import stats

RESAMPLES = 10_000
_DRAWN_AT_ONCE = 200_000


def wilcoxon_against_half(shares: ArrayLike, *, exact_ties: bool = False) -> float:
    """Two-sided signed-rank p: normal approximation, continuity and tie correction, no zeros.

    In floating point 1/3 and 2/3 are not equally far from 0.5, so R ranks them apart. That is
    the default here too; `exact_ties` ranks them together. NaN when every share is one half.
    """
    differences = np.asarray(shares, dtype=float) - 0.5
    if exact_ties:
        differences = differences.round(12)
    if not differences.any():
        return math.nan
    test = stats.wilcoxon(differences, zero_method="wilcox", correction=True, method="asymptotic")
    return float(test.pvalue)


def resamples(rows: NDArray[np.float64], *, seed: int) -> Iterator[NDArray[np.float64]]:
    """`RESAMPLES` draws of the rows with replacement, as many at a time as memory easily holds."""
    draw, step = np.random.default_rng(seed), max(1, _DRAWN_AT_ONCE // len(rows))
    for done in range(0, RESAMPLES, step):
        yield draw.choice(rows, (min(step, RESAMPLES - done), len(rows)))


def bootstrap_interval(values: ArrayLike, *, seed: int) -> tuple[float, float]:
    """The 95% percentile interval of the mean. The order of the values does not matter."""
    ordered = np.sort(np.asarray(values, dtype=float))
    means = np.concatenate([some.mean(axis=1) for some in resamples(ordered, seed=seed)])
    low, high = np.quantile(means, [0.025, 0.975])
    return float(low), float(high)


def mean_distance(scores: pd.DataFrame, reference: str) -> pd.Series:
    """For each row, how far the other columns are from the `reference` one, on average."""
    return scores.drop(columns=reference).sub(scores[reference], axis=0).abs().mean(axis=1)
