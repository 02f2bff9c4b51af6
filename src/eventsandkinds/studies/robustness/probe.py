"""A linear probe for principled against statistical, and what else it might be reading.

`items` has each item's `type`, `pair` and `prevalence`, in the order of any matrix of products.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from eventsandkinds.analysis.paired import paired_slope
from eventsandkinds.analysis.regression import Slope
from eventsandkinds.entries import Entries, named
from eventsandkinds.planned import SEED
from eventsandkinds.studies.agreement.baselines import of_properties
from eventsandkinds.studies.generics.scores import type_gaps
from eventsandkinds.studies.robustness.design import PENALTY, SHUFFLES
from semprobe.scoring.similarity import Matrix


def pair_differences(items: pd.DataFrame) -> Matrix:
    """Item × pair: the weights that give a pair's principled mean less its statistical one."""
    sign = np.where(items["type"] == "principled", 1, -1)
    alike = items.groupby(["pair", "type"])["pair"].transform("size").to_numpy()
    return np.asarray(pd.get_dummies(items["pair"]).to_numpy(float) * (sign / alike)[:, None])


def held_out_scores(products: Matrix, differences: Matrix) -> Matrix:
    """Each item's score from a ridge regression on the other pairs' differences, in dual form."""
    with_pairs = products @ differences
    among_pairs = differences.T @ with_pairs
    scale = np.diag(among_pairs).mean()
    inverse = np.linalg.inv(among_pairs / scale + PENALTY * np.eye(len(among_pairs)))
    weights = inverse.sum(axis=1)
    # Row k is the fit without pair k, by the formula for the inverse of a submatrix.
    without = weights - inverse * (weights / np.diag(inverse))[:, None]
    own_pair = np.abs(differences).argmax(axis=1)
    return np.asarray((with_pairs * without[own_pair]).sum(axis=1) / scale)


def wording_products(texts: pd.DataFrame, corpus: Sequence[str]) -> dict[str, Matrix]:
    """For the baselines that know a property's words, and nothing of their meaning."""
    counted, words = of_properties(texts, corpus), texts["property"].str.lower()
    numbers = pd.DataFrame(
        {name: counted[None, name] for name in ("frequency", "letters")}
        | {"length": words.str.count(r"\S+")}
    )
    numbers = (numbers - numbers.mean()) / numbers.std()
    first_word = pd.get_dummies(words.str.split().str[0])
    features = {
        "frequency": numbers[["frequency"]],
        "form": pd.concat([first_word, numbers[["letters", "length"]]], axis=1),
        "words": words.str.get_dummies(" "),
    }
    return {name: own.to_numpy(float) @ own.to_numpy(float).T for name, own in features.items()}


def type_table(
    embedded: Mapping[tuple[str, str], Matrix],
    wording: Mapping[str, Matrix],
    ratings: Entries,
    items: pd.DataFrame,
) -> pd.DataFrame:
    """How well each probe, and the rater if it passed, predicts type within pairs."""
    differences = pair_differences(items)

    def probed(products: Matrix) -> pd.Series:
        return pd.Series(held_out_scores(products, differences), items.index)

    of_wording: Entries = {(None, name): probed(own) for name, own in wording.items()}
    probes: Entries = {key: probed(own) for key, own in embedded.items()}
    rows = []
    for (subject, method), score in (of_wording | probes | ratings).items():
        controls: dict[str, list[pd.Series]] = {"prevalence": []}
        row: dict[str, Any] = named(subject, method) | {"shuffled": np.nan}
        if subject and method == "statement":
            controls["wording"] = list(of_wording.values())
            controls["property"] = [probes[subject, "property"]]
            row["shuffled"] = np.quantile(list(shuffled(embedded[subject, method], items)), 0.975)
        gaps = type_gaps(score, items.reset_index()).round(9)  # or a tie would fall to either side
        ordered = (np.sign(gaps).mean() + 1) / 2
        for name, others in controls.items():
            slope = given_prevalence(score, items, others)
            found = {"estimate": slope.estimate, **slope.interval, "ordered": ordered}
            rows.append(row | {"controls": name} | found)
    key = ["entry", "controls", "subject", "method"]
    return pd.DataFrame(rows)[[*key, "estimate", "low", "high", "ordered", "shuffled"]]


def given_prevalence(
    score: pd.Series | Matrix, items: pd.DataFrame, others: Sequence[pd.Series] = ()
) -> Slope:
    predictors = pd.DataFrame(np.column_stack([score, items["prevalence"], *others]))
    return paired_slope(items["type"] == "principled", predictors, "logistic", items["pair"])


def shuffled(products: Matrix, items: pd.DataFrame) -> Iterator[float]:
    """The coefficient when each pair's embeddings are dealt to its items at random."""
    draw, pair = np.random.default_rng(SEED), items["pair"].to_numpy()
    differences, places = pair_differences(items), np.argsort(pair, kind="stable").argsort()
    for _ in range(SHUFFLES):
        dealt = np.lexsort((draw.random(len(pair)), pair))[places]
        scores = held_out_scores(products[dealt][:, dealt], differences)
        yield given_prevalence(scores, items).estimate
