import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from semprobe.stats.contrasts import sliding_contrasts
from semprobe.stats.shares import wilcoxon_against_half


def test_wilcoxon_drops_zeros_and_corrects_for_ties_and_continuity():
    # Ranks 2, 2, 2 (one negative), 4.5 and 4.5; the mean of the statistic is 7.5.
    variance = 5 * 6 * 11 / 24 - ((27 - 3) + (8 - 2)) / 48
    expected = 2 * stats.norm.sf((13 - 7.5 - 0.5) / math.sqrt(variance))
    assert wilcoxon_against_half([0.5, 0.25, 0.75, 0.75, 1, 1]) == pytest.approx(expected)
    assert math.isnan(wilcoxon_against_half([0.5, 0.5]))


def test_exact_ties_rank_a_third_and_two_thirds_together():
    thirds, quarters = [1 / 3, 2 / 3, 2 / 3, 1], [1 / 4, 3 / 4, 3 / 4, 1]
    assert wilcoxon_against_half(thirds, exact_ties=True) == wilcoxon_against_half(quarters)
    assert wilcoxon_against_half(thirds) != wilcoxon_against_half(quarters)


@given(st.lists(st.floats(-5, 5), min_size=2, max_size=6))
def test_a_sliding_coefficient_is_a_neighbouring_difference_over_n(means):
    levels = list("abcdef")[: len(means)]
    design = sliding_contrasts(pd.Series(levels), levels).assign(intercept=1)
    coefficients = np.linalg.solve(design, means)
    assert coefficients[:-1] == pytest.approx(np.diff(means) / len(means), abs=1e-9)


def test_an_unknown_level_is_refused():
    with pytest.raises(ValueError, match="'c'"):
        sliding_contrasts(pd.Series(["a", "c"]), ["a", "b"])
