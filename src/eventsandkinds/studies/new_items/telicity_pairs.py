"""The cues' effects in the new minimal pairs."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

from eventsandkinds.entries import Entries
from eventsandkinds.planned import bootstrap
from eventsandkinds.studies.new_items.design import STRONG_CUES, WEAK_CUES
from semprobe.stats.arrays import Vector
from semprobe.stats.bootstrap import interval
from semprobe.stats.significance import ALPHA

_PLAUSIBLE_UNITS = ["hour", "week"]

_Found = tuple[str, str, int, dict[str, float]]  # cue, quantity, n, and its interval


def new_telicity_tables(items: pd.DataFrame, entries: Entries) -> dict[str, pd.DataFrame]:
    effects, by_template = [], []
    for (subject, _), shares in entries.items():
        for measure, share in (("probabilities", shares), ("choices", (shares >= 0.5) * 1.0)):
            for words, rows in items.assign(share=share).groupby("words"):
                key = {"subject": subject, "measure": measure, "words": words}
                cells = rows.pivot(
                    index=["cue", "template", "item"], columns=["condition", "unit"], values="share"
                )
                effects += [
                    key | {"cue": cue, "quantity": quantity, "n": n} | found
                    for cue, quantity, n, found in _quantities(cells)
                ]
                means = pair_effects(cells).groupby(["cue", "template"]).mean()
                by_template += [key | row for row in means.reset_index().to_dict("records")]
    return {"beyond_effects": pd.DataFrame(effects), "beyond_templates": pd.DataFrame(by_template)}


def effects_by_fault(items: pd.DataFrame, entries: Entries, flags: pd.DataFrame) -> pd.DataFrame:
    """The planned effect among the pairs with each fault, and among those with `none`."""
    found = []
    for (subject, _), shares in entries.items():
        cells = items.assign(share=shares).pivot(
            index=["words", "cue", "item"], columns=["condition", "unit"], values="share"
        )
        pairs = cue_effects(cells).reset_index(name="effect").merge(flags, "left", "item")
        found += [
            {"subject": subject, "words": words, "cue": cue, "fault": fault}
            | bootstrap().mean(own["effect"])
            for (words, cue, fault), own in pairs.fillna({"fault": "none"}).groupby(
                ["words", "cue", "fault"]
            )
        ]
    return pd.DataFrame(found)


def pair_effects(cells: pd.DataFrame) -> pd.DataFrame:
    """`cells` has a row for each pair, and a column for each condition and unit."""
    return pd.DataFrame({"effect": cue_effects(cells), "unit_effect": _unit_effects(cells)})


def cue_effects(cells: pd.DataFrame) -> pd.Series:
    return pd.DataFrame(cells["atelic"] - cells["telic"]).mean(axis=1)


def _unit_effects(cells: pd.DataFrame) -> pd.Series:
    years, seconds = (cells.xs(unit, axis=1, level="unit") for unit in ("year", "second"))
    return pd.DataFrame(years - seconds).mean(axis=1)


def _quantities(cells: pd.DataFrame) -> Iterator[_Found]:
    drawn: dict[str, Vector] = {}
    for stream, (cue, own) in enumerate(cells.groupby("cue")):
        effect, unit = cue_effects(own), _unit_effects(own)
        plausible = own.loc[:, own.columns.isin(_PLAUSIBLE_UNITS, level="unit")]
        by_pair = {
            "cue": effect,
            "cue-in-hours-and-weeks": cue_effects(plausible),
            "unit": unit,
            "unit-less-cue": unit - effect,
        }
        for quantity, values in by_pair.items():
            yield str(cue), quantity, len(own), interval(bootstrap(stream).of_mean(values))
        drawn[str(cue)] = bootstrap(stream).of_mean(effect)
        templates = effect.groupby("template").mean()
        if len(templates) > 1:
            yield str(cue), "cue-over-templates", len(templates), _t_interval(templates)

    yield "all", "unit", len(cells), interval(bootstrap().of_mean(_unit_effects(cells)))
    if drawn.keys() >= {*STRONG_CUES, *WEAK_CUES}:
        strong, weak = (
            np.mean([drawn[cue] for cue in cues], axis=0) for cues in (STRONG_CUES, WEAK_CUES)
        )
        yield "all", "strong-less-weak", len(cells), interval(strong - weak)


def _t_interval(values: pd.Series) -> dict[str, float]:
    mean = values.mean()
    margin = stats.t.isf(ALPHA / 2, len(values) - 1) * stats.sem(values)
    return {"estimate": mean, "low": mean - margin, "high": mean + margin}
