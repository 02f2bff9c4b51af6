"""A mixed logistic fit to several factors, and what it loses without each."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from eventsandkinds.analysis.mixed import (
    INTERCEPT_PRIOR_SD,
    LikelihoodRatio,
    MixedFit,
    fit_mixed_logistic,
    likelihood_ratio,
)

# The width of the normal prior on the slopes, where the data are separated.
SEPARATION_PRIOR_SD = 2.5


@dataclass(frozen=True)
class Ablation:
    full: MixedFit
    reduced: dict[str, MixedFit]  # by the factor that is dropped
    tests: dict[str, LikelihoodRatio]  # likewise
    warning: str | None  # why any of the fits is unreliable


def ablate(
    outcome: pd.Series,
    factors: Mapping[str, pd.DataFrame],
    groups: pd.Series,
    *,
    prior_sd: float | None,
    intercept_sd: float = INTERCEPT_PRIOR_SD,
    drop: bool = True,
) -> Ablation:
    """Fit all the factors, and then all but each. A factor is its columns of the design."""

    def fit(predictors: pd.DataFrame) -> MixedFit:
        return fit_mixed_logistic(
            outcome, predictors, groups, prior_sd=prior_sd, intercept_sd=intercept_sd
        )

    predictors = pd.concat(factors.values(), axis=1)
    full = fit(predictors)
    dropped = factors.items() if drop else ()
    reduced = {name: fit(predictors.drop(columns=own.columns)) for name, own in dropped}
    return Ablation(
        full,
        reduced,
        {name: likelihood_ratio(full, rest) for name, rest in reduced.items()},
        next((each.warning for each in (full, *reduced.values()) if each.warning), None),
    )
