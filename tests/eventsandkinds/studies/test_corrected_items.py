import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from eventsandkinds.studies.new_items import design
from eventsandkinds.studies.new_items.corrected import corrected_tables
from eventsandkinds.studies.new_items.log_odds import verbs_of
from eventsandkinds.studies.new_items.trials import Scored
from semprobe.readers.items import clozes_by_row
from semprobe.readers.tables import read_table


@pytest.fixture(scope="module")
def events(checkout):
    return design.read_telicity_items(checkout, design.CORRECTED)


@pytest.fixture(scope="module")
def kinds(checkout):
    return design.read_generics_items(checkout, design.CORRECTED)


@pytest.fixture(scope="module")
def labels(checkout):
    return design.read_labels(checkout).set_index(["item", "condition"])


def test_the_set_has_its_planned_size(events, kinds):
    sizes = events.assign(verb=verbs_of(events)).groupby(["words", "cue"])
    assert sizes[["item", "template", "verb"]].nunique().apply(tuple, axis=1).to_dict() == {
        ("english", "context"): (27, 9, 27),
        ("english", "resultative"): (34, 12, 34),
        ("made-up", "resultative"): (27, 9, 6),
    }
    assert (pd.crosstab(events["item"], [events["condition"], events["unit"]]) == 1).all(axis=None)
    assert kinds["item"].nunique() == kinds["kind"].nunique() == len(kinds) / 2 == 21


def test_a_pair_differs_only_in_its_result_or_before_its_clause(events):
    pairs = events.pivot(index=["cue", "template", "item", "unit"], columns="condition")["sentence"]
    for (cue, template, *_), (atelic, telic) in pairs.iterrows():
        if cue == "resultative":
            assert telic == atelic.replace("___", f"{template.replace('-', ' ')} ___")
        else:
            assert atelic != telic
            assert re.split("[.,?] ", atelic)[-1] == re.split("[.,?] ", telic)[-1]


def test_no_sentence_has_an_option_in_it(events):
    assert not events["sentence"].str.contains(r"\b(?:in|into|for)\b", case=False).any()


def test_every_version_was_read_as_predicted(events, kinds, labels):
    read = events.query("unit == 'hour'").join(labels, on=["item", "condition"])
    assert (read["text"] == read["sentence"]).all()
    may_be_either = (read["words"] == "made-up") & (read["condition"] == "atelic")
    assert (read["answer"] == read["predicted"].mask(may_be_either, "both")).all()
    read = kinds.join(labels, on=["item", "condition"])
    assert (read["text"] == read["generic"]).all()
    assert (read["answer"] == read["predicted"].map({"true": "virtue", "false": "true"})).all()


def test_the_flags_name_pairs_of_the_first_set_and_all_that_the_reader_doubted(checkout, labels):
    sets = design.read_telicity_items(checkout), design.read_generics_items(checkout)
    first = set(pd.concat(sets)["item"])
    expected = {"atelic": "for", "telic": "in", "statistical": "true"}
    read = labels.reset_index().query("item in @first")
    doubted = set(read.loc[read["answer"] != read["condition"].map(expected), "item"])
    assert set() < doubted <= set(design.read_flags(checkout)["item"]) < first


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["telicity", "generics"])
def test_choose_reads_every_row_with_its_own_options(checkout, name):
    table = read_table(checkout.new / f"corrected-{name}.csv", "sentence")
    rows = clozes_by_row(table, ("x", "y"))
    assert ["|".join(cloze.option for cloze in row) for row in rows] == list(table["options"])


@pytest.fixture(scope="module")
def planted(checkout, events, kinds):
    """English results act in minutes alone, contexts in one template, the rest with one verb."""

    def scored(items, effect):
        noise = np.random.default_rng(1).normal(0, 0.01, len(items))
        log_odds = ((items["condition"] == "atelic") - 0.5) * effect + 0.5 + noise
        shares = {("planted", "probability"): expit(log_odds)[::-1]}
        return Scored(items, kinds, shares, {("planted", "cosine"): right_if_are})

    right_if_are = (kinds["condition"] == "principled") * kinds["property"].str.match("are ")
    in_minutes = events.eval("words == 'english' and cue == 'resultative' and unit == 'minute'")
    effect = 4 * in_minutes + 9 * (events["template"] == "did-it")
    effect += 6 * events["sentence"].str.contains("frabbed")
    first = design.read_telicity_items(checkout)
    strong = first.eval("words == 'english' and cue in ('verb', 'np') and unit == 'hour'")
    return corrected_tables(scored(events, effect), scored(first, 3 * strong)), right_if_are


@pytest.fixture(scope="module")
def effects(planted):
    return planted[0]["new_items_corrected_effects"].set_index(["words", "cue", "quantity"])


@pytest.mark.parametrize(
    ("cue", "quantity", "expected"),
    [
        ("resultative", "cue", 2),
        ("resultative", "strong-less-cue", 3),
        ("resultative", "share", (expit(2.5) - expit(-1.5)) / 2),
        ("resultative", "both-right", 0.5),
        ("context", "cue", 1),
        ("context", "both-right", 1 / 9),
    ],
)
def test_planted_effects_are_recovered(effects, cue, quantity, expected):
    assert effects.at[("english", cue, quantity), "estimate"] == pytest.approx(expected, abs=0.01)


def test_an_effect_of_one_template_or_one_verb_does_not_generalise(effects):
    assert (effects["low"][:, :, "cue"] > 0).to_dict() == {
        ("english", "context"): False,
        ("english", "resultative"): True,
        ("made-up", "resultative"): False,
    }


def test_a_tie_between_properties_counts_half(planted):
    found, right = planted
    (ordered,) = found["new_items_corrected_orders"]["estimate"]
    assert ordered == pytest.approx((right.sum() + (21 - right.sum()) / 2) / 21)
