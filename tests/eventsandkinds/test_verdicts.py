from dataclasses import astuple

import pandas as pd
import pytest

from eventsandkinds.claims import Claim, NoEvidenceError, Outcome, check, verdict, verdicts
from eventsandkinds.published import Figure
from eventsandkinds.site.book import UnsupportedFindingError, finding
from eventsandkinds.store.results import read_results
from eventsandkinds.studies.generics.claims import claim_tables
from eventsandkinds.studies.telicity import measures
from eventsandkinds.studies.telicity.claims import claim_tables as telicity_tables
from eventsandkinds.studies.telicity.criteria import AllOf, Part
from eventsandkinds.studies.telicity.evidence import Evidence


@pytest.mark.parametrize(
    ("quantity", "relation", "printed", "ours", "matches"),
    [
        ("coef", "=", "0.31", 0.30, True),
        ("coef", "=", "0.31", 0.2999, False),
        ("coef", "=", "-0.45", 0.45, False),
        ("chisq", "=", "60.00", 60.05, False),
        ("p", "=", "1.45e-9", 1.459e-9, True),
        ("p", "=", "2.00e-7", 2.2e-7, False),
        ("p", "<", "2.2e-16", 0.0, True),
        ("p", "<", "2.2e-16", 2.4e-16, False),
        ("count", "=", "59", 58, False),
    ],
)
def test_a_match_is_within_one_unit_of_the_last_digit(quantity, relation, printed, ours, matches):
    row = Figure("id", "paper", "place", "human", quantity, relation, printed).beside(ours)
    assert row["status"] == ("match" if matches else "mismatch")
    assert (row["note"] is None) == matches


@pytest.mark.parametrize(
    ("outcomes", "expected"),
    [
        ("supports prior", "holds"),
        ("supports supports unclear", "holds"),
        ("supports unclear", "cannot tell"),
        ("supports contradicts", "weakens"),
        ("unclear unclear", "cannot tell"),
        ("supports contradicts contradicts", "reverses"),
        ("", "not tested"),
    ],
)
def test_verdicts(outcomes, expected):
    assert verdict(outcomes.split()) == expected


def test_a_claim_is_not_tested_when_no_case_has_evidence():
    def criterion(_):
        raise NoEvidenceError

    claim = Claim("name", "models", "A statement.", criterion)
    checks = check([(claim, {"subject": "s"}, None)])
    assert list(verdicts([claim], checks)["verdict"]) == ["not tested"]


def evidence(**tables):
    keys = {"subject": "s", "version": "v"}
    return Evidence({name: pd.DataFrame(keys | rows) for name, rows in tables.items()}, "s", "v")


def between(low, high, **claimed):
    measured = measures.Measured(measures.Estimate((low + high) / 2, low, high))
    return Part(measures.Measure("m", lambda _: measured), **claimed)


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.45, 0.55, "supports"),
        (0.1, 0.9, "unclear"),
        (0.55, 0.7, "unclear"),
        (0.65, 0.7, "contradicts"),
        (0.1, 0.35, "contradicts"),
    ],
)
def test_a_claim_of_no_preference_needs_a_narrow_interval(low, high, expected):
    assert AllOf(between(low, high, above=0.4, below=0.6))(None).name == expected


@pytest.mark.parametrize(
    ("second", "expected"), [((1, 2), "supports"), ((-1, 2), "unclear"), ((-2, -1), "contradicts")]
)
def test_a_claim_of_several_parts_is_as_good_as_its_worst(second, expected):
    assert AllOf(between(1, 2, above=0), between(*second, above=0))(None).name == expected


def fitted(cue, *, estimate=-1, se=(0.1, 0.1), separated=False, warning=None):
    key = {"cue": cue, "prior": ["main", "other"]}
    fits = key | {"is_main": [True, False], "separated": separated, "warning": warning}
    terms = key | {"term": "t", "estimate": estimate, "se": se}
    return {"telicity_fits": fits, "telicity_coefficients": terms}


@pytest.mark.parametrize(
    ("fit", "expected"),
    [
        ({"separated": True, "se": [0.52, 0.5]}, Outcome("prior")),
        ({"separated": True, "se": [0.52, 1]}, Outcome("unclear")),
        ({"se": [0.52, 0.5]}, Outcome("unclear")),
        ({"separated": True}, Outcome("supports")),
        ({"estimate": 1}, Outcome("contradicts")),
        ({"estimate": 1, "warning": "why"}, Outcome("unclear", unreliable=True)),
    ],
)
def test_a_coefficient_is_judged_by_its_interval_at_every_width(fit, expected):
    criterion = AllOf(Part(measures.coefficient("c", "t"), below=0))
    assert criterion(evidence(**fitted("c", **fit))) == expected


def test_a_model_in_english_has_an_interval_over_its_sentences():
    cells = {"condition": ["x", "y", "z"], "n": [10, 4, 6], "mean": [0.9, 0.25, 1 / 3]}
    found = evidence(telicity_means={"test": "english", "cue": "c"} | cells)
    share, gap = measures.share("english", "c", "x"), measures.english_gap("c", "x", "y", "z")
    assert astuple(share.of(found).main) == pytest.approx((0.9, 0.5958, 0.9821), abs=1e-4)
    assert astuple(gap.of(found).main) == pytest.approx((0.6, 0.1705, 0.8090), abs=1e-4)


@pytest.mark.parametrize(
    ("falls", "p", "denies", "expected"),
    [
        ([0.3, 0.2, 0.2], 0.01, False, False),
        ([0.6, 0.01, 0.0], 0.3, False, True),
        ([0.6, 0.01, 0.0], 0.3, True, False),
        ([0.6, -0.1, -0.1], 0.01, True, True),
    ],
)
def test_an_outcome_that_one_phrase_supplies_turns_on_wording(falls, p, denies, expected):
    cell = {"test": "novel", "cue": "resultative", "scale": "share", "quantity": "cue"}
    found = evidence(
        **fitted("resultative"),
        templates_ablations={"left_out": ["none", *"abc"], "cue_p": [0.01, p, 0.01, 0.01]},
        templates_effects=cell | {"contrast": [*"abc"], "estimate": falls},
    )
    criterion = AllOf(Part(measures.coefficient("resultative", "t"), below=0, denies=denies))
    assert criterion.turns_on_wording(found) is expected
    assert criterion.turns_on_wording(evidence(**fitted("resultative"))) is None


def test_one_phrase_cannot_weaken_a_claim(checkout):
    results = dict(read_results(checkout.results).tables)

    def judged():
        return telicity_tables(results)["telicity_claims"].set_index("claim")["verdict"]

    assert judged()["resultative-ablation"] == "holds"
    del results["templates_ablations"]
    assert judged()["resultative-ablation"] == "weakens"


def test_a_fit_that_failed_is_no_support_for_a_claim_of_no_effect(checkout):
    results = dict(read_results(checkout.results).tables)

    def judged():
        return claim_tables(results)["generics_claims"].set_index("claim")["verdict"]

    assert judged()["cosine-given-prevalence"] != "not tested"
    results["generics_coefficients"] = results["generics_coefficients"].assign(p=float("nan"))
    assert judged()["cosine-given-prevalence"] == "not tested"


@pytest.mark.parametrize("support", [False, None, [], [True, False], [True, None]])
def test_a_finding_needs_support_from_every_row(support):
    finding("this holds", [True, True])
    with pytest.raises(UnsupportedFindingError, match="this does not"):
        finding("this does not", support)
