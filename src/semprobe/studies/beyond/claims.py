"""The claims that get a specification curve, and the rule that judges them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from semprobe.stats.significance import CRITICAL_Z

ROBUST = 0.9  # of a claim's specifications
# What a specification may vary, beside its subject. Null where a choice does not arise.
CHOICES = (
    *("cue", "words", "data", "items", "statement", "measure", "prior", "wording"),
    *("pooling", "layer", "k", "controls", "attention"),
)

Specification = dict[str, Any]


@dataclass(frozen=True)
class Claim:
    name: str
    study: str
    statement: str
    denies: bool = False  # it says that there is no effect
    ours: bool = False  # neither paper makes it


CLAIMS = (
    Claim("people-cues", "telicity", "Each cue moves people as theory predicts."),
    Claim("people-over-unit", "telicity", "Each cue moves people more than the time unit does."),
    Claim("models-follow", "telicity", "Models follow verbs and noun phrases."),
    Claim("models-less", "telicity", "Results and contexts move models less than people."),
    Claim("models-unit", "telicity", "Longer time units move models toward “for”."),
    Claim(
        "unit-over-cue",
        "telicity",
        "The time unit moves models more than a result or a context does.",
    ),
    Claim("people-type", "generics", "People’s truth ratings predict a property’s type."),
    Claim("cosine-type", "generics", "Cosines predict type."),
    Claim("cosine-prevalence", "generics", "Cosines rise with prevalence."),
    Claim("cosine-given", "generics", "Given prevalence, cosines do not predict type.", True),
    Claim("logprob-type", "generics", "Log-probabilities predict type.", ours=True),
    Claim("prompt-type", "generics", "Small models’ ratings predict type.", ours=True),
)


def wald(estimate: float, se: float, *, reliable: bool) -> dict[str, float]:
    """An unreliable fit gives nothing."""
    estimate = estimate if reliable else np.nan
    margin = CRITICAL_Z * se
    return {"estimate": estimate, "low": estimate - margin, "high": estimate + margin}


def judged(specifications: Iterable[Specification]) -> pd.DataFrame:
    """The table `beyond_specifications`."""
    rows = pd.DataFrame(specifications)
    rows["specification"] = rows.groupby("claim").cumcount() + 1
    denies = rows["claim"].isin([claim.name for claim in CLAIMS if claim.denies])
    above = rows["low"] > 0
    rows["outcome"] = np.select(
        [rows["low"].isna(), above != denies, denies | (rows["high"] < 0)],
        ["no fit", "supports", "contradicts"],
        "unclear",
    )
    results = ("scale", "estimate", "low", "high", "outcome")
    return rows.reindex(columns=["claim", "specification", "subject", *CHOICES, *results])


def claim_table(specifications: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for position, claim in enumerate(CLAIMS):
        outcomes = specifications.loc[specifications["claim"] == claim.name, "outcome"]
        share = (outcomes == "supports").mean()
        verdict = "robust" if share >= ROBUST else "mostly holds" if share > 0.5 else "fragile"
        rows.append(
            {"claim": claim.name, "position": position, "study": claim.study}
            | {"statement": claim.statement, "denies": claim.denies, "ours": claim.ours}
            | {"specifications": len(outcomes), "supporting": share}
            | {"contradicting": (outcomes == "contradicts").mean(), "verdict": verdict}
        )
    return pd.DataFrame(rows)
