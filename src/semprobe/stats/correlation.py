"""Pearson's r with a bootstrap interval."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from semprobe.stats.shares import resamples


@dataclass(frozen=True)
class Correlation:
    n: int
    r: float = math.nan
    low: float = math.nan
    high: float = math.nan


def correlate(first: pd.Series, second: pd.Series, *, seed: int) -> Correlation:
    """Over the labels that both have, with the 95% percentile interval from resampling them."""
    pairs = pd.concat([first, second], axis=1).dropna().sort_index()
    if len(pairs) < 3 or pairs.nunique().min() < 2:
        return Correlation(len(pairs))
    rs = []
    for drawn in resamples(pairs.to_numpy(float), seed=seed):
        # A resample in which one side does not vary has no r.
        drawn = drawn[np.ptp(drawn, axis=1).all(axis=1)]
        scaled = (drawn - drawn.mean(axis=1, keepdims=True)) / drawn.std(axis=1, keepdims=True)
        rs.append(scaled.prod(axis=2).mean(axis=1))
    low, high = np.quantile(np.concatenate(rs), [0.025, 0.975])
    return Correlation(len(pairs), np.corrcoef(pairs.T)[0, 1], low, high)
