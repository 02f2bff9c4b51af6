"""The phrases that cross a result with the word "in", and their analysis on planted effects."""

import numpy as np
import pandas as pd
import pytest
from building import ROOT

from eventsandkinds.project import Project
from eventsandkinds.studies.result_phrases import analysis, design
from eventsandkinds.studies.result_phrases.trials import count_followers

PROJECT = Project(ROOT)


@pytest.fixture(scope="module")
def phrases():
    return design.read_phrases(PROJECT)


@pytest.fixture(scope="module")
def rows(phrases):
    return design.sentences(PROJECT).merge(phrases, how="left")


def scored(rows, planted):
    noise = np.random.default_rng(0).normal(0, 0.1, len(rows))
    by_frame = pd.factorize(rows["frame"])[0]
    return rows.assign(subject="toy", log_odds=planted + by_frame + noise)


def effects_of(rows, phrases, planted):
    found = pd.DataFrame(analysis.effects(scored(rows, planted), phrases))
    return found.set_index(["frames", "contrast"])


def test_meaning_is_crossed_with_the_preposition_and_not_with_length(phrases):
    cells = pd.crosstab(phrases["preposition"], phrases["meaning"])
    assert cells[["result", "manner", "place"]].to_numpy().tolist() == [[8, 4, 4]] * 3
    words = phrases["phrase"].str.split()
    assert words.map(lambda each: "in" in each).equals(phrases["preposition"] == "in")
    assert (words.str.len() == np.where(phrases["preposition"] == "none", 1, 2)).all()


def test_the_reader_took_every_phrase_as_it_is_filed(phrases):
    labels = pd.read_csv(PROJECT.new / "result-labels.csv").merge(phrases, on="phrase")
    assert set(labels["phrase"]) == set(phrases["phrase"])
    assert (labels["answer"] == labels["meaning"] + " natural").all()


def test_a_frame_adds_no_preposition_and_says_how_far_the_blank_is(rows):
    assert rows["sentence"].is_unique
    assert not rows.query("phrase == ''")["sentence"].str.contains(r"\b(?:in|for)\b| [ ,.]").any()
    for row in rows.query("phrase != ''").itertuples():
        assert (f"{row.phrase} ___" in row.sentence) == (row.distance == "adjacent")
    assert (rows["options"] == "In|For").equals(rows["frame"] == "fronted")


def test_a_model_that_copies_the_word_shows_no_result_effect(rows, phrases):
    found = effects_of(rows, phrases, 2 * (rows["preposition"] == "in")).loc["all", "estimate"]
    expected = {"word": 2, "word-in-result": 2, "result-less-word": -2}
    assert found.to_dict() == pytest.approx(dict.fromkeys(found.index, 0) | expected, abs=0.1)


def test_a_habit_of_neighbours_shows_only_in_the_adjacent_frames(rows, phrases):
    planted = 3 * ((rows["meaning"] == "result") & (rows["distance"] == "adjacent"))
    found = effects_of(rows, phrases, planted)["estimate"]
    assert found[:, "result"].to_dict() == pytest.approx(
        {"all": 2, "adjacent": 3, "apart": 0}, abs=0.1
    )
    assert found["all", "word"] == pytest.approx(0, abs=0.1)


def test_one_strong_phrase_is_no_effect_of_its_kind(rows, phrases):
    found = effects_of(rows, phrases, 8 * (rows["phrase"] == "to pieces")).loc["all", "result"]
    assert found["estimate"] == pytest.approx(1, abs=0.1)
    assert found["low"] < 0


def test_a_shift_is_from_the_same_frame_with_no_phrase(rows):
    shifts = analysis.shifts(scored(rows, 4 * (rows["phrase"] == "in half") - 3.5))
    assert np.allclose(shifts["shift"], 4 * (shifts["phrase"] == "in half"), atol=0.3)
    first = shifts.query("frame == 'pronoun'")
    assert (first["chose_in"] == (first["phrase"] == "in half")).all()


def test_a_phrase_is_counted_as_whole_words_with_the_very_next_one():
    text = "In half for now, in half in May; in half, for once, within half"
    text += "\nin half @-@ time in half\nfor"
    (found,) = count_followers(["in half"], text).to_dict("records")
    assert (found["cases"], found["before_for"], found["before_in"]) == (4, 1, 1)
