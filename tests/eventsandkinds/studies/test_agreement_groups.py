import numpy as np
import pandas as pd
import pytest
from scipy import stats

from eventsandkinds.studies.agreement import jackknife
from eventsandkinds.studies.agreement.analysis import board_tables
from eventsandkinds.studies.agreement.boards import Board

GROUPS = pd.Series(np.repeat(np.arange(15), 8))


def grouped(draw, within=0.3):
    return pd.Series(draw.normal(size=15)[GROUPS] + draw.normal(0, within, len(GROUPS)))


def test_each_draw_leaves_out_one_group_and_items_with_no_score():
    draw = np.random.default_rng(1)
    x, y = grouped(draw).drop([0, 50]), grouped(draw)
    expected = [x.corr(y[group != GROUPS]) for group in range(-1, 15)]
    assert jackknife.correlations(x[::-1], y, GROUPS) == pytest.approx(expected)


def test_the_interval_of_a_mean_is_students():
    values = np.array([1.0, 2, 4, 8, 9])
    draws = np.array([values.mean(), *(np.delete(values, at).mean() for at in range(5))])
    found = jackknife.interval(draws)
    theirs = stats.ttest_1samp(values, 0).confidence_interval()
    assert (found["low"], found["high"]) == pytest.approx(tuple(theirs))


def test_unrelated_scores_that_vary_by_template_seldom_seem_to_agree():
    draw = np.random.default_rng(2)
    found = pd.DataFrame(
        jackknife.interval_of_r(jackknife.correlations(grouped(draw), grouped(draw), GROUPS))
        for _ in range(400)
    )
    assert 0.01 < found.eval("low > 0 or high < 0").mean() < 0.08


def test_a_partial_correlation_is_that_of_the_residuals():
    draw = np.random.default_rng(3)
    held = grouped(draw)
    x, y = held + grouped(draw), held + grouped(draw)
    left = [each - np.polyval(np.polyfit(held, each, 1), held) for each in (x, y)]
    assert jackknife.partial(x, y, GROUPS, held=held)[0] == pytest.approx(left[0].corr(left[1]))


def test_a_board_of_templates_is_taken_apart():
    draw = np.random.default_rng(4)
    of_template, of_unit = grouped(draw, within=0), pd.Series(np.tile([-1.0, 1], 60))
    truth = of_template + of_unit
    answers = pd.DataFrame(truth.to_numpy() + draw.normal(0, 0.01, (4, 120)))
    entries = {
        ("bert-base", "probability"): of_template - of_unit,
        ("gpt-2", "probability"): truth.mask(GROUPS == 0, 30),
        (None, "words"): -of_template,
    }
    board = Board("novel", answers, pd.Series(1, answers.index), entries, GROUPS, None, GROUPS == 0)
    tables = board_tables(board)
    r = tables["agreement_correlations"].set_index(["entry", "part"])["estimate"]
    parts = ["between", "within", "length-held"]
    assert list(r["bert-base/probability"][parts]) == pytest.approx([1, -1, -1], abs=0.01)
    assert r["gpt-2/probability", "all"] < 0.5
    assert r["gpt-2/probability", "without-in-half"] == pytest.approx(1, abs=0.01)
    assert list(r["words"][parts]) == pytest.approx([1, np.nan, np.nan], abs=0.01, nan_ok=True)
    lead = tables["agreement_differences"].set_index(["part", "entry", "other"])["estimate"]
    assert lead["all", "bert-base/probability", "words"] == pytest.approx(
        r["bert-base/probability", "all"] - r["words", "all"]
    )
