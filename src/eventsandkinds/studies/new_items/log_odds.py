"""The cues' effects on log-odds, over templates and verbs. Not in the first plan."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from scipy.special import logit

from eventsandkinds.entries import Entries
from eventsandkinds.studies.new_items.design import STRONG_CUES
from eventsandkinds.studies.new_items.telicity_pairs import pair_effects
from semprobe.stats.crossed import NoFitError, fit_crossed
from semprobe.stats.formula import INTERCEPT

_MADE_UP_VERB = "(trell|snorp|glemp|drisk|frabb|quelp)"


def verbs_of(items: pd.DataFrame) -> pd.Series:
    return items["sentence"].str.extract(_MADE_UP_VERB)[0].fillna(items["item"])


def log_odds_tables(items: pd.DataFrame, entries: Entries) -> dict[str, pd.DataFrame]:
    verbs = verbs_of(items)
    effects, by_template = [], []
    for (subject, _), shares in entries.items():
        for words, rows in items.assign(verb=verbs, log_odds=logit(shares)).groupby("words"):
            key = {"subject": subject, "words": words}
            cells = rows.pivot(
                index=["cue", "template", "verb"], columns=["condition", "unit"], values="log_odds"
            )
            pairs = pair_effects(cells)
            effects += [key | row for row in _quantities(pairs.reset_index())]
            means = pairs.groupby(["cue", "template"]).mean()
            by_template += [key | row for row in means.reset_index().to_dict("records")]
    return {
        "new_items_effects": pd.DataFrame(effects),
        "new_items_templates": pd.DataFrame(by_template),
    }


def _quantities(pairs: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for cue, own in pairs.groupby("cue"):
        yield from fitted(str(cue), "cue", own)
        lead = own["unit_effect"] - own["effect"]
        yield from fitted(str(cue), "unit-less-cue", own.assign(effect=lead))

    results = pairs[pairs["cue"] == "resultative"]
    yield from fitted(
        "resultative", "cue-without-in", results[~results["template"].str.match("in")]
    )
    phrase = results["template"].str.match("to-|into-")
    yield from fitted(
        "resultative", "phrase-less-adjective", results.assign(phrase=phrase), "phrase"
    )

    pooled = pairs.assign(template=pairs["cue"] + " " + pairs["template"])
    yield from fitted("all", "unit", pooled.assign(effect=pooled["unit_effect"]))
    if set(STRONG_CUES) <= set(pairs["cue"]):
        strong = pooled["cue"].isin(STRONG_CUES)
        yield from fitted("all", "strong-less-weak", pooled.assign(strong=strong), "strong")


def fitted(
    cue: str, quantity: str, pairs: pd.DataFrame, term: str = INTERCEPT
) -> Iterator[dict[str, Any]]:
    """Nothing, if these pairs cannot answer the question."""
    # Of each pair's effect, so these intercepts are the cue's slopes. In English a verb is a pair.
    formula = "effect ~ 1 + (1 | template) + (1 | verb)"
    if term != INTERCEPT:  # it lies between templates, whose two sets may differ in spread
        formula = f"effect ~ {term} + (1 + {term} || template) + (1 | verb)"
    try:
        fit = fit_crossed(pairs, formula, "linear")
    except NoFitError:
        return
    found = fit.effect(term)
    yield (
        {"cue": cue, "quantity": quantity, "n": pairs["template"].nunique()}
        | {name: found[name] for name in ("estimate", "low", "high")}
        | {"formula": fit.formula, "note": fit.note or None}
    )
