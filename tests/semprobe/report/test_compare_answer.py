"""What the report says in words, of simulated studies whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest
from comparisons import compared, comparison
from simulation import Study

from semprobe.report import cautions, words
from semprobe.report.answer import answer, sentence_by_sentence

STRONG = Study(people=12, items=12, condition=3, item_sd=0.5, participant_sd=0.5)


def moving(step):
    def scores(items):
        noise = np.random.default_rng(0).normal(size=len(items))
        return step * items["condition"].map("abc".index) + noise

    return scores


def said(study):
    """By heading."""
    return dict(answer(study.cues[0]))


def verdicts(study, heading="From “a” to “b”"):
    return [line.verdict for line in said(study)[heading]]


def test_each_subject_has_its_direction_size_interval_and_agreement():
    study = comparison(STRONG.rows(0), along=moving(3), against=moving(-3), still=moving(0))
    assert verdicts(study) == [
        "People moved toward “for”.",
        "along moved toward “for”. It agrees with people.",
        "against moved toward “in”. It disagrees with people.",
        "still made no clear move.",
    ]
    lines, steps = said(study)["From “a” to “b”"], study.cues[0].measure("ranking")
    for line, row in zip(lines, steps.itertuples(), strict=True):
        size = f"{words.signed(row.estimate)} log-odds"
        interval = f"95% interval {words.decimal(row.low)} to {words.decimal(row.high)}"
        assert f"{size} ({interval}" in line.detail
    before, after = STRONG.rows(0).groupby("condition")["chose_first"].mean()
    assert f"from {before:.0%} to {after:.0%}" in lines[0].detail
    assert ["is open" in line.detail for line in lines] == [False, False, False, True]
    assert [line.verdict for line in sentence_by_sentence(study)] == [
        "along follows people.",
        "against runs against people.",
        "still does not clearly follow people.",
    ]


def test_a_step_between_opposite_predictions_is_held_to_them():
    def predicting(items):
        return items.assign(predicted=items["condition"].map({"a": "for", "b": "in", "c": "in"}))

    rows = replace(STRONG, levels=3, condition=6).rows(0)
    study = comparison(rows, predicting, down=moving(-3))
    assert [each.partition(".")[0] for each in verdicts(study)] == [
        "People moved toward “for”, against the prediction",
        "down moved toward “in”, as predicted",
    ]
    assert "predict" not in " ".join(verdicts(study, "From “b” to “c”"))


@pytest.mark.parametrize(
    ("changes", "verdict", "caution"),
    [
        ({"people": 2, "items": 60}, "There are too few people", "no test speaks for others"),
        ({"people": 4, "condition": 0}, "There are too few people", "Only 4 answered,"),
        ({"people": 6, "items": 40}, "People moved toward", "take this as a pilot"),
        ({"condition": 0}, "People made no clear move", "12 people and 12 items, the study is too"),
        ({"condition": 0, "people": 30, "rated": True}, "People moved little", "The step is"),
        ({"items": 2, "people": 40}, "People moved toward", "too few items to say"),
        ({"condition": 30}, "People moved toward", "read the size as a direction"),
    ],
)
def test_a_small_study_says_what_it_cannot_tell(changes, verdict, caution):
    study = comparison(replace(STRONG, **changes).rows(0), along=moving(9))
    people, model = said(study)["From “a” to “b”"]
    assert people.verdict.startswith(verdict)
    assert caution in people.detail
    assert ("agrees" in model.verdict) == ("toward" in verdict)


def test_few_people_in_one_condition_are_too_few_however_many_are_in_the_other():
    rows = replace(STRONG, items=40).rows(0).query("condition == 'a' or participant < 2")
    (people,) = said(comparison(rows))["From “a” to “b”"]
    assert people.verdict.startswith("There are too few people")
    assert "Only 2 answered in one of these conditions" in people.detail


@pytest.mark.parametrize(("condition", "crosses"), [(0, True), (3, False)])
def test_an_average_over_an_interaction_is_called_one(condition, crosses):
    study = replace(STRONG, rated=True, crossed=True, condition=condition, interaction=3)
    found = comparison(study.rows(0))
    assert verdicts(found)[0].endswith("but this is an average: the effect depends on control.")
    assert verdicts(found, "Does the effect of condition depend on control?") == [
        f"For people it does{', and the means cross over' * crosses}."
    ]


def longer_in_b(study, who):
    scores = study.answers[who]
    scores = scores.assign(tokens=scores["tokens"] + scores["condition"].eq("b"))
    return compared(study.design, {**study.answers, who: scores})


@pytest.mark.parametrize("step", [-5, -3, 0])
def test_no_verdict_rests_on_length(step):
    """A token costs 5 nats, so the sum falls or stays while the mean per token stays or rises."""
    study = longer_in_b(comparison(replace(STRONG, rated=True).rows(0), m=moving(step)), "m")
    _, model = said(study)["From “a” to “b”"]
    assert model.verdict.startswith("No verdict on m: its summed and its per-token")
    assert "Per token it is" in model.detail
    assert "agree" not in model.detail
    assert "no verdict" in study.cues[0].measure("ranking")["note"].iloc[1]
    (correlation,) = sentence_by_sentence(study)
    assert correlation.verdict.startswith("No verdict")


def test_a_model_that_moves_where_people_clearly_do_not_is_said_to():
    rows = replace(STRONG, condition=0, people=30, rated=True).rows(0)
    people, model, still = said(comparison(rows, m=moving(3), n=moving(0)))["From “a” to “b”"]
    assert people.verdict == "People moved little, if at all."
    assert model.verdict == "m’s log-probability rose. It moves where people do not."
    assert ["is open" in line.detail for line in (model, still)] == [False, True]


def test_a_number_from_the_last_resort_says_so():
    by_item = STRONG.rows(0).assign(chose_first=lambda rows: rows["item"] % 3 == 0)
    (people,) = said(comparison(by_item))["From “a” to “b”"]
    assert "from an ordinary regression, not the mixed model, as the answers are" in people.detail


def test_a_log_probability_that_falls_by_more_than_length_has_its_verdict():
    study = longer_in_b(comparison(replace(STRONG, rated=True).rows(0), down=moving(-12)), "down")
    people, model = said(study)["From “a” to “b”"]
    assert people.verdict == "People’s rating rose."
    assert model.verdict == "down’s log-probability fell. It disagrees with people."
    assert "“b” are on average 1.0 tokens longer, which in itself lowers" in model.detail


def test_a_step_over_a_level_that_no_one_answered_is_not_set_against_a_models():
    study = comparison(replace(STRONG, levels=3).rows(0), along=moving(3))
    people = study.answers["People"].query("condition != 'b'")
    lines = said(compared(study.design, {**study.answers, "People": people}))
    assert [(heading, len(own)) for heading, own in lines.items()] == [
        ("From “a” to “b”", 1),
        ("From “a” to “c”", 1),
        ("From “b” to “c”", 1),
    ]


def test_every_note_on_a_fit_is_explained():
    steep = replace(STRONG, rated=True, crossed=True, item_sd=0, participant_sd=0, slope_sd=3)
    by_item = STRONG.rows(0).assign(chose_first=lambda rows: rows["item"] % 3 == 0)
    studies = [steep, replace(STRONG, condition=30, items=2), STRONG]
    rows = [by_item, *(study.rows(0) for study in studies)]
    explained = {meaning for own in rows for meaning in cautions.meanings(comparison(own).cues[0])}
    assert explained == set(cautions.MEANINGS.values())
