"""The coefficients of the paper's Figures 1B, 2 and 3, and how they vary with layer and k."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from eventsandkinds.analysis.paired import paired_slope
from eventsandkinds.analysis.regression import Family, Slope, first_slope
from eventsandkinds.studies.generics import design
from eventsandkinds.studies.generics.scores import KEYS, people_means, type_gaps

_RED, _PURPLE = design.BARS[0], design.BARS[3]


def coefficients(scores: pd.DataFrame, items: pd.DataFrame, ratings: pd.DataFrame) -> pd.DataFrame:
    """Each bar by item and by pair; and for people's single `ratings`, by trial."""
    rows = [
        {"subject": subject, "measure": measure, "question": question, "fit": fit, "bar": bar}
        | {name: getattr(slope, name) for name in ("n", "estimate", "se", "p", "warning")}
        | {f"estimate_{end}": value for end, value in slope.interval.items()}
        for (subject, measure, question), group in scores.groupby(KEYS)
        if question in (*design.STATEMENTS, design.SIMILARITY)
        for fit, bar, slope in _fits(
            _covariates(scores, items, str(measure) if subject == "human" else "all"),
            group.set_index("item")["score"],
            ratings[(ratings[KEYS] == [subject, measure, question]).all(axis=1)],
        )
    ]
    return pd.DataFrame(rows)


def sweep(cosines: pd.DataFrame, scores: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    covariates = _covariates(scores, items, "all")
    people = type_gaps(covariates["by_virtue"], items)
    rows = []
    for (subject, layer, k), group in cosines.groupby(["subject", "layer", "k"]):
        score = group.set_index("item")["cosine"]
        row = {"subject": subject, "layer": layer, "k": k}
        row["r"] = type_gaps(score, items).corr(people)
        by_item = covariates.assign(score=score)
        red, purple = (_slope(bar, by_item, "paired") for bar in (_RED, _PURPLE))
        rows.append(
            row
            | {
                "type_z": _z(_slope(_RED, by_item, "main")),
                "type_given_prevalence_z": _z(_slope(_PURPLE, by_item, "main")),
                "type_paired_z": _z(red),
                "type_given_prevalence_paired_z": _z(purple),
                "type_given_prevalence_paired_high": purple.interval["high"],
            }
        )
    return pd.DataFrame(rows)


def purple_share(scores: pd.DataFrame, items: pd.DataFrame) -> pd.DataFrame:
    """People's purple bar over their red one. Its error is the jackknife's, over pairs."""
    by_item = _covariates(scores, items, "all")
    by_item["score"] = by_item["by_virtue"]

    def share(rows: pd.DataFrame, fit: str) -> float:
        return _slope(_PURPLE, rows, fit).estimate / _slope(_RED, rows, fit).estimate

    found = []
    for fit in ("main", "paired"):
        without = [share(by_item[by_item["pair"] != pair], fit) for pair in items["pair"].unique()]
        se = float(np.std(without) * np.sqrt(len(without) - 1))
        whole = Slope(len(by_item), share(by_item, fit), se)
        found.append({"fit": fit, "estimate": whole.estimate} | whole.interval)
    return pd.DataFrame(found)


def _z(slope: Slope) -> float:
    return slope.estimate / slope.se


def _covariates(scores: pd.DataFrame, items: pd.DataFrame, measure: str) -> pd.DataFrame:
    by_item = items.set_index("item")
    principled = by_item["type"] == "principled"
    return people_means(scores, measure).assign(principled=principled, pair=by_item["pair"])


def _fits(
    covariates: pd.DataFrame, score: pd.Series, ratings: pd.DataFrame
) -> Iterator[tuple[str, str, Slope]]:
    by_item = covariates.assign(score=score)
    by_trial = ratings.join(covariates, on="item").assign(score=ratings["rating"])
    for bar in design.BARS:
        for fit in ("main", "linear", "clustered", "paired"):
            yield fit, bar.name, _slope(bar, by_item, fit)
        if len(by_trial):
            yield "trial", bar.name, _slope(bar, by_trial, "trial")


def _slope(bar: design.Bar, rows: pd.DataFrame, fit: str) -> Slope:
    outcome, predictors = rows[bar.outcome], rows[[bar.predictor, *bar.controls]]
    family: Family = "linear" if fit == "linear" or bar.outcome == "score" else "logistic"
    if fit == "paired":
        return paired_slope(outcome, predictors, family, rows["pair"])
    clusters = rows["pair"] if fit == "clustered" else None
    groups = rows.get("participant")
    return first_slope(outcome, predictors, family, groups=groups, clusters=clusters)
