import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, optimize, stats
from scipy.special import expit

from eventsandkinds.analysis.laplace import LaplaceLikelihood
from eventsandkinds.analysis.mixed import deviance_gap_se, fit_mixed_logistic, likelihood_ratio
from semprobe.stats.separation import is_separated


def simulate(*, groups=60, each=40, sd=1.0, slope=0.8):
    random = np.random.default_rng(1)
    group = pd.Series(np.repeat(np.arange(groups), each))
    predictors = pd.DataFrame({"x": np.resize([-1.0, 1.0], len(group))})
    log_odds = 0.3 + slope * predictors["x"] + random.normal(0, sd, groups)[group]
    return expit(log_odds) > random.random(len(group)), predictors, group


@given(st.floats(-6, 6), st.floats(-2, 2.5))
def test_the_gradient_is_that_of_the_likelihood(slope, log_sd):
    likelihood = LaplaceLikelihood(*simulate(groups=6, each=10))
    numeric = optimize.approx_fprime([slope, log_sd], lambda at: likelihood(at[:1], at[1])[0], 1e-6)
    assert likelihood(np.array([slope]), log_sd)[1] == pytest.approx(numeric, abs=1e-3)


def test_laplace_is_close_to_the_integral_for_a_large_group():
    outcome, predictors, group = simulate(groups=1, each=200)

    def density(intercept):
        p = expit(0.7 * predictors["x"] + intercept)
        return np.where(outcome, p, 1 - p).prod() * stats.norm.pdf(intercept, scale=1.5)

    exact = math.log(integrate.quad(density, -4, 4, epsabs=0)[0])
    laplace, _ = LaplaceLikelihood(outcome, predictors, group)(np.array([0.7]), math.log(1.5))
    assert laplace == pytest.approx(exact, abs=0.01)


def test_a_fit_recovers_what_was_simulated():
    outcome, predictors, group = simulate()
    full = fit_mixed_logistic(outcome, predictors, group, prior_sd=None)
    estimate, se = full.coefficients.loc["x", ["estimate", "se"]]
    assert abs(estimate - 0.8) < 2 * se < 0.12
    assert full.group_sd == pytest.approx(1, abs=0.2)
    assert full.warning is None
    test = likelihood_ratio(full, fit_mixed_logistic(outcome, predictors[[]], group, prior_sd=None))
    assert (test.df, test.chisq) == (1, pytest.approx((estimate / se) ** 2, rel=0.15))


def test_separation_is_detected_and_a_prior_tames_it():
    outcome, predictors, group = simulate(groups=20, each=10)
    assert not is_separated(outcome, predictors)
    outcome |= predictors["x"] > 0
    assert is_separated(outcome, predictors)
    assert "separated" in fit_mixed_logistic(outcome, predictors, group, prior_sd=None).warning
    narrow, wide = (fit_mixed_logistic(outcome, predictors, group, prior_sd=sd) for sd in (1, 5))
    assert narrow.warning is None
    assert 0 < narrow.coefficients["estimate"]["x"] < wide.coefficients["estimate"]["x"]


def test_the_error_of_a_gap_in_deviance_is_its_spread_over_samples_of_groups():
    random, gaps, errors = np.random.default_rng(1), [], []
    group = pd.Series(np.repeat(np.arange(30), 8))
    columns = pd.DataFrame({"a": [-1.0, 1] * 120, "b": [-1.0, -1, 1, 1] * 60})
    for _ in range(40):
        log_odds = columns @ [1, 0.6] + random.normal(size=30)[group]
        outcome = expit(log_odds) > random.random(240)
        a, b = (fit_mixed_logistic(outcome, columns[[x]], group, prior_sd=10) for x in "ab")
        assert a.group_logliks.sum() == pytest.approx(a.loglik)
        gaps.append(2 * (a.loglik - b.loglik))
        errors.append(deviance_gap_se(a, b))
    assert np.mean(errors) == pytest.approx(np.std(gaps, ddof=1), rel=0.25)


def test_the_intercept_has_a_prior_of_its_own_width():
    outcome, predictors, group = simulate(groups=20, each=10)
    fit = fit_mixed_logistic(outcome, predictors, group, prior_sd=10, intercept_sd=1e-3)
    assert list(fit.coefficients["estimate"]) == [
        pytest.approx(0, abs=1e-4),
        pytest.approx(0.8, abs=0.3),
    ]


def test_unreliable_fits_say_why():
    outcome, predictors, group = simulate(each=8, sd=60)
    assert "Laplace" in fit_mixed_logistic(outcome, predictors, group, prior_sd=None).warning
    assert "same" in fit_mixed_logistic(outcome | True, predictors, group, prior_sd=2.5).warning
