"""The claims as worded: which specifications count, and what the verdicts rest on."""

import numpy as np
import pandas as pd
import pytest

from eventsandkinds.studies.specifications.claims import judged
from eventsandkinds.studies.specifications.generics_curves import _Fits
from eventsandkinds.studies.specifications.over_templates import over_templates
from eventsandkinds.studies.specifications.verdicts import generics_outcomes, verdict_table

COSINE = {"layer": "middle", "k": 7, "pooling": "max"}


def specification(claim, low=0.1, high=1.0, **choices):
    ends = {"estimate": (low + high) / 2, "low": low, "high": high}
    return {"claim": claim, "paired_low": low, **ends, **choices}


@pytest.mark.parametrize(
    ("claim", "choices", "reason"),
    [
        ("cosine-type", COSINE | {"controls": "none"}, None),
        ("cosine-type", COSINE | {"controls": "cue validity"}, "a control"),
        ("cosine-type", COSINE | {"controls": "none", "k": 0}, "another method"),
        ("cosine-prevalence", COSINE | {"layer": "input"}, "another method"),
        ("cosine-given", COSINE | {"controls": "both"}, None),
        ("people-type", {"controls": "both"}, None),
        ("logprob-type", {"controls": "prevalence"}, "a control"),
        ("models-less", {"scale": "log-odds"}, "log-odds"),
        ("models-less", {"cue": "resultative", "words": "english"}, None),
        ("models-follow", {"scale": "log-odds"}, None),
        ("models-follow", {"words": "english", "low": np.nan}, "no fit"),
        ("models-follow", {"words": "english", "paired_low": np.nan}, None),
        ("people-type", {"paired_low": np.nan}, "no fit"),
    ],
)
def test_a_specification_of_another_claim_is_set_aside(claim, choices, reason):
    (found,) = judged([specification(claim, **choices)])["set_aside"]
    assert pd.isna(found) if reason is None else found == reason


@pytest.mark.parametrize(
    ("low", "high", "outcome"),
    [(-0.4, 0.6, "supports"), (0.1, 0.6, "supports"), (-3, 3, "unclear"), (4.5, 6, "contradicts")],
)
def test_a_null_needs_a_paired_interval_below_peoples(low, high, outcome):
    def paired(claim, low, high, **choices):
        same = {"controls": "prevalence", "attention": "everyone"}
        return specification(claim, -9, 9, paired_low=low, paired_high=high, **same, **choices)

    rows = [
        paired("people-type", 1, 4, statement="because"),
        paired("people-type", 0.2, 0.3, statement="bare"),
        paired("cosine-given", low, high, **COSINE),
        paired("cosine-given", 8, 9, **COSINE | {"k": 0}),
    ]
    assert list(generics_outcomes(judged(rows))["outcome"]) == ["supports", "supports", outcome]


def test_wide_intervals_and_failed_fits_do_not_count_against_a_claim():
    outcomes = {
        "people-cues": ["supports", "no fit", "no fit"],
        "models-less": ["supports", "unclear", "unclear"],
        "cosine-given": ["supports", "supports", "contradicts"],
    }
    rows = pd.Series(outcomes).explode().rename_axis("claim").reset_index(name="outcome")
    table = verdict_table(rows.assign(words=None, cue=None))
    assert list(table["verdict"]) == ["holds", "cannot tell", "weakens"]
    assert "less well than people" in table["statement"].iloc[-1]


def test_the_paired_fit_sees_what_the_spread_between_pairs_hides():
    """In 30 of 40 pairs the principled item is higher by 1, and in 10 it is lower by 1."""
    pair, principled = np.repeat(np.arange(40), 2), np.tile([True, False], 40)
    score = pd.Series(10.0 * pair + (principled == (pair < 30)))
    items = pd.DataFrame({"item": score.index, "pair": pair})
    items["type"] = np.where(principled, "principled", "statistical")
    people = pd.DataFrame(
        {"subject": "human", "measure": measure, "question": question, "item": item, "score": 0.0}
        for measure in ("all", "right-side", "exact-end")
        for question in ("prevalence", "cue_validity")
        for item in score.index
    )
    fits = _Fits({"generics_items": items, "generics_scores": people})
    found = fits.of_type(score[::-1], "none", None)
    assert found["paired_estimate"] == pytest.approx(np.log(3) * score.std())
    assert found["low"] < 0 < found["paired_low"]


@pytest.fixture(scope="module")
def cases():
    def effect(cue, contrast, quantity, estimate, margin, **others):
        row = {"subject": "bert-base", "version": "rerun", "test": "novel", "scale": "share"}
        row |= {"cue": cue, "contrast": contrast, "quantity": quantity, "estimate": estimate}
        return row | {"low": estimate - margin, "high": estimate + margin} | others

    effects = [
        effect("context", "not-finished", "difference", -0.1, 0.01),
        effect("resultative", "seen", "difference", -0.2, 0.1),
        effect("resultative", "seen", "difference", 0.9, 0.1, version="released"),
        effect("resultative", "seen", "difference", 0.9, 0.1, scale="log-odds"),
        effect("unit", "seen", "unit", 0.4, 0.5),
    ]
    gaps = [effect("context", "context", "cue", -0.4, 0.1, test="english")]
    # By template, the share of "for" with seconds and with years. 9 to 12 are results, the rest
    # contexts. People's do not vary.
    model = {9: (0.8, 1), 10: (0, 0.4), 11: (0.8, 1), 12: (0.7, 0.9)}
    model |= {20: (0.5, 0.9), 21: (0.2, 0.6), 18: (0, 0.8), 19: (0.1, 0.9)}
    people = dict.fromkeys((9, 20, 21), (0.5, 0.5))
    units = pd.DataFrame(
        {"subject": who, "version": version, "template": template, "unit": unit, "share_for": share}
        for who, version, own in [("human", "released", people), ("bert-base", "rerun", model)]
        for template, shares in own.items()
        for unit, share in zip(("second", "year"), shares, strict=True)
    )
    results = {"templates_effects": pd.DataFrame(effects), "templates_gaps": pd.DataFrame(gaps)}
    found = over_templates(results | {"templates_unit_means": units})
    return found.set_index(["claim", "cue", "words"]).sort_index()


def test_two_templates_give_no_verdict_however_narrow_their_intervals(cases):
    case = cases.loc["unit-over-cue", "context", "made-up"]
    found = case[["templates", "least", "most", "estimate", "low"]]
    assert list(found) == pytest.approx([2, 0.1, 0.9, 0.5, np.nan], nan_ok=True)
    assert case["outcome"] == "unclear"


def test_more_templates_are_judged_together_beside_their_spread(cases):
    case = cases.loc["unit-over-cue", "resultative", "made-up"]
    found = case[["templates", "least", "most", "estimate", "low", "high"]]
    assert list(found) == pytest.approx([3, -0.35, 0.2, 0.2, 0.1, 0.3])
    assert case["outcome"] == "supports"


def test_the_units_spread_is_over_the_templates_that_people_saw(cases):
    case = cases.loc["models-unit", "unit", "made-up"]
    assert list(case[["templates", "least", "most"]]) == pytest.approx([3, 0.2, 0.4])
    assert case["outcome"] == "unclear"


def test_a_gap_is_peoples_effect_less_the_models(cases):
    english, novel = (cases.loc["models-less", "context", w] for w in ("english", "made-up"))
    assert list(english[["estimate", "outcome"]]) == [0.4, "supports"]
    assert list(novel[["templates", "estimate"]]) == pytest.approx([1, -0.3])
