import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

from eventsandkinds.studies.new_items.design import read_generics_items, read_telicity_items
from eventsandkinds.studies.new_items.generics_pairs import orders_by_subset
from eventsandkinds.studies.new_items.log_odds import log_odds_tables
from eventsandkinds.studies.new_items.telicity_pairs import effects_by_fault, new_telicity_tables

CUE_EFFECTS = {"verb": 0.4, "np": 0.3, "resultative": 0.04, "context": -0.02}
UNIT_SHIFTS = {"second": -0.05, "hour": 0.02, "week": -0.02, "year": 0.05}


@pytest.fixture(scope="module")
def planted(checkout):
    items = read_telicity_items(checkout)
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


@pytest.fixture(scope="module")
def on_log_odds(checkout):
    """Results act in one template, and contexts with one made-up verb."""
    items = read_telicity_items(checkout)
    one_verb = (items["cue"] == "context") & items["sentence"].str.contains("trell")
    effect = 3 * items["cue"].isin(["verb", "np"]) + 4 * (
        one_verb | (items["template"] == "into-shape")
    )
    noise = np.random.default_rng(1).normal(0, 0.02, len(items))
    log_odds = ((items["condition"] == "atelic") - 0.5) * effect + (items["unit"] == "year") + noise
    found = log_odds_tables(items, {("planted", "probability"): expit(log_odds)[::-1]})
    return found["new_items_effects"].set_index(["words", "cue", "quantity"])


@pytest.mark.parametrize(
    ("cue", "quantity", "expected"),
    [
        ("np", "cue", 3),
        ("np", "unit-less-cue", -2),
        ("resultative", "cue", 0.5),
        ("resultative", "cue-without-in", 0),
        ("resultative", "phrase-less-adjective", 1),
        ("all", "unit", 1),
        ("all", "strong-less-weak", 2.75),
    ],
)
def test_planted_log_odds_are_recovered(on_log_odds, cue, quantity, expected):
    found = on_log_odds.at[("english", cue, quantity), "estimate"]
    assert found == pytest.approx(expected, abs=0.02)


def test_an_effect_of_one_template_or_one_verb_does_not_generalise(on_log_odds):
    low = on_log_odds["low"]["made-up", :, "cue"]
    assert (low > 0).to_dict() == {"context": False, "np": True, "resultative": False}


def test_the_new_generics_are_split_by_frame_by_length_and_by_flag(checkout):
    items = read_generics_items(checkout)
    letters = items["property"].str.count(r"\w")
    sign = pd.Series(np.where(items["property"].str.startswith("are "), 1, -1), items.index)
    flagged = items.loc[items["property"].str.startswith("have "), "item"]
    entries = {
        (None, "letters"): letters,
        ("only-are", "cosine"): sign * (items["condition"] == "principled"),
        ("shorter", "cosine"): -letters - 0.5 * (items["condition"] == "principled"),
    }
    found = orders_by_subset(items, entries, flagged).set_index(["subject", "subset"])["estimate"]
    assert found["only-are", "unflagged"] == 0.5
    assert list(found["only-are"][["are", "have", "verb"]]) == [1, 0, 0]
    assert found["shorter", "not-shorter"] == 0


def test_an_effect_of_flagged_pairs_alone_is_absent_without_them(checkout):
    items = read_telicity_items(checkout)
    flags = pd.DataFrame(
        {"item": ["verb-01", "verb-02", "verb-02"], "fault": ["speed", "speed", "key"]}
    )
    effect = items["item"].map({"verb-01": 0.2, "verb-02": 0.6}).fillna(0)
    shares = 0.5 + ((items["condition"] == "atelic") - 0.5) * effect
    found = effects_by_fault(items, {("planted", "probability"): shares[::-1]}, flags)
    verbs = found.query("cue == 'verb'").set_index("fault")
    assert verbs["n"].to_dict() == {"key": 1, "none": 30, "speed": 2}
    assert verbs["estimate"].to_dict() == pytest.approx({"key": 0.6, "none": 0, "speed": 0.4})
