import numpy as np
import pandas as pd
import pytest

from eventsandkinds.studies.specifications.claims import CLAIMS, claim_table, judged, wald
from eventsandkinds.studies.specifications.design import WORDINGS
from semprobe.scoring.rating import SCALE, summarise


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
    nothing = dict.fromkeys(expected, np.nan)
    assert wald(3, 0.5, reliable=False) == pytest.approx(nothing, nan_ok=True)


@pytest.mark.parametrize(
    ("supporting", "verdict"),
    [(18, "robust"), (17, "mostly holds"), (11, "mostly holds"), (10, "fragile")],
)
def test_the_plans_verdict_counts_failed_fits_against_the_claim(supporting, verdict):
    rows, denial = [], "cosine-given"
    for claim in CLAIMS:
        above, below = specification(claim.name, 0.5), specification(claim.name, -2, -1)
        favours, opposes = (below, above) if claim.name == denial else (above, below)
        failed = specification(claim.name, np.nan)
        rows += [favours] * supporting + [opposes] + [failed] * (19 - supporting)
    table = claim_table(judged(rows))
    found = table[["specifications", "supporting", "contradicting", "verdict"]].drop_duplicates()
    assert found.to_numpy().tolist() == [[20, supporting / 20, 0.05, verdict]]
    assert list(table.loc[table["denies"], "claim"]) == [denial]


@pytest.mark.parametrize("name", sorted({"question", "reversed", *WORDINGS}))
def test_only_the_reversed_wording_has_its_ratings_negated(name):
    wording = WORDINGS[name]
    shares = pd.DataFrame([[0.6, 0.2, 0, 0, 0, 0, 0]], columns=list(SCALE))
    rated = summarise(wording.upright(shares)).iloc[0]
    assert tuple(rated) == pytest.approx((2.75 if name == "reversed" else -2.75, 0.2))
    assert wording.reversed == ("-3 means the sentence is definitely true" in wording.text)
