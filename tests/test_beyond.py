import numpy as np
import pandas as pd
import pytest
from scipy import stats

from semprobe.scoring.rating import SCALE, summarise
from semprobe.studies.beyond import baselines
from semprobe.studies.beyond.claims import CLAIMS, claim_table, judged, wald
from semprobe.studies.beyond.inference import inference_table
from semprobe.studies.beyond.items import read_new_items
from semprobe.studies.beyond.new_telicity import new_telicity_tables
from semprobe.studies.beyond.prompts import WORDINGS


@pytest.fixture(scope="module")
def new(checkout):
    return read_new_items(checkout)


@pytest.fixture(scope="module")
def inferred(new):
    """By subject and test. Each subject's answers are planted."""
    items = new.inference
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
    }
    shuffled = pd.concat(answers).sample(frac=1, random_state=1)
    return inference_table(items, blanks, shuffled).set_index(["subject", "test"]).sort_index()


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
    assert row["p_holm"] == pytest.approx(4 * test.pvalue)  # the fifth smallest of eight
    assert not row["sensitive"]


CUE_EFFECTS = {"verb": 0.4, "np": 0.3, "resultative": 0.04, "context": -0.02}
UNIT_SHIFTS = {"second": -0.05, "hour": 0.02, "week": -0.02, "year": 0.05}


@pytest.fixture(scope="module")
def planted(new):
    items = new.telicity
    side = (items["condition"] == "atelic") - 0.5
    pair = items["item"].str[-2:].astype(int)
    shares = {
        "additive": 0.5 + side * items["cue"].map(CUE_EFFECTS) + items["unit"].map(UNIT_SHIFTS),
        "one-template": 0.5 + side * 0.8 * (items["template"] == "flat"),
        "years-only": 0.5 + side * 0.8 * (items["unit"] == "year"),
        "same-by-pair": 0.5 + side * pair / 40,
    }
    entries = {(who, "probability"): own[::-1] for who, own in shares.items()}
    return new_telicity_tables(items, entries)


def effects(planted, subject, words="english", measure="probabilities"):
    rows = planted["beyond_effects"].set_index(["subject", "measure", "words", "cue", "quantity"])
    return rows.sort_index().loc[subject, measure, words]


@pytest.mark.parametrize("words", ["english", "made-up"])
def test_planted_effects_of_cue_and_unit_are_recovered(planted, words):
    found = effects(planted, "additive", words)["estimate"]
    for cue, effect in CUE_EFFECTS.items():
        if (words, cue) != ("made-up", "verb"):
            assert found[cue, "cue"] == pytest.approx(effect)
            assert found[cue, "unit"] == pytest.approx(0.1)
            assert found[cue, "unit-less-cue"] == pytest.approx(0.1 - effect)
    assert found["all", "unit"] == pytest.approx(0.1)


def test_strong_cues_are_set_against_weak_ones_only_in_english(planted):
    assert effects(planted, "additive").at[("all", "strong-less-weak"), "estimate"] == (
        pytest.approx(0.35 - 0.01)
    )
    assert ("all", "strong-less-weak") not in effects(planted, "additive", "made-up").index


def test_each_cues_pairs_are_resampled_independently(planted):
    rows = effects(planted, "same-by-pair")
    widths = rows["high"] - rows["low"]
    se = np.std(np.arange(1, 33) / 40) / 32**0.5
    assert widths["verb", "cue"] == pytest.approx(2 * 1.96 * se, rel=0.05)
    # Shared resamples would cancel here, and leave an interval of no width.
    assert widths["all", "strong-less-weak"] == pytest.approx(2 * 1.96 * se, rel=0.05)


def test_choices_count_only_the_side_of_one_half(planted):
    found = effects(planted, "additive", measure="choices")["estimate"]
    assert (found["verb", "cue"], found["verb", "unit"]) == (1, 0)
    assert (found["context", "cue"], found["context", "unit"]) == (0, 1)


def test_an_effect_in_one_template_passes_over_pairs_but_not_over_templates(planted):
    rows = effects(planted, "one-template").loc["resultative"]
    assert rows.at["cue", "low"] > 0
    theirs = stats.ttest_1samp([0.8] + [0] * 7, 0).confidence_interval()
    assert tuple(rows.loc["cue-over-templates"]) == pytest.approx((8, 0.1, *theirs))
    assert theirs.low < 0
    templates = planted["beyond_templates"].query("subject == 'one-template' and effect != 0")
    assert set(templates["template"]) == {"flat"}


def test_an_effect_at_an_implausible_unit_is_absent_from_hours_and_weeks(planted):
    found = effects(planted, "years-only")["estimate"]
    assert found["np", "cue"] == pytest.approx(0.2)
    assert found["np", "cue-in-hours-and-weeks"] == 0


def specification(claim, low, high=1):
    return {"claim": claim, "estimate": (low + high) / 2, "low": low, "high": high}


@pytest.mark.parametrize(
    ("low", "high", "of_an_effect", "of_a_denial"),
    [
        (0.1, 1, "supports", "contradicts"),
        (0, 1, "unclear", "supports"),
        (-1, 0, "unclear", "supports"),
        (-1, -0.1, "contradicts", "supports"),
        (np.nan, np.nan, "no fit", "no fit"),
    ],
)
def test_an_interval_is_judged_by_what_the_claim_says(low, high, of_an_effect, of_a_denial):
    rows = judged(specification(claim, low, high) for claim in ("cosine-type", "cosine-given"))
    assert list(rows["outcome"]) == [of_an_effect, of_a_denial]
    assert list(rows["specification"]) == [1, 1]


def test_only_a_reliable_fit_has_a_wald_interval():
    expected = {"estimate": 3, "low": 3 - 1.96 / 2, "high": 3 + 1.96 / 2}
    assert wald(3, 0.5, reliable=True) == pytest.approx(expected, abs=1e-3)
    assert np.isnan(list(wald(3, 0.5, reliable=False).values())).all()


@pytest.mark.parametrize(
    ("supporting", "verdict"),
    [(18, "robust"), (17, "mostly holds"), (11, "mostly holds"), (10, "fragile")],
)
def test_a_verdict_counts_failed_fits_against_the_claim(supporting, verdict):
    rows = []
    for claim in CLAIMS:
        above, below = specification(claim.name, 0.5), specification(claim.name, -2, -1)
        favours, opposes = (below, above) if claim.denies else (above, below)
        failed = specification(claim.name, np.nan)
        rows += [favours] * supporting + [opposes] + [failed] * (19 - supporting)
    table = claim_table(judged(rows))
    found = table[["specifications", "supporting", "contradicting", "verdict"]].drop_duplicates()
    assert found.to_numpy().tolist() == [[20, supporting / 20, 0.05, verdict]]
    assert list(table.loc[table["denies"], "claim"]) == ["cosine-given"]


@pytest.mark.parametrize(("name", "wording"), WORDINGS.items())
def test_only_the_reversed_wording_has_its_ratings_negated(name, wording):
    shares = pd.DataFrame([[0.6, 0.2, 0, 0, 0, 0, 0]], columns=list(SCALE))
    rated = summarise(wording.upright(shares)).iloc[0]
    assert tuple(rated) == pytest.approx((2.75 if name == "reversed" else -2.75, 0.2))
    assert wording.reversed == ("-3 means the sentence is definitely true" in wording.text)


def test_a_time_phrase_is_cut_from_after_the_blank():
    expected = {
        "Ana swam ___ an hour.": "___ an hour.",
        "One day Bo dug a pond ___ 20 minutes, a year after the flood.": "___ 20 minutes.",
        "___ half an hour, the second cook stirred.": "___ half an hour.",
        "Did Cy fold the daybed ___ the whole day?": "___ the whole day.",
    }
    found = baselines.time_phrases(pd.Series(list(expected), list("dcba")))
    assert found["sentence"].to_dict() == dict(zip("dcba", expected.values(), strict=True))
    assert set(found["options"]) == {"For|In"}


def test_time_units_are_ranked_by_their_length():
    units = ["seconds", "minutes", "hours", "days", "weeks", "months", "years"]
    found = baselines.of_sentences(pd.Series([f"One day Ana ran ___ 2 {u}." for u in units]))
    assert list(found["unit"]) == list(range(7))
    assert set(found["words"]) == {7}
