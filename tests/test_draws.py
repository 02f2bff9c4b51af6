import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit
from statsmodels.discrete.discrete_model import Logit

from semprobe.stats import draws
from semprobe.stats.ablation import ablate
from semprobe.stats.laplace import distinct_rows
from semprobe.stats.mixed import fit_mixed_logistic, is_separated
from semprobe.stats.regression import first_slope
from semprobe.stats.reliability import split_half
from semprobe.studies.telicity import design
from semprobe.studies.telicity.regressions import _fits


@pytest.fixture
def draw():
    return np.random.default_rng(1)


def resampled_rows(n, seed, count=40):
    return [np.repeat(np.arange(n), w.astype(int)) for w in draws.weights(n, seed)[:count]]


def test_the_first_draw_is_the_sample_and_the_others_are_resamples_of_its_size():
    weights = draws.weights(30, 1)
    assert weights.shape == (10_001, 30)
    assert (weights[0] == 1).all()
    assert (weights.sum(axis=1) == 30).all()
    assert (weights[1:] == 0).mean() == pytest.approx((29 / 30) ** 30, abs=0.005)


def test_the_interval_of_a_mean_is_scipys_percentile_interval(draw):
    skewed = draw.exponential(size=30)
    theirs = stats.bootstrap([skewed], np.mean, method="percentile", rng=draw).confidence_interval
    found = draws.interval(draws.of_mean(skewed, seed=1))
    assert found["estimate"] == pytest.approx(skewed.mean())
    assert (found["low"], found["high"]) == pytest.approx(theirs, abs=0.025)


def test_an_interval_holds_the_middle_95_per_cent_and_leaves_out_null_draws():
    found = draws.interval(np.array([5000, np.nan, *range(1001)]))
    assert found == pytest.approx({"estimate": 5000, "low": 25, "high": 975})


def test_one_seed_pairs_the_draws_and_another_makes_them_independent(draw):
    first, second = draw.normal(size=(2, 30))
    paired = draws.of_mean(first, seed=1) - draws.of_mean(second, seed=1)
    assert paired == pytest.approx(draws.of_mean(first - second, seed=1))
    assert abs(np.corrcoef([draws.of_mean(first, seed=s) for s in (1, 2)])[0, 1]) < 0.04


@pytest.mark.parametrize("nulls", [False, True])
def test_each_draw_of_a_correlation_is_that_of_its_resample(draw, nulls):
    rows = pd.DataFrame(1e6 + draw.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 30))
    if nulls:
        rows.loc[[0, 7], 0] = rows.loc[[7, 12], 1] = np.nan
    explicit = [rows.iloc[some].corr().iloc[0, 1] for some in resampled_rows(30, 1)]
    assert draws.of_correlation(rows[0], rows[1], seed=1)[:40] == pytest.approx(explicit)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("value", [0.1, np.nan])
def test_a_score_that_is_constant_or_missing_has_no_correlation(draw, value):
    drawn = draws.of_correlation(np.full(30, value), draw.normal(size=30), seed=1)
    assert np.isnan(drawn).all()
    assert np.isnan(list(draws.interval(drawn).values())).all()


@pytest.mark.parametrize("odd", [0, 5])
def test_a_resample_without_the_one_odd_row_has_no_correlation(draw, odd):
    scores = np.where(np.arange(30) == odd, 0.7, 0.1)
    drawn = draws.of_correlation(scores, draw.normal(size=30), seed=1)
    assert (np.isnan(drawn) == (draws.weights(30, 1)[:, odd] == 0)).all()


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


@pytest.fixture
def trials(draw):
    rows = pd.DataFrame(draw.normal(size=(300, 2)), columns=["a", "b"])
    rows["b"] += rows["a"]
    groups = pd.Series(np.arange(300) % 10)
    log_odds = rows["a"] - rows["b"] / 2 + draw.normal(size=10)[groups]
    return log_odds + draw.logistic(size=300) > 0, rows, groups


def test_a_weighted_sum_is_the_contrast_that_statsmodels_tests(trials):
    outcome, rows, _ = trials
    fit = ablate(outcome, {"all": rows}, None, prior_sd=None, drop=False).full
    theirs = Logit(outcome, rows.assign(one=1)).fit(disp=False).t_test([2, -3, 0])
    found = fit.weighted_sum(pd.Series({"b": -3, "a": 2}))
    assert found == pytest.approx((theirs.effect.item(), theirs.sd.item()), rel=1e-4)


def test_a_weighted_sum_of_a_mixed_fit_is_a_coefficient_of_the_same_model_recoded(trials):
    outcome, rows, groups = trials
    fit, recoded = (
        fit_mixed_logistic(outcome, predictors, groups, prior_sd=1e3)
        for predictors in (rows, rows.assign(b=rows["b"] - rows["a"]))
    )
    expected = tuple(recoded.coefficients.loc["a", ["estimate", "se"]])
    assert fit.weighted_sum(pd.Series({"a": 1, "b": 1})) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("cue", ["np", "context", "resultative"])
def test_the_effects_of_cue_and_unit_are_those_of_a_refit_on_indicators(draw, cue):
    levels = [condition.name for condition in design.NOVEL if condition.cue == cue]
    cells = [range(12), levels, design.UNITS, range(8)]
    names = ["group", "condition", "unit", "repeat"]
    rows = pd.MultiIndex.from_product(cells, names=names).to_frame(index=False)
    columns = pd.concat(
        [
            pd.get_dummies(rows["condition"], dtype=float).drop(columns=levels[-1]),
            pd.get_dummies(rows["unit"], dtype=float).drop(columns="second"),
        ],
        axis=1,
    )
    log_odds = 2 * columns[levels[0]] + columns["year"] - 1 + draw.normal(size=12)[rows["group"]]
    rows["chose_for"] = draw.random(len(rows)) < expit(log_odds)
    summary, _ = next(_fits(rows, cue, vary_prior=False))

    refit = fit_mixed_logistic(rows["chose_for"], columns, rows["group"], prior_sd=1e3)
    for factor, term in (("cue", levels[0]), ("unit", "year")):
        found = summary[f"{factor}_effect"], summary[f"{factor}_effect_se"]
        expected = tuple(refit.coefficients.loc[term, ["estimate", "se"]])
        assert found == pytest.approx(expected, rel=0.01)
    _, se = refit.weighted_sum(pd.Series({"year": 1, levels[0]: -1}))
    assert summary["difference_se"] == pytest.approx(se, rel=0.01)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("outcome", "predictors"),
    [
        pytest.param([0, 0, 0, 1, 1, 1], {"x": [1, 2, 3, 4, 5, 6]}, id="complete"),
        pytest.param([0, 0, 0, 1, 1, 1], {"x": [1, 2, 3, 3, 5, 6]}, id="quasi-complete"),
        pytest.param([0, 1] * 50 + [1], {"x": [0] * 100 + [1]}, id="by one row"),
        pytest.param(
            [0, 1, 0, 1, 1, 1], {"x": [1, 2, 3, 1, 2, 3], "z": [0, 0, 0, 0, 1, 1]}, id="a control"
        ),
    ],
)
def test_separated_data_get_no_slope(outcome, predictors):
    slope = first_slope(pd.Series(outcome), pd.DataFrame(predictors), "logistic")
    assert slope.warning == "perfectly separated"
    assert np.isnan(slope.estimate)


def test_a_far_out_row_is_not_taken_for_separation():
    predictors = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6, 40]})
    slope = first_slope(pd.Series([0, 0, 1, 0, 1, 1, 1]), predictors, "logistic")
    assert slope.warning is None
    assert slope.estimate > 15


def test_a_slope_is_called_separated_exactly_when_the_full_test_says_so(draw):
    verdicts = []
    for _ in range(40):
        predictors = pd.DataFrame(draw.integers(3, size=(14, 2)))
        outcome = 2 * predictors[0] - 2 + draw.logistic(size=14) > 0
        verdicts.append(is_separated(outcome, predictors))
        warning = first_slope(outcome, predictors, "logistic").warning
        assert warning == ("perfectly separated" if verdicts[-1] else None)
    assert 5 < sum(verdicts) < 35


@pytest.mark.parametrize("shape", [(1, 3), (50, 1), (200, 3)])
def test_distinct_rows_are_numpys_unique_rows(draw, shape):
    rows = draw.choice([-1.5, -0.0, 0.0, 2.0], shape)
    expected, inverse = np.unique(rows + 0.0, axis=0, return_inverse=True)
    found, at = distinct_rows(rows)
    np.testing.assert_array_equal(found, expected)
    np.testing.assert_array_equal(at, inverse.ravel())
