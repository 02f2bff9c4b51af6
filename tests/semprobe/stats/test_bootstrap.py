"""Statistics by resampling: the bootstrap, and split halves."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from eventsandkinds.analysis.reliability import split_half
from semprobe.stats.bootstrap import Bootstrap, interval


@pytest.fixture
def draw():
    return np.random.default_rng(1)


@pytest.fixture
def bootstrap():
    return Bootstrap(1)


def weights_of(bootstrap, n):
    return np.vstack(list(bootstrap.weights(n)))


def resampled_rows(bootstrap, n, count=40):
    return [np.repeat(np.arange(n), w.astype(int)) for w in weights_of(bootstrap, n)[:count]]


def test_the_first_draw_is_the_sample_and_the_others_are_resamples_of_its_size(bootstrap):
    weights = weights_of(bootstrap, 30)
    assert weights.shape == (10_001, 30)
    assert (weights[0] == 1).all()
    assert (weights.sum(axis=1) == 30).all()
    assert (weights[1:] == 0).mean() == pytest.approx((29 / 30) ** 30, abs=0.005)


def test_the_interval_of_a_mean_is_scipys_percentile_interval(bootstrap, draw):
    skewed = draw.exponential(size=30)
    theirs = stats.bootstrap([skewed], np.mean, method="percentile", rng=draw).confidence_interval
    found = interval(bootstrap.of_mean(skewed))
    assert found["estimate"] == pytest.approx(skewed.mean())
    assert (found["low"], found["high"]) == pytest.approx(theirs, abs=0.025)


def test_an_interval_holds_the_middle_95_per_cent_and_leaves_out_null_draws():
    found = interval(np.array([5000, np.nan, *range(1001)]))
    assert found == pytest.approx({"estimate": 5000, "low": 25, "high": 975})


def test_one_seed_pairs_the_draws_and_another_makes_them_independent(bootstrap, draw):
    first, second = draw.normal(size=(2, 30))
    paired = bootstrap.of_mean(first) - bootstrap.of_mean(second)
    assert paired == pytest.approx(bootstrap.of_mean(first - second))
    assert (
        abs(np.corrcoef([replace(bootstrap, seed=s).of_mean(first) for s in (1, 2)])[0, 1]) < 0.04
    )


@pytest.mark.parametrize("nulls", [False, True])
def test_each_draw_of_a_correlation_is_that_of_its_resample(bootstrap, draw, nulls):
    rows = pd.DataFrame(1e6 + draw.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 30))
    if nulls:
        rows.loc[[0, 7], 0] = rows.loc[[7, 12], 1] = np.nan
    explicit = [rows.iloc[some].corr().iloc[0, 1] for some in resampled_rows(bootstrap, 30)]
    assert bootstrap.of_correlation(rows[0], rows[1])[:40] == pytest.approx(explicit)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("value", [0.1, np.nan])
def test_a_score_that_is_constant_or_missing_has_no_correlation(bootstrap, draw, value):
    drawn = bootstrap.of_correlation(np.full(30, value), draw.normal(size=30))
    assert np.isnan(drawn).sum() == 10_001
    assert np.isnan(list(interval(drawn).values())).all()


@pytest.mark.parametrize("odd", [0, 5])
def test_a_resample_without_the_one_odd_row_has_no_correlation(bootstrap, draw, odd):
    scores = np.where(np.arange(30) == odd, 0.7, 0.1)
    drawn = bootstrap.of_correlation(scores, draw.normal(size=30))
    assert (np.isnan(drawn) == (weights_of(bootstrap, 30)[:, odd] == 0)).all()


def test_a_mean_is_seeded_and_near_the_normal_interval():
    values = np.random.default_rng(0).random(400)
    found = Bootstrap(1).mean(values)
    assert found == Bootstrap(1).mean(values[::-1])
    assert found != Bootstrap(2).mean(values)
    low, high = stats.norm.interval(0.95, values.mean(), stats.sem(values))
    expected = {"n": 400, "estimate": values.mean(), "low": low, "high": high}
    assert found == pytest.approx(expected, abs=0.002)


def test_a_correlations_interval_is_scipys_whatever_the_order(draw):
    second = pd.Series(draw.normal(size=200))
    first = 50 + 10 * (second + draw.normal(size=200))
    ours = Bootstrap(0).correlation(first[::-1], second)
    method = stats.BootstrapMethod(method="percentile", rng=np.random.default_rng(5))
    theirs = stats.pearsonr(first, second)
    assert ours["estimate"] == pytest.approx(theirs.statistic)
    assert (ours["low"], ours["high"]) == pytest.approx(
        theirs.confidence_interval(method=method), abs=0.01
    )
    assert ours == Bootstrap(0).correlation(first, second)
    assert np.isnan(Bootstrap(0).correlation(first * 0, second)["estimate"])


def test_too_few_values_get_a_count_and_no_interval():
    nothing = dict.fromkeys(["estimate", "low", "high"], np.nan)
    two = Bootstrap(0).correlation(pd.Series([1, 2, 3]), pd.Series([2, 1, None]))
    assert two == pytest.approx({"n": 2} | nothing, nan_ok=True)
    assert Bootstrap(0).mean([]) == pytest.approx({"n": 0} | nothing, nan_ok=True)


def raters(draw, truth, count, noise):
    return pd.DataFrame(truth + noise * draw.normal(size=(count, len(truth))))


def ceiling(answers, surveys=1, **options):
    return split_half(answers, pd.Series(surveys, answers.index), seed=1, **options)


def test_split_halves_recover_the_reliability_of_simulated_raters(draw):
    truth = stats.zscore(draw.normal(size=300))
    answers = raters(draw, truth, 20, 3)
    found = ceiling(answers)
    assert found.reliability == pytest.approx(1 / (1 + 9 / 20), abs=0.06)
    cronbach = 20 / 19 * (1 - answers.var(axis=1).sum() / answers.sum().var())
    assert found.ceiling == pytest.approx(cronbach**0.5, abs=0.005)
    assert found.ceiling - 0.1 < found.low < found.ceiling < found.high < found.ceiling + 0.1


def test_a_difference_loses_the_reliability_that_its_two_items_share(draw):
    shared, gap = stats.zscore(draw.normal(size=(2, 200)), axis=1)
    answers = raters(draw, np.concatenate([5 * shared + gap, 5 * shared]), 18, 3)
    combine = np.vstack([np.eye(200), -np.eye(200)])
    assert ceiling(answers, combine=combine).reliability == pytest.approx(0.5, abs=0.1)


def test_raters_who_disagree_have_a_reliability_of_zero_and_no_less():
    assert ceiling(pd.DataFrame([[1, 2, 3, 4], [4, 2, 3, 1]])).reliability == 0


def test_each_survey_is_halved_by_itself():
    # Two people split at random would often share a half, and hide that they disagree.
    agreeing = pd.DataFrame([[0, 1, 2, 3]] * 4)
    opposed = pd.DataFrame([[1, 2], [2, 1]], columns=[4, 5])
    found = ceiling(pd.concat([agreeing, opposed], ignore_index=True), list("aaaabb"))
    r = np.corrcoef([0, 1, 2, 3, 1, 2], [0, 1, 2, 3, 2, 1])[0, 1]
    assert found.reliability == pytest.approx(2 * r / (1 + r))


@pytest.mark.parametrize("combine", [None, np.eye(12)[:, ::2] - np.eye(12)[:, 1::2]])
def test_a_missing_answer_is_not_taken_for_a_zero(draw, combine):
    answers = raters(draw, 10 + draw.normal(size=12), 6, 0)
    answers.iloc[1:, 0] = answers.iloc[:2, 5] = np.nan
    assert ceiling(answers, combine=combine).reliability == pytest.approx(1)
