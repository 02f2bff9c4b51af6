"""Choices that a logistic regression could fit only with an infinite coefficient."""

import numpy as np
import pandas as pd
from scipy import optimize

from semprobe.stats.arrays import distinct_rows
from semprobe.stats.contrasts import with_intercept


def is_separated(outcome: pd.Series, predictors: pd.DataFrame) -> bool:
    """Tell whether some coefficient can grow for ever without fitting any row worse."""
    design = with_intercept(predictors).to_numpy(float)
    rows, _ = distinct_rows(design * np.where(outcome, 1.0, -1.0)[:, None])
    best = optimize.linprog(-rows.sum(axis=0), -rows, np.zeros(len(rows)), bounds=(-1, 1))
    return bool(best.fun < -1e-7)
