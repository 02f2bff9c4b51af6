"""Mixed logistic regression as R's blme fits it, with likelihood-ratio tests."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import optimize, stats
from scipy.special import expit
from statsmodels.tools.numdiff import approx_fprime

from eventsandkinds.analysis.laplace import LaplaceLikelihood
from eventsandkinds.analysis.lme4 import Optimum, stopping_early
from semprobe.stats.arrays import Vector
from semprobe.stats.contrasts import with_intercept
from semprobe.stats.separation import is_separated

SD_PRIOR_POWER = 1.5  # blme's default: a density proportional to sd ** 1.5
INTERCEPT_PRIOR_SD = 10.0
# Past this, groups answer almost wholly one way and their likelihoods are far from Gaussian.
LARGEST_RELIABLE_SD = 10.0
_LOG_SD_BOUNDS = (-10.0, 7.0)


@dataclass(frozen=True)
class MixedFit:
    coefficients: pd.DataFrame  # by term: estimate, se, Wald p, and p without lme4's early stop
    covariance: Vector  # of the coefficients
    group_sd: float
    loglik: float  # without the priors
    warning: str | None  # why the fit is unreliable
    group_logliks: Vector  # each group's part of `loglik`, in the order of their names

    def weighted_sum(self, weights: pd.Series) -> tuple[float, float]:
        """Return a weighted sum of the named coefficients, and its standard error."""
        by_term = weights.reindex(self.coefficients.index, fill_value=0).to_numpy()
        estimate = by_term @ self.coefficients["estimate"].to_numpy()
        return float(estimate), float(np.sqrt(by_term @ self.covariance @ by_term))


@dataclass(frozen=True)
class LikelihoodRatio:
    chisq: float
    df: int
    p: float


def fit_mixed_logistic(
    outcome: pd.Series,
    predictors: pd.DataFrame,
    groups: pd.Series,
    *,
    prior_sd: float | None,
    intercept_sd: float = INTERCEPT_PRIOR_SD,
) -> MixedFit:
    """Fit `outcome ~ predictors + (1 | groups)` at the mode of the Laplace posterior.

    `prior_sd` is the width of a normal prior on each slope, and `intercept_sd` of that on the
    intercept. A `prior_sd` of None puts none on any coefficient.
    """
    design = with_intercept(predictors)
    likelihood = LaplaceLikelihood(outcome, design, groups)
    precision = _prior_precision(predictors.shape[1], prior_sd, intercept_sd)

    def loss(parameters: Vector) -> tuple[float, Vector]:
        coefficients, log_sd = parameters[:-1], parameters[-1]
        loglik, gradient = likelihood(coefficients, log_sd)
        log_prior = SD_PRIOR_POWER * log_sd - precision @ coefficients**2 / 2
        prior_gradient = np.append(-precision * coefficients, SD_PRIOR_POWER)
        return -(loglik + log_prior), -(gradient + prior_gradient)

    best = optimize.minimize(
        loss,
        np.zeros(len(precision) + 1),
        jac=True,
        method="L-BFGS-B",
        bounds=[*[(None, None)] * len(precision), _LOG_SD_BOUNDS],
        options={"ftol": 1e-14, "gtol": 1e-7, "maxcor": 30},
    )
    hessian = approx_fprime(best.x, lambda at: loss(at)[1], epsilon=1e-4, centered=True)
    curved = np.linalg.eigvalsh(hessian).min() > 1e-8
    covariance = np.linalg.inv(hessian) if curved else np.full_like(hessian, np.nan)
    converged = Optimum(best.x, covariance, likelihood(best.x[:-1], best.x[-1])[0])

    warning = None
    if outcome.nunique() < 2:
        warning = "every answer is the same"
    elif prior_sd is None and is_separated(outcome, predictors):
        warning = "the data are separated and there is no prior"
    elif best.x[-1] > np.log(LARGEST_RELIABLE_SD):
        warning = "the groups differ too much for the Laplace approximation"
    elif not (curved and np.abs(covariance @ best.jac).max() < 1e-3):
        warning = "the fit did not converge"

    # lme4's search starts from a fit without the normal prior, which separated data do not have.
    follow_lme4 = prior_sd is None and warning is None
    fit = stopping_early(likelihood, converged, SD_PRIOR_POWER) if follow_lme4 else converged
    table = pd.DataFrame(
        {
            "estimate": fit.parameters[:-1],
            "se": fit.errors[:-1],
            "p": _wald_p(fit),
            "p_converged": _wald_p(converged),
        },
        index=design.columns.rename("term"),
    )
    group_sd = float(np.exp(fit.parameters[-1]))
    by_group = _group_logliks(likelihood, fit.parameters)
    return MixedFit(table, fit.covariance[:-1, :-1], group_sd, fit.loglik, warning, by_group)


def likelihood_ratio(full: MixedFit, reduced: MixedFit) -> LikelihoodRatio:
    """Compare two fits as R's `anova` does: without the priors, and with no χ² below zero."""
    chisq = max(0.0, 2 * (full.loglik - reduced.loglik))
    df = len(full.coefficients) - len(reduced.coefficients)
    return LikelihoodRatio(chisq, df, float(stats.chi2.sf(chisq, df)))


def deviance_gap_se(first: MixedFit, second: MixedFit) -> float:
    """Return Vuong's standard error over groups, for two fits that are not nested."""
    gaps = 2 * (first.group_logliks - second.group_logliks)
    return float(np.sqrt(len(gaps)) * gaps.std(ddof=1))


def _prior_precision(slopes: int, prior_sd: float | None, intercept_sd: float) -> Vector:
    """Return the prior's precision for the intercept, and then for each slope."""
    if prior_sd is None:
        return np.zeros(1 + slopes)
    return np.float_power([intercept_sd, *[prior_sd] * slopes], -2)


def _group_logliks(model: LaplaceLikelihood, parameters: Vector) -> Vector:
    fixed, variance = model.design @ parameters[:-1], np.exp(2 * parameters[-1])
    modes = model.modes(fixed, variance)
    log_odds = fixed + modes[model.group]
    answers = model.by_group(model.successes * log_odds - model.trials * np.logaddexp(0, log_odds))
    information = model.by_group(model.trials * expit(log_odds) * expit(-log_odds))
    return np.asarray(answers - modes**2 / (2 * variance) - np.log1p(variance * information) / 2)


def _wald_p(fit: Optimum) -> Vector:
    return np.asarray(2 * stats.norm.sf(np.abs(fit.parameters / fit.errors)[:-1]))
