"""lme4's arithmetic, which decides the last digits of the p-values that papers print.

lme4 searches for the group intercepts from a rough first fit (its nAGQ = 0), stops when the
deviance settles, and takes the determinant from the weights of the step before the last. That
leaves estimates all but unchanged, and can shrink standard errors by a percent or two.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np
from scipy import optimize
from scipy.special import expit
from statsmodels.tools.numdiff import approx_fprime, approx_hess3

from eventsandkinds.analysis.laplace import LaplaceLikelihood
from semprobe.stats.arrays import Vector

_SETTLED = 1e-7  # glmerControl's tolPwrss
# After more steps than this, the last two agree to more digits than anyone prints.
_MOST_STEPS_THAT_MATTER = 3


@dataclass(frozen=True)
class Optimum:
    parameters: Vector  # the coefficients, then the log of the group sd
    covariance: Vector
    loglik: float

    @property
    def errors(self) -> Vector:
        return np.asarray(np.sqrt(np.diag(self.covariance)))


def stopping_early(model: LaplaceLikelihood, converged: Optimum, sd_power: float) -> Optimum:
    """Find the optimum that lme4 reports, from the true one and a prior of `sd ** sd_power`."""
    start = _rough_log_odds(model, converged, sd_power)
    joints = [
        joint
        for joint, _ in islice(_steps(model, start, converged.parameters), _MOST_STEPS_THAT_MATTER)
    ]
    settled = [abs(1 - earlier / later) < _SETTLED for earlier, later in pairwise(joints)]
    if not any(settled):
        return converged
    # Held fixed, so that the function is smooth; where it is not, lme4 gives no errors at all.
    last_step = settled.index(True) + 1

    def loglik(parameters: Vector) -> float:
        return next(islice(_steps(model, start, parameters), last_step, None))[1]

    def loss(parameters: Vector) -> float:
        return float(-loglik(parameters) - sd_power * parameters[-1])

    best = converged.parameters
    for _ in range(3):  # the two surfaces are so alike that each step gains two digits
        best = best - converged.covariance @ approx_fprime(best, loss, centered=True)
    return Optimum(best, np.linalg.inv(approx_hess3(best, loss, 1e-4)), loglik(best))


def _steps(
    model: LaplaceLikelihood, log_odds: Vector, parameters: Vector
) -> Iterator[tuple[float, float]]:
    """Take reweighted least-squares steps, giving each one's joint density and log-likelihood."""
    fixed, variance = model.design @ parameters[:-1], np.exp(2 * parameters[-1])
    while True:
        p = expit(log_odds)
        weight = model.trials * p * (1 - p)
        information = model.by_group(weight)
        working = weight * (log_odds - fixed) + model.successes - model.trials * p
        intercepts = model.by_group(working) / (information + 1 / variance)
        log_odds = fixed + intercepts[model.group]
        joint = model.joint(log_odds, intercepts, variance)
        yield joint, joint - np.log1p(variance * information).sum() / 2


def _rough_log_odds(model: LaplaceLikelihood, converged: Optimum, sd_power: float) -> Vector:
    """Make lme4's first fit, in which the coefficients ignore the determinant."""

    def at_joint_mode(log_sd: float) -> tuple[Vector, Vector]:
        variance = np.exp(2 * log_sd)
        coefficients = converged.parameters[:-1]
        for _ in range(50):
            fixed = model.design @ coefficients
            log_odds = fixed + model.modes(fixed, variance)[model.group]
            slope = model.design.T @ (model.successes - model.trials * expit(log_odds))
            step = covariance_given_sd @ slope
            if np.abs(step).max() < 1e-6:
                break
            coefficients = coefficients + step
        return coefficients, log_odds

    covariance_given_sd = np.linalg.inv(np.linalg.inv(converged.covariance)[:-1, :-1])
    log_sd = converged.parameters[-1]
    best = optimize.minimize_scalar(
        lambda at: -model(at_joint_mode(at)[0], at)[0] - sd_power * at,
        bounds=(log_sd - 1, log_sd + 1),
        options={"xatol": 1e-4},
    )
    return at_joint_mode(best.x)[1]
