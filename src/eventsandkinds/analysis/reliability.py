"""How well people's item means agree with themselves, and so how well anything can."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from semprobe.stats.arrays import Vector

SPLITS = 1000


@dataclass(frozen=True)
class Ceiling:
    reliability: float
    ceiling: float  # the correlation that the true item means would have with the observed ones
    low: float
    high: float


def spearman_brown(reliability: float, times: float) -> float:
    """Predict the reliability of `times` as many answers to each item."""
    return times * reliability / (1 + (times - 1) * reliability)


def split_half(
    answers: pd.DataFrame, surveys: pd.Series, *, seed: int, combine: Vector | None = None
) -> Ceiling:
    """Correlate the item means of random halves of the participants.

    `answers` is participant × item, with nulls. Each of the `surveys` is halved by itself.

    `combine`, item × score, makes scores such as differences from the item means. A score that
    one half cannot give is left out of that split.
    """
    draw = np.random.default_rng(seed)
    given, values = answers.notna().to_numpy(float), answers.fillna(0).to_numpy(float)
    mix = np.eye(answers.shape[1]) if combine is None else combine
    in_first = np.zeros((SPLITS, len(answers)), dtype=bool)
    for members in answers.groupby(surveys).indices.values():
        halved = np.tile(np.arange(len(members)) < len(members) // 2, (SPLITS, 1))
        in_first[:, members] = draw.permuted(halved, axis=1)

    def scores(half: Vector) -> Vector:
        counts = half @ given
        means = half @ values / np.maximum(counts, 1)
        return np.where((counts == 0) @ (mix != 0), np.nan, means @ mix)

    halves = [pd.DataFrame(scores(half.astype(float))) for half in (in_first, ~in_first)]
    # Not a `Bootstrap`: each split gets one resample of the items, so that both vary.
    drawn = draw.integers(mix.shape[1], size=halves[0].shape)
    resampled = [pd.DataFrame(np.take_along_axis(h.to_numpy(), drawn, axis=1)) for h in halves]
    plain, uncertain = _correlations(*halves), _correlations(*resampled).clip(lower=0)
    reliability = spearman_brown(max(0.0, plain.mean()), 2)
    low, high = (spearman_brown(r, 2) ** 0.5 for r in uncertain.quantile([0.025, 0.975]))
    return Ceiling(reliability, reliability**0.5, low, high)


def _correlations(first: pd.DataFrame, second: pd.DataFrame) -> pd.Series:
    """Correlate two tables row by row, over the columns that both have."""
    x, y = first.where(second.notna()), second.where(first.notna())
    x, y = x.sub(x.mean(axis=1), axis=0), y.sub(y.mean(axis=1), axis=0)
    return (x * y).sum(axis=1) / ((x**2).sum(axis=1) * (y**2).sum(axis=1)) ** 0.5
