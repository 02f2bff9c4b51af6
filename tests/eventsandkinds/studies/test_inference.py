import numpy as np
import pandas as pd
import pytest
from scipy import stats

from eventsandkinds.studies.inference.analysis import inference_tables
from eventsandkinds.studies.inference.design import flags, read_inference_items, variants


@pytest.fixture(scope="module")
def planted(checkout):
    """The tables, of subjects whose answers are planted."""
    items = read_inference_items(checkout)
    first_is_true = items["predicted"] == items["options"].str.split("|").str[0]
    sign = first_is_true * 2 - 1
    pair = items["item"].str[-2:].astype(int)
    answers = []
    for leads, true in (("first", sign), ("second", -sign)):
        shares = {
            ("ideal", "yes-no"): 0.5 + 0.375 * true,
            ("contrary", "a-b"): 0.5 - 0.375 * true,
            ("always-yes", "yes-no"): 0.875 + 0 * true,
            ("always-a", "a-b"): 1 + 0 * true,
            ("leans-to-yes", "yes-no"): 0.75 + 0.125 * true,
        }
        answers += [
            share.to_frame("share").assign(subject=who, method=method, leads=leads, answered=0.5)
            for (who, method), share in shares.items()
        ]
    blanks = {
        ("one-sided", "blank"): 0.75 + 0.125 * sign,
        ("right-in-15", "blank"): 0.5 + 0.25 * sign.where(pair <= 15, -sign),
        ("right-in-14", "blank"): 0.5 + 0.25 * sign.where(pair <= 14, -sign),
        ("control-only", "blank"): 0.5
        + 0.25 * sign.where((items["test"] == "control") | (pair <= 10), -sign),
    }
    shuffled = pd.concat(answers).sample(frac=1, random_state=1)
    tables = inference_tables(items, blanks, shuffled)
    return {name: rows.set_index(["subject", "test"]).sort_index() for name, rows in tables.items()}


@pytest.fixture(scope="module")
def inferred(planted):
    return planted["beyond_inference"]


def assert_in_every_test(rows, **expected):
    assert len(rows) == 5
    for name, value in expected.items():
        assert list(rows[name]) == pytest.approx([value] * 5, nan_ok=True), name


def test_an_ideal_reasoner_draws_every_inference(inferred):
    rows = inferred.loc["ideal"]
    assert_in_every_test(rows, n=20, effect=0.75, low=0.75, high=0.75, accuracy=1, bias=0.5)
    assert_in_every_test(rows, sensitive=True, draws=True, uncontrolled=1, answered=0.5)


@pytest.mark.parametrize(("subject", "bias"), [("always-yes", 0.875), ("always-a", 1)])
def test_a_fixed_answer_looks_perfect_without_the_controls_and_has_no_effect(
    inferred, subject, bias
):
    rows = inferred.loc[subject]
    assert_in_every_test(rows, uncontrolled=1, bias=bias, effect=0, both_right=0, p_holm=1)
    assert_in_every_test(rows, sensitive=False, draws=False)


def test_a_bias_toward_yes_does_not_hide_an_inference(inferred):
    assert_in_every_test(inferred.loc["leans-to-yes"], bias=0.75, effect=0.25, draws=True)


def test_an_effect_in_the_wrong_direction_is_not_sensitivity(inferred):
    rows = inferred.loc["contrary"]
    assert (rows["p_holm"] < 0.01).all()
    assert_in_every_test(rows, effect=-0.75, sensitive=False, accuracy=0, uncontrolled=0)


def test_a_model_that_moves_but_never_changes_its_answer_is_only_sensitive(inferred):
    rows = inferred.loc["one-sided"]
    assert_in_every_test(rows, effect=0.25, sensitive=True, accuracy=0.5, draws=False, bias=np.nan)


def test_drawing_an_inference_takes_three_quarters_of_the_pairs(inferred):
    assert_in_every_test(inferred.loc["right-in-15"], both_right=0.75, draws=True)
    assert_in_every_test(inferred.loc["right-in-14"], both_right=0.7, draws=False)


def test_holms_correction_runs_over_the_models_and_formats_of_one_test(inferred):
    row = inferred.loc["right-in-15", "duration"]
    test = stats.wilcoxon([1] * 15 + [-1] * 5, correction=True, method="asymptotic")
    assert row["p"] == pytest.approx(test.pvalue)
    assert row["p"] < 0.05
    assert row["p_holm"] == pytest.approx(5 * test.pvalue)  # the fifth smallest of nine
    assert not row["sensitive"]


@pytest.mark.parametrize(
    ("subject", "verdict"),
    [
        ("ideal", "draws"),
        ("right-in-15", "cannot tell"),  # the interval includes the bar
        ("control-only", "falls short"),
        ("contrary", "cannot tell"),  # never right, but it fails the control
    ],
)
def test_a_verdict_needs_the_control_and_an_interval_off_the_bar(planted, subject, verdict):
    rows = planted["inference_verdicts"].loc[subject]
    assert set(rows["verdict"].drop("control")) == {verdict}
    assert pd.isna(rows.at["control", "verdict"])


def test_the_interval_of_the_pairs_that_are_right_is_wilsons(planted):
    row = planted["inference_verdicts"].loc["right-in-15", "finished"]
    theirs = stats.binomtest(15, 20).proportion_ci(method="wilson")
    assert (row["low"], row["high"]) == pytest.approx(tuple(theirs))


def test_each_kind_of_pair_is_scored_by_itself(planted, checkout):
    rows = planted["inference_variants"].loc["control-only", "counting"].set_index("variant")
    assert rows["both_right"].to_dict() == {"different verbs": 1, "same verb": 0}
    assert variants(read_inference_items(checkout)).value_counts(dropna=False).to_dict() == {
        "all or half": 20,
        **dict.fromkeys(["an hour", "two hours", "three hours", "forty minutes"], 10),
        **dict.fromkeys(["path added", "object added", "same verb", "different verbs"], 10),
    }


def test_the_flawed_pairs_are_flagged(checkout):
    flagged = flags(read_inference_items(checkout))
    assert flagged.groupby([flagged["item"].str[:-3], "flaw"]).size().to_dict() == {
        ("control", "control says did not"): 20,
        ("counting", "different verbs"): 10,
        ("counting", "telic version longer"): 10,
        ("progressive", "telic version longer"): 20,
    }
