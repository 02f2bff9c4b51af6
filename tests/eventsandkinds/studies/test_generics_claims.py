import numpy as np
import pandas as pd
import pytest

from eventsandkinds.store.results import read_results
from eventsandkinds.studies.generics import design
from eventsandkinds.studies.generics.bars import purple_share
from eventsandkinds.studies.generics.claims import claim_tables
from eventsandkinds.studies.generics.other_samples import MainCosineMethod, other_samples
from eventsandkinds.studies.generics.study import STUDY
from semprobe.scoring.models import resolve
from semprobe.scoring.scorer import Scorer
from semprobe.scoring.similarity import MAX_K, CosineMethod, Pair


@pytest.fixture
def judged(checkout):
    """The claims, once the cosines' bar has this interval by item and people's bars are 3."""

    def judged(bar, low, high):
        results = dict(read_results(checkout.results).tables)
        rows = results["generics_coefficients"].copy()
        rows.loc[rows["subject"] == "human", "estimate"] = 3.0
        chosen = rows.eval("measure == 'cosine' and fit == 'main'") & (rows["bar"] == bar)
        rows.loc[chosen, ["estimate_low", "estimate_high"]] = low, high
        tables = claim_tables(results | {"generics_coefficients": rows})
        return tables["generics_claims"].set_index("claim")

    return judged


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(-0.5, 0.9, "holds"), (0.1, 0.9, "holds"), (-0.5, 1.1, "cannot tell"), (1.1, 2, "reverses")],
)
def test_a_claim_of_failure_needs_an_interval_that_excludes_a_large_effect(
    judged, low, high, expected
):
    claim = judged("type-given-prevalence", low, high).loc["cosine-given-prevalence"]
    assert (claim["verdict"], claim["paired_verdict"]) == (expected, "holds")


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(0.1, 0.5, "holds"), (-0.1, 0.5, "cannot tell"), (-0.5, -0.1, "reverses")],
)
def test_an_interval_that_includes_zero_is_no_evidence_against_a_claim(judged, low, high, expected):
    assert judged("type", low, high)["verdict"]["cosine-type"] == expected


@pytest.mark.parametrize(("follows_prevalence", "expected"), [(False, 1), (True, 0)])
def test_the_share_of_red_that_purple_keeps(follows_prevalence, expected):
    draw, principled = np.random.default_rng(3), np.tile([1, 0], 150)
    items = pd.DataFrame({"item": range(300), "pair": np.arange(300) // 2})
    items["type"] = np.where(principled, *design.TYPES)
    cause, unrelated, noise = draw.normal(size=(3, 300)) + np.outer([1.5, 0, 0], principled)
    prevalence = cause if follows_prevalence else unrelated
    scores = pd.concat(
        items.assign(subject="human", measure="all", question=question, score=score)
        for question, score in {"by_virtue": cause + noise, "prevalence": prevalence}.items()
    )
    shares = purple_share(scores, items)
    assert ((shares["low"] < expected) & (expected < shares["high"])).all()
    assert not ((shares["low"] < 1 - expected) & (1 - expected < shares["high"])).any()


def test_another_samples_score_is_the_cosine_at_the_last_layer_and_the_main_k(make_small_model):
    corpus, pairs = [f"Bo {n} sat {n % 7}." for n in range(40)], [Pair("Ana", "ran 20")]
    scorer = Scorer(resolve(make_small_model()), cache=None)
    by_layer = np.reshape(scorer.score(pairs, CosineMethod(corpus)), (-1, MAX_K + 1))
    assert scorer.score(pairs, MainCosineMethod(corpus)) == [by_layer[-1, design.MAIN_K]]


def test_the_other_samples_differ_and_are_not_rechecked():
    methods = other_samples([[f"Bo {n}." for n in range(1500)]]).values()
    assert len({method.name for method in methods}) == len(design.OTHER_SEEDS)
    assert not any(isinstance(method, tuple(STUDY.rechecked.values())) for method in methods)
