"""One predictor's coefficient within pairs, so that nothing which a pair shares can count.

A "pair" may have more than two members. If it has two of each outcome, the logistic fit weighs all
six ways to choose the two, and so needs no one to say which goes with which.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import optimize, special

from eventsandkinds.analysis.regression import (
    FINITE,
    Family,
    Slope,
    complete_rows,
    in_standard_deviations,
    why_no_slope,
)
from semprobe.stats.arrays import Vector

_MOST_STEPS = 50


def paired_slope(
    outcome: pd.Series, predictors: pd.DataFrame, family: Family, pairs: pd.Series
) -> Slope:
    """Fit `first_slope` within pairs, in the same units. The arguments match by position.

    A logistic fit is conditional: given how many of a pair are 1, which are they? A linear fit has
    an intercept for each pair. A row whose partners all have a null adds nothing.
    """
    rows, complete = complete_rows(outcome, predictors)
    if warning := why_no_slope(rows):
        return Slope(len(rows), warning=warning)
    codes = pd.factorize(pairs.to_numpy()[complete])[0]
    standardised = in_standard_deviations(rows)
    n = int((np.bincount(codes)[codes] > 1).sum())
    if family == "linear":
        members = np.eye(codes.max() + 1)[codes]
        means = members.T @ standardised / members.sum(axis=0)[:, None]
        return _linear(standardised - means[codes], n, df=len(rows) - len(means))
    swaps = _swaps(tuple(codes.tolist()), tuple((rows[:, 0] > 0).tolist()))
    return _conditional(swaps.rows @ standardised[:, 1:], swaps.of_pair, n)


@dataclass(frozen=True)
class _Swaps:
    """Every other way in which a pair's outcomes might have been dealt to its members."""

    rows: Vector  # swap × row: the change in its outcome
    of_pair: Vector  # pair × swap: 1 for a pair's own


@lru_cache(maxsize=8)  # a sweep fits the same pairs thousands of times
def _swaps(codes: tuple[int, ...], outcome: tuple[bool, ...]) -> _Swaps:
    pairs, observed = np.array(codes), np.array(outcome, float)
    changes, owners = [], []
    for pair in set(codes):
        members = np.flatnonzero(pairs == pair)
        for chosen in combinations(members, int(observed[members].sum())):
            change = -observed * (pairs == pair)
            change[list(chosen)] += 1
            if change.any():
                changes.append(change)
                owners.append(pair)
    of_pair = np.equal.outer(np.unique(owners), owners).astype(float)
    return _Swaps(np.reshape(changes, (len(owners), len(codes))), of_pair)


def _unidentified(within: Vector, informative: int) -> str | None:
    if informative <= within.shape[1]:
        return "too few values"
    if (np.abs(within).max(axis=0) < 1e-9).any():
        return "no variation within pairs"
    collinear = np.linalg.matrix_rank(within, tol=1e-8) < within.shape[1]
    return "collinear predictors" if collinear else None


def _linear(within: Vector, n: int, df: int) -> Slope:
    outcome, design = within[:, 0], within[:, 1:]
    if warning := _unidentified(design, df) or _unidentified(within[:, :1], df):
        return Slope(n, warning=warning)
    inverse, df = np.linalg.inv(design.T @ design), df - design.shape[1]
    slopes = inverse @ design.T @ outcome
    se = np.sqrt(((outcome - design @ slopes) ** 2).sum() / df * inverse[0, 0])
    p = 2 * special.stdtr(df, -abs(slopes[0]) / se) if se else 0.0
    return Slope(n, float(slopes[0]), float(se), float(p), df=df)


def _conditional(changes: Vector, of_pair: Vector, n: int) -> Slope:
    """Maximise the conditional likelihood by Newton's method. `changes` is swap × predictor."""
    if warning := _unidentified(changes, len(of_pair)):
        return Slope(n, warning=warning)

    def loss(slopes: Vector) -> float:
        with np.errstate(over="ignore", invalid="ignore"):  # a step that overflows is halved
            return float(np.log1p(of_pair @ np.exp(changes @ slopes)).sum())

    slopes, converged = np.zeros(changes.shape[1]), False
    for _ in range(_MOST_STEPS):
        odds = np.exp(changes @ slopes)
        weighted = changes * (odds / (1 + of_pair @ odds @ of_pair))[:, None]
        expected = of_pair @ weighted
        covariance = np.linalg.pinv(weighted.T @ changes - expected.T @ expected, hermitian=True)
        step = covariance @ expected.sum(axis=0)
        if converged := np.abs(step).max() < 1e-8:
            break
        limit = loss(slopes) + 1e-9
        while not loss(slopes - step) <= limit:
            step /= 2
        slopes -= step
    # A finite maximum rules out separation, and is far quicker to find than the test is to run.
    if not (converged and np.abs(changes @ slopes).max() < FINITE):
        best = optimize.linprog(
            changes.sum(axis=0), changes, np.zeros(len(changes)), bounds=(-1, 1)
        )
        if best.fun < -1e-7:
            return Slope(n, warning="perfectly separated")
    if not converged:
        return Slope(n, warning="the fit did not converge")
    se = float(np.sqrt(covariance[0, 0]))
    return Slope(n, float(slopes[0]), se, float(2 * special.ndtr(-abs(slopes[0]) / se)))
