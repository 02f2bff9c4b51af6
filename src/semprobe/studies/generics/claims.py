"""The paper's conclusions, in our words, and the verdict on each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from semprobe.stats.significance import ALPHA
from semprobe.studies.generics import design
from semprobe.studies.generics.evidence import Evidence
from semprobe.studies.study import Tables
from semprobe.studies.verdict import verdict

MARGINAL = 0.1
NEARLY_UNDIMINISHED = 0.75  # of the coefficient without the control
CLOSE_AGREEMENT = 0.5  # r

Criterion = Callable[[Evidence], str | None]  # None where the data allow no test


@dataclass(frozen=True)
class Claim:
    name: str
    about: str
    section: str
    statement: str
    subjects: tuple[str, ...]  # those of whom the paper says it
    criterion: Criterion


def _outcome(supports: object, contradicts: object) -> str:
    return "supports" if supports else "contradicts" if contradicts else "unclear"


def _above_zero(row: Any) -> str:
    return _outcome(row["low"] > 0, row["high"] < 0)


def _positive(bar: str, alpha: float = ALPHA, fit: str = "main") -> Criterion:
    def outcome(evidence: Evidence) -> str | None:
        row = evidence.bar(bar, fit)
        if pd.isna(row["p"]):
            return None
        return _outcome(
            row["estimate"] > 0 and row["p"] < alpha, row["estimate"] < 0 and row["p"] < alpha
        )

    return outcome


def _not_positive(bar: str) -> Criterion:
    def outcome(evidence: Evidence) -> str | None:
        positive = _positive(bar)(evidence)
        return positive and _outcome(positive != "supports", True)

    return outcome


def _outweighs(larger: str, smaller: str) -> Criterion:
    """The first bar is significant and the longer. The reverse contradicts it."""

    def leads(evidence: Evidence, first: str, second: str) -> bool:
        is_longer = evidence.bar(first)["estimate"] > evidence.bar(second)["estimate"]
        return is_longer and _positive(first)(evidence) == "supports"

    return lambda e: _outcome(leads(e, larger, smaller), leads(e, smaller, larger))


def _nearly_undiminished(evidence: Evidence) -> str | None:
    kept = evidence.bar("type-given-prevalence")["estimate"] / evidence.bar("type")["estimate"]
    outcome = _positive("type-given-prevalence")(evidence)
    return "unclear" if outcome == "supports" and kept < NEARLY_UNDIMINISHED else outcome


def _replicates(evidence: Evidence) -> str:
    rows = evidence.results["generics_norm_agreement"]
    truth = rows[(rows["type"] == "both") & rows["question"].isin(design.STATEMENTS)]
    return _outcome((truth["low"] > CLOSE_AGREEMENT).all(), (truth["high"] < 0).any())


def _closer_than_embeddings(evidence: Evidence) -> str | None:
    if pd.isna(evidence.correlation["r"]):
        return None
    rows = evidence.results["generics_correlations"]
    best = rows.loc[rows["measure"] == "cosine", "r"].max()
    return _outcome(evidence.correlation["r"] > best, evidence.correlation["high"] < best)


_PEOPLE = ("human",)
_EMBEDDINGS = design.EMBEDDING_KEYS
_SCORE, _PREVALENCE = "type-given-prevalence", "prevalence-given-score"

CLAIMS = (
    Claim(
        "bare",
        "people",
        "2.3",
        "Principled generics are rated truer than statistical ones.",
        _PEOPLE,
        lambda evidence: _above_zero(evidence.gap("generic")),
    ),
    Claim(
        "widening",
        "people",
        "2.3",
        "The gap is wider in by-virtue statements.",
        _PEOPLE,
        lambda evidence: _above_zero(evidence.gap(design.WIDENING)),
    ),
    Claim(
        "norms",
        "people",
        "2.3",
        "The truth ratings agree closely with the earlier norms.",
        _PEOPLE,
        _replicates,
    ),
    Claim(
        "people-prevalence",
        "people",
        "2.3",
        "By-virtue ratings rise with prevalence.",
        _PEOPLE,
        _positive("prevalence"),
    ),
    Claim(
        "people-prevalence-given-score",
        "people",
        "2.3",
        "Prevalence predicts type, given the by-virtue rating.",
        _PEOPLE,
        _positive(_PREVALENCE),
    ),
    Claim(
        "people-given-prevalence",
        "people",
        "2.3",
        "By-virtue ratings predict type nearly as well, given prevalence.",
        _PEOPLE,
        _nearly_undiminished,
    ),
    Claim(
        "people-given-both",
        "people",
        "1",
        "They still predict it, given cue validity too.",
        _PEOPLE,
        _positive("type-given-both"),
    ),
    Claim(
        "people-outweigh",
        "people",
        "4",
        "They predict type better than prevalence does.",
        _PEOPLE,
        _outweighs(_SCORE, _PREVALENCE),
    ),
    Claim(
        "cosine-type",
        "embeddings",
        "4",
        "Cosines are higher for principled properties.",
        _EMBEDDINGS,
        _positive("type"),
    ),
    Claim(
        "cosine-prevalence",
        "embeddings",
        "5",
        "Cosines rise with prevalence.",
        _EMBEDDINGS,
        _positive("prevalence"),
    ),
    Claim(
        "cosine-given-prevalence",
        "embeddings",
        "4",
        "Given prevalence, cosines do not predict type.",
        tuple(key for key in _EMBEDDINGS if key != "albert"),
        _not_positive(_SCORE),
    ),
    Claim(
        "cosine-given-prevalence-exception",
        "embeddings",
        "4",
        "ALBERT’s still do, marginally.",
        ("albert",),
        _positive(_SCORE, MARGINAL),
    ),
    Claim(
        "cosine-given-both",
        "embeddings",
        "1",
        "Given cue validity too, none do.",
        _EMBEDDINGS,
        _not_positive("type-given-both"),
    ),
    Claim(
        "cosine-outweighed",
        "embeddings",
        "4",
        "Prevalence predicts type better than cosines do.",
        _EMBEDDINGS,
        _outweighs(_PREVALENCE, _SCORE),
    ),
    Claim(
        "cosine-by-item",
        "embeddings",
        "4",
        "Pair by pair, BERT and its kin agree somewhat with people.",
        ("bert-base", "albert", "distilbert", "roberta-base"),
        lambda evidence: _above_zero(evidence.correlation),
    ),
    Claim(
        "gpt-3.5",
        "prompted",
        "4",
        "Given prevalence, GPT-3.5’s ratings still predict type, if barely.",
        ("gpt-3.5",),
        _positive(_SCORE, fit="linear"),  # the paper's evidence is a t
    ),
    Claim(
        "gpt-4",
        "prompted",
        "4",
        "Given prevalence, GPT-4’s ratings predict type strongly.",
        ("gpt-4",),
        _positive(_SCORE, 0.001, fit="linear"),
    ),
    *(
        Claim(
            f"{key}-by-item",
            "prompted",
            "4",
            f"Pair by pair, {label} agrees with people more than any embedding does.",
            (key,),
            _closer_than_embeddings,
        )
        for key, label in design.PUBLISHED_ONLY.items()
    ),
)


def claim_tables(results: Tables) -> dict[str, pd.DataFrame]:
    claims, checks = [], []
    for position, claim in enumerate(CLAIMS):
        evidence = {subject: Evidence(results, subject) for subject in claim.subjects}
        outcomes = {
            key: outcome
            for key, each in evidence.items()
            if each.was_run and (outcome := claim.criterion(each))
        }
        judged = verdict(list(outcomes.values()))
        claims.append((claim.name, position, claim.about, claim.section, claim.statement, judged))
        checks += [(claim.name, *pair) for pair in outcomes.items()]
    return {
        "generics_claims": pd.DataFrame(
            claims, columns=["claim", "position", "about", "section", "statement", "verdict"]
        ),
        "generics_checks": pd.DataFrame(checks, columns=["claim", "subject", "outcome"]),
    }
