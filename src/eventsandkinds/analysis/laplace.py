"""The Laplace log-likelihood of a logistic model with one random intercept."""

import numpy as np
import pandas as pd
from scipy.special import expit

from semprobe.stats.arrays import Vector, distinct_rows


class LaplaceLikelihood:
    def __init__(self, outcome: pd.Series, design: pd.DataFrame, groups: pd.Series) -> None:
        # Rows that agree in group and predictors enter as one binomial count.
        rows = np.column_stack([pd.factorize(groups, sort=True)[0], design.to_numpy(float)])
        cells, cell = distinct_rows(rows)
        self.design: Vector = cells[:, 1:]
        self.successes: Vector = np.bincount(cell, outcome.to_numpy(float)).astype(float)
        self.trials: Vector = np.bincount(cell).astype(float)
        self.group = cells[:, 0].astype(int)
        self._modes = np.zeros(self.group.max() + 1)

    def __call__(self, coefficients: Vector, log_sd: float) -> tuple[float, Vector]:
        """Return the log-likelihood, and its gradient in the coefficients and then `log_sd`."""
        variance = np.exp(2 * log_sd)
        fixed = self.design @ coefficients
        modes = self.modes(fixed, variance)
        log_odds = fixed + modes[self.group]
        p = expit(log_odds)
        weight = self.trials * p * (1 - p)
        information = self.by_group(weight)
        loglik = self.joint(log_odds, modes, variance) - np.log1p(variance * information).sum() / 2
        # The modes move with the parameters, which matters for the determinant alone.
        curvature = information + 1 / variance
        skew = weight * (1 - 2 * p)
        pull = self.by_group(skew) / curvature**2
        by_row = (
            self.successes
            - self.trials * p
            - (skew / curvature[self.group] - weight * pull[self.group]) / 2
        )
        by_log_sd = (modes**2 - pull * modes) / variance - information / curvature
        return float(loglik), np.append(self.design.T @ by_row, by_log_sd.sum())

    def joint(self, log_odds: Vector, intercepts: Vector, variance: float) -> float:
        """Return the log-density of the answers and the intercepts together, up to a constant."""
        answers = self.successes * log_odds - self.trials * np.logaddexp(0, log_odds)
        return float(answers.sum() - (intercepts**2).sum() / (2 * variance))

    def modes(self, fixed: Vector, variance: float) -> Vector:
        """Find each group's most probable intercept, by Newton's method."""
        modes = self._modes.copy()  # a search moves the parameters only a little at a time
        for _ in range(200):
            p = expit(fixed + modes[self.group])
            slope = self.by_group(self.successes - self.trials * p) - modes / variance
            step = slope / (self.by_group(self.trials * p * (1 - p)) + 1 / variance)
            # A full step overshoots where the logistic is flat; this one cannot.
            modes += np.sign(step) * np.log1p(np.abs(step))
            if np.abs(step).max() < 1e-9:
                self._modes = modes
                break
        return modes

    def by_group(self, values: Vector) -> Vector:
        return np.asarray(np.bincount(self.group, values), dtype=float)
