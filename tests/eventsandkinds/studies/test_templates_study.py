"""Effects over templates, on made-up answers whose effects are known."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
import telicity_files
from scipy import stats

from eventsandkinds.studies.telicity import trials as telicity
from eventsandkinds.studies.telicity.design import CHOOSING_KEYS, ENGLISH, UNITS
from eventsandkinds.studies.templates import design, effects
from eventsandkinds.studies.templates.ablations import leaving_each_out
from eventsandkinds.studies.templates.analysis import means
from eventsandkinds.studies.templates.answers import gather
from eventsandkinds.studies.templates.trials import collect_trials

BASE, IN_HALF, OTHER_PHRASES = 9, 10, (11, 12, 14)
ONE_PHRASE = {BASE: 0, IN_HALF: 8} | dict(zip(OTHER_PHRASES, (0.2, -0.2, 0), strict=True))
EVERY_PHRASE = {BASE: 0, IN_HALF: 2} | dict(zip(OTHER_PHRASES, (2.2, 1.8, 2), strict=True))


def model(falls, rises=None):
    """Log-odds of 4, less each template's fall, plus up to its rise for a longer unit."""
    random, cells = np.random.default_rng(0), product(falls, range(20), [0], UNITS)
    rows = pd.DataFrame(cells, columns=["template", "verb", "noun", "unit"])
    rise = rows["template"].map(rises or dict.fromkeys(falls, 1))
    log_odds = 4 - rows["template"].map(falls) + rise * rows["unit"].map(UNITS.index) / 3
    log_odds += random.normal(0, 0.5, 20)[rows["verb"]] + random.normal(0, 0.1, len(rows))
    return rows.assign(log_odds=log_odds, chose_for=log_odds > 0, group=rows["verb"])


def found(rows, scale="log-odds"):
    table = pd.DataFrame(rows).query("scale == @scale")
    return table.set_index(["cue", "contrast", "quantity"])


def test_one_phrase_does_not_make_an_effect_of_results():
    own = found(effects.model_novel(model(ONE_PHRASE))).loc["resultative"]
    assert own.loc[("in-half", "cue"), "low"] > 7.9
    pooled, falls = own.loc["seen", "cue"], [8, 0.2, -0.2, 0]
    expected = stats.ttest_1samp(falls, 0).confidence_interval()
    assert [pooled.low, pooled.high] == pytest.approx(list(expected), abs=0.1)
    assert pooled.low < 0 and pooled.templates == 4


def test_the_same_mean_from_every_phrase_does():
    pooled = found(effects.model_novel(model(EVERY_PHRASE))).loc["resultative"].loc["seen"]
    assert list(pooled["estimate"][["cue", "unit", "difference"]]) == pytest.approx(
        [2, 1, 1], abs=0.05
    )
    assert (pooled["low"] > 0.5).all()


def test_each_template_counts_equally_in_the_unit_effect():
    rises = dict.fromkeys(EVERY_PHRASE, 0) | {BASE: 5}
    own = found(effects.model_novel(model(EVERY_PHRASE, rises)))["estimate"]
    assert own["resultative", "seen", "unit"] == pytest.approx(1, abs=0.05)
    assert own["unit", "seen", "unit"] == pytest.approx(1, abs=0.05)


def test_choices_that_never_change_get_no_interval():
    own = found(effects.model_novel(model(EVERY_PHRASE)), "share").loc["resultative", "seen", "cue"]
    assert own.estimate == 0 and np.isnan(own.low) and "no interval" in own.note


def test_people_who_move_toward_in_have_a_positive_effect():
    random = np.random.default_rng(0)
    rows = pd.DataFrame(
        product(range(40), [20, 21], UNITS), columns=["participant", "template", "unit"]
    )
    chance = rows["template"].map({20: 0.7, 21: 0.2}) + 0.2 * (rows["unit"] == "year")
    rows = rows.assign(chose_for=random.random(len(rows)) < chance, item=rows.index % 8)
    own = found(effects.people_novel(rows), "share").loc["context"].loc["not-finished"]["estimate"]
    sides, units = (rows.groupby(name)["chose_for"].mean() for name in ("template", "unit"))
    cue, unit = sides[20] - sides[21], units["year"] - units["second"]
    assert list(own[["cue", "unit", "difference"]]) == pytest.approx([cue, unit, cue - unit])


def test_a_gap_is_welchs_test_of_the_model_less_people():
    samples = {"human": [4.0, 5, 7, 9], "bert-base": [1.0, 2, 2.5]}
    key = dict.fromkeys([*effects.KEY, "templates"], "any")
    rows = pd.DataFrame(
        key | {"subject": who, "estimate": np.mean(x), "se": stats.sem(x), "df": len(x) - 1}
        for who, x in samples.items()
    )
    (gap,) = effects.gap_table(rows).itertuples()
    welch = stats.ttest_ind(samples["bert-base"], samples["human"], equal_var=False)
    assert [gap.low, gap.high, gap.p] == pytest.approx([*welch.confidence_interval(), welch.pvalue])


def test_the_ablation_loses_its_cue_with_the_phrase_that_carried_it():
    rows = pd.DataFrame(leaving_each_out(model(ONE_PHRASE))).set_index("left_out")
    assert rows["chose_in"].to_dict() == dict.fromkeys(rows.index, 80) | {"in-half": 0}
    assert rows["cue_chisq"]["in-half"] < 1 < 20 < rows["cue_chisq"].drop("in-half").min()


def test_english_effects_are_paired_by_set_and_a_perfect_one_is_kept():
    rows = pd.DataFrame(
        (c.cue, c.name, design.english_set(c.cue, number), c.predicted == "for")
        for c in ENGLISH
        for number in c.numbers
    ).set_axis(["cue", "condition", "set", "chose_for"], axis=1)
    # The sets differ by far more than the fall within each, which is 1 or 3 by turns.
    rows["log_odds"] = 100 * rows["set"] + rows["chose_for"] * (1 + 2 * (rows["set"] % 2))
    number = found(effects.model_english(rows)).loc["np", "number", "cue"]
    assert [number.estimate, number.se] == pytest.approx([2, stats.sem([1, 3] * 3)])
    verb = found(effects.model_english(rows), "share").loc["verb", "verb", "cue"]
    assert verb.estimate == 1 and np.isnan(verb.low)


def test_each_english_set_has_one_item_of_each_condition():
    for condition in (each for each in ENGLISH if each.cue != "verb"):
        sets = sorted(design.english_set(condition.cue, number) for number in condition.numbers)
        assert sets == list(range(len(sets)))


def test_the_second_pair_is_rerun_and_both_versions_have_the_listed_words(tmp_path):
    def score(_model, clozes, _method):
        return [-1.0 if cloze.option == "for" else -3.0 for cloze in clozes]

    telicity_files.write_study(tmp_path)
    original = telicity.collect_trials(tmp_path, score)
    unseen = collect_trials(original, score)
    assert set(unseen.novel_scores) == set(original.novel_scores)
    table = means(gather(original, unseen), ["template"])
    rerun = table.query("version == 'rerun' and template == 19")
    assert set(rerun["subject"]) == set(CHOOSING_KEYS)
    assert list(rerun["log_odds"]) == pytest.approx([2] * len(rerun))
    sentences = table.query("subject == 'bert-base'").set_index(["template", "version"])["n"]
    verbs = len(telicity_files.VERBS)
    assert set(sentences[19]) == {verbs * len(UNITS)}
    assert set(sentences[7]) == {verbs * len(UNITS) * len(telicity_files.NOUNS)}
