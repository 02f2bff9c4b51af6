"""Crossed mixed models. Every answer here is simulated, and lme4/fit.R gave R's values."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from building import ROOT
from calibration import CORRELATIONS, STUDIES
from scipy import stats
from scipy.special import logit
from simulation import Study, correlated

from semprobe.stats.crossed import NoFitError, fit_crossed
from semprobe.stats.effects import effects
from semprobe.stats.measures import preference

LME4 = ROOT / "tests/lme4"
CASES = pd.read_csv(LME4 / "cases.csv")
MAXIMAL = "chose_first ~ condition + (1 + condition || participant) + (1 + condition || item)"


def rows_of(case):
    return pd.read_csv(LME4 / f"{case}.csv", dtype={"condition": "category", "control": "category"})


def step(rows, measure="ranking"):
    return next(row for row in effects(rows, "control") if row["measure"] == measure)


@pytest.mark.parametrize("case", list(CASES.itertuples()), ids=list(CASES["case"]))
def test_the_printed_formula_gives_the_same_fit_in_r(case):
    fit = fit_crossed(rows_of(case.data), case.asked, case.family)
    theirs = pd.read_csv(LME4 / "values.csv").query("case == @case.case")
    assert fit.formula == case.fitted
    terms = ["condition", "control", "condition:control"] if "*" in case.asked else ["condition"]
    terms = terms if case.family == "ordinal" else ["intercept", *terms]
    ours = pd.DataFrame(found for term in terms for _, found in fit.steps(term))
    assert list(ours["estimate"]) == pytest.approx(list(theirs["estimate"]), abs=1e-3)
    assert list(ours["se"]) == pytest.approx(list(theirs["se"]), abs=1e-3)
    assert fit.without(case.term)["chisq"] == pytest.approx(theirs["chisq"].iloc[0], abs=1e-3)
    if case.family == "linear":
        assert list(ours["df"]) == pytest.approx(list(theirs["df"]), rel=1e-3)


def test_a_term_with_no_variance_is_dropped_and_named():
    fit = fit_crossed(rows_of("three"), MAXIMAL, "logistic")
    assert fit.note == "no variance for participant, so dropped"
    assert "(1 | participant)" not in fit.formula


def test_a_logistic_test_has_the_degrees_of_freedom_of_the_smaller_sample():
    found = fit_crossed(rows_of("between"), MAXIMAL, "logistic").effect("condition")
    assert found["df"] == 16 - 2
    assert found["p"] == pytest.approx(2 * stats.t.sf(found["estimate"] / found["se"], 14))
    assert found["high"] - found["estimate"] == pytest.approx(2.1448 * found["se"], rel=1e-4)


def test_an_effect_is_the_last_level_less_the_first():
    fit = fit_crossed(rows_of("three"), MAXIMAL, "logistic")
    steps = sum(found["estimate"] for _, found in fit.steps("condition"))
    assert fit.effect({"condition": -2})["estimate"] == pytest.approx(-2 * steps)


@pytest.mark.parametrize("item_sd", [0, 3])
def test_each_of_a_models_steps_gets_its_own_paired_t_test(item_sd):
    rows = Study(people=0, levels=3, item_sd=item_sd, last_noise_sd=2, slope_sd=1).rows(0)
    scores = rows.pivot(index="item", columns="condition", values="log_odds")
    for found, (earlier, later) in zip(effects(rows, None), ["ab", "bc"], strict=False):
        test = stats.ttest_rel(scores[later], scores[earlier])
        expected = [test.pvalue, *test.confidence_interval()]
        assert [found["p"], found["low"], found["high"]] == pytest.approx(expected)


def test_a_model_on_other_items_gets_welchs_error():
    rows = Study(people=0, within=False, last_noise_sd=3).rows(0)
    rows = rows.query("condition == 'a' or item < 8")
    test = stats.ttest_ind(
        *(own for _, own in rows.groupby("condition")["log_odds"]), equal_var=False
    )
    found = step(rows)
    assert -found["estimate"] / found["se"] == pytest.approx(test.statistic)
    assert [found["df"], found["p"]] == pytest.approx([test.df, test.pvalue])
    # If the few happen to vary little, they get Welch's for 12 and 4 scores of one variance.
    rows["log_odds"] /= np.where(rows["condition"] == "b", 100, 1)
    assert step(rows)["df"] == pytest.approx((1 / 12 + 1 / 4) ** 2 / (1 / 144 / 11 + 1 / 16 / 3))


def test_a_condition_with_one_item_borrows_the_others_spread():
    rows = Study(people=0, within=False).rows(0).query("condition == 'a' or item == 1")
    spread = rows.query("condition == 'a'")["log_odds"].std()
    assert step(rows)["se"] == pytest.approx(spread * np.sqrt(1 + 1 / 12))


@pytest.mark.parametrize("measure", ["ranking", "interaction"])
def test_a_models_2_by_2_is_tested_on_each_items_own_effects(measure):
    rows = Study(people=0, crossed=True, slope_sd=2).rows(0)
    x, z = (rows[name].cat.codes - 0.5 for name in ("condition", "control"))
    own = (
        (rows["log_odds"] * (x if measure == "ranking" else 4 * x * z)).groupby(rows["item"]).sum()
    )
    found = step(rows, measure)
    assert [found["estimate"], found["p"]] == pytest.approx(
        [own.mean(), stats.ttest_1samp(own, 0).pvalue]
    )


def test_a_copy_of_a_sentence_is_no_more_evidence_about_a_model():
    rows = Study(people=0, within=False).rows(0)
    twice = pd.concat([rows, rows.assign(item=rows["item"] + 24)], ignore_index=True)
    assert step(twice) == step(rows)


def test_peoples_share_is_tested_as_it_is_shown_with_each_person_counting_once():
    many = Study(people=12, items=40, mean=-3).rows(0)
    once = many[:20].assign(participant=range(12, 32), chose_first=True)
    found = preference(pd.concat([many, once], ignore_index=True))
    assert found["lean"] == pytest.approx(found["estimate"] - 0.5)
    assert found["low"] + 0.1 < found["estimate"] < found["high"] - 0.1


def test_unanimous_answers_are_the_strongest_preference():
    rows = Study(items=3, mean=2).rows(0)
    assert preference(rows.assign(chose_first=True))["p"] < min(0.05, preference(rows)["p"])


def test_one_answer_from_each_person_gets_wilsons_interval():
    rows = Study(people=400, items=1, mean=1).rows(0)
    wilson = stats.binomtest(rows["chose_first"].sum(), 400).proportion_ci(method="wilson")
    found = preference(rows)
    assert [found["low"], found["high"]] == pytest.approx(list(wilson), abs=1e-3)


def test_a_step_to_a_condition_with_few_items_has_few_degrees_of_freedom():
    rows = Study(within=False, levels=3, items=30).rows(0).query("condition != 'b' or item < 6")
    rows = rows.assign(chose_first=rows["chose_first"] | (rows["condition"] == "c"))
    first, second, _ = effects(rows, None)
    assert ["separated" in each["note"] for each in (first, second)] == [False, True]
    assert first["df"] == 1  # the level "b" has two items


def two_conditions(people, items, exceptions):
    """Everyone answers yes and then no to every item, but for the (person, condition, item)s."""
    rows = pd.MultiIndex.from_product(
        [range(people), ["a", "b"], range(items)], names=["participant", "condition", "item"]
    )
    answers = (rows.get_level_values("condition") == "a") != rows.isin(exceptions)
    return rows.to_frame(index=False).assign(chose_first=answers, control="")


@pytest.mark.parametrize(
    "exceptions",
    [
        [(person, "ab"[person > 4], person % 4) for person in range(8)],
        # In few people, which sends a mixed model's estimate past −20.
        [*((0, "a", i) for i in range(4)), (1, "a", 0), *((2, "b", i) for i in range(3))],
        [*((0, "a", i) for i in range(4)), (1, "a", 0), *((0, "b", i) for i in range(3))],
    ],
)
def test_a_strong_effect_is_found_and_does_not_run_away(exceptions):
    found = step(two_conditions(20, 4, exceptions))
    assert found["estimate"] == pytest.approx(logit(3 / 80) - logit(75 / 80), abs=1)
    assert found["high"] < 0


def test_separated_answers_get_half_an_answer_each_way():
    found = step(two_conditions(20, 4, []))
    assert found["estimate"] == pytest.approx(-2 * logit(80.5 / 81), rel=1e-4)
    assert found["high"] < 0
    assert "separated" in found["note"]


def test_four_people_give_the_raw_log_odds_and_no_finding():
    rows = two_conditions(4, 1, [(0, "a", 0), (3, "b", 0)])
    assert step(rows)["estimate"] == pytest.approx(-2 * np.log(3), abs=1e-4)
    assert min(step(rows)["p"], step(rows, "ablation")["p"]) > 0.2
    assert "too few items" in step(rows)["note"]


def test_items_that_are_answered_wholly_one_way_still_count_as_a_sample():
    rows = Study(within=False).rows(0)
    rows["chose_first"] = rows["item"].isin([0, 2, 4, 6, 8, 10, 12, 1, 3, 5, 7, 9])
    found = step(rows)
    assert found["estimate"] == pytest.approx(2 * logit(5 / 12), abs=1e-4)
    assert found["p"] > 0.3


@pytest.mark.parametrize("people", [16, 0], ids=["people", "a model"])
def test_an_effect_is_found_when_it_is_there_and_seldom_when_not(people):
    """A quick form of benchmarks/calibration.py."""

    def rate(effect, runs):
        designs = enumerate(product([False, True], [0, 1.5]))
        studies = {n: Study(people, 12, within, slope_sd=sd) for n, (within, sd) in designs}
        found = [
            step(replace(study, condition=effect).rows(1000 * n + seed))["p"] < 0.05
            for n, study in studies.items()
            for seed in range(runs)
        ]
        return np.mean(found)

    assert rate(effect=0, runs=25) <= 0.08
    assert rate(effect=3, runs=3) > 0.8


def interaction_of(rows):
    return step(rows, "interaction")


def test_the_end_of_the_scale_makes_no_interaction_and_hides_none():
    """A quick form of benchmarks/calibration.py, as are the next two."""
    ceiling, _ = STUDIES["Ratings, interaction at the ceiling"]
    rows = [ceiling.rows(seed) for seed in range(20)]
    in_points = "rating ~ condition * control + (1 | participant) + (1 | item)"
    misled = [fit_crossed(each, in_points, "linear").effect("condition:control") for each in rows]
    assert sum(each["p"] < 0.05 for each in misled) > 8
    assert sum(interaction_of(each)["p"] < 0.05 for each in rows) <= 2
    real = [interaction_of(replace(ceiling, interaction=1).rows(seed)) for seed in range(5)]
    assert all(each["p"] < 0.05 for each in real)
    assert np.mean([each["estimate"] for each in real]) == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize("few", ["6 varied people against 24", "4 varied items against 12"])
def test_a_few_who_vary_much_get_their_own_error(few):
    study, _ = STUDIES[f"Ratings, {few}"]
    found = pd.DataFrame(step(study.rows(seed)) for seed in range(40))
    # A pooled variance gives 0.7 of this.
    welch = np.sqrt(1.2**2 / study.in_first + 0.5**2 / (3 * study.in_first))
    assert found["se"].mean() == pytest.approx(welch, rel=0.2)
    assert found["df"].max() < 8


def test_a_step_does_not_borrow_the_variance_of_another():
    rows = STUDIES["Ratings, three levels, the third varies"][0].rows(0)
    steady, varying, _ = effects(rows, None)
    assert varying["se"] > 2 * steady["se"]
    alone = step(rows.query("condition != 'a'"))
    assert [varying["se"], varying["p"]] == pytest.approx([alone["se"], alone["p"]])


def test_versions_of_an_item_are_not_independent_evidence_of_a_correlation():
    study, _ = CORRELATIONS["Ratings, 12 items in 4 versions"]
    assert np.mean([correlated(study, n, step=0, likeness=0) < 0.05 for n in range(200)]) <= 0.08
    assert correlated(study, 0, step=0, likeness=0.95) < 0.05


def test_slopes_may_vary_more_than_intercepts():
    study = Study(24, 16, condition=2, item_sd=0.2, participant_sd=0.2, slope_sd=2)
    found = pd.DataFrame(step(study.rows(seed)) for seed in range(12))
    assert not found["note"].str.contains("ordinary").any()
    assert found["estimate"].mean() == pytest.approx(2, abs=0.4)


def test_ratings_that_do_not_overlap_get_a_test_and_no_size():
    rows = Study(crossed=True, rated=True, mean=2, item_sd=0.3, participant_sd=0.3).rows(0)
    is_island = rows["condition"].eq("b") & rows["control"].eq("y")
    found = interaction_of(rows.assign(rating=rows["rating"].clip(lower=4).mask(is_island, 1)))
    assert (found["estimate"], found["p"] < 0.001) == (-np.inf, True)
    assert np.isnan(found["low"])
    # A cell that is all at the top may lie anywhere above it, so it shows nothing.
    top = STUDIES["Ratings, interaction at the ceiling"][0]
    rows = replace(top, mean=3.8, condition=2, control=2).rows(0)
    is_best = rows["condition"].eq("b") & rows["control"].eq("y")
    assert interaction_of(rows.assign(rating=rows["rating"].mask(is_best, 7)))["p"] > 0.05


def test_a_formula_or_data_that_cannot_be_fitted_is_refused():
    rows = rows_of("scores")
    with pytest.raises(ValueError, match="random terms"):
        fit_crossed(rows, "log_odds ~ condition + (1 + condition | item)", "linear")
    with pytest.raises(NoFitError, match="finite"):
        fit_crossed(rows.assign(log_odds=-np.inf), "log_odds ~ condition", "linear")
