"""The specifications of the telicity claims."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from eventsandkinds.planned import bootstrap
from eventsandkinds.studies.specifications.claims import Specification, wald
from eventsandkinds.studies.telicity import design
from eventsandkinds.studies.telicity.choices import human_choices, model_chose_for
from eventsandkinds.studies.telicity.trials import Trials, templates
from semprobe.stats.arrays import Vector
from semprobe.stats.bootstrap import interval

# The conditions whose difference is a cue's effect.
_ENDS = {
    "verb": ("atelic", "telic"),
    "np": ("bare", "number"),
    "resultative": ("base", "resultative"),
    "context": ("atelic", "telic"),
}
_FOLLOWED = ("verb", "np")
_WORDS = {"english": "english", "novel": "made-up"}
_SCALES = {"choices": "share", "probabilities": "share", "mean log-odds": "log-odds"}


@dataclass(frozen=True)
class _Effects:
    cue: Vector
    unit: Vector | None  # in the same sentences; English does not cross them with units


def telicity_specifications(trials: Trials, fits: pd.DataFrame) -> Iterator[Specification]:
    yield from _resampled(_responses(trials))
    yield from _fitted(fits)


def effects_in_shares(trials: Trials) -> pd.DataFrame:
    """What each ablation's two factors do to the choices in its own sentences."""
    rows = _responses(trials).query("test == 'novel' and analysed")
    return pd.DataFrame(
        {"subject": subject, "version": version, "cue": cue, "factor": factor, "share": drawn[0]}
        for (subject, version, cue), own in rows.groupby(["subject", "version", "cue"])
        if cue in _ENDS
        for factor, drawn in vars(_effects(own, "choices")).items()
    )


def _responses(trials: Trials) -> pd.DataFrame:
    """A row for each answer, with a column for each measure. Resamples draw whole `cluster`s."""
    people = human_choices(trials)
    people = people.assign(
        choices=people["chose_for"],
        cluster=people["item"].where(people["test"] == "english", people["participant"]),
    )
    english = trials.item_scores.merge(trials.people.items.query("test == 'english'"), on="item")
    novel = trials.novel_scores.merge(templates(trials.materials).dropna(subset="cue"))
    novel = novel.assign(test="novel", analysed=novel["unit"].isin(design.UNITS))
    models = pd.concat(
        [english.assign(cluster=english["item"]), novel.assign(cluster=novel["verb"])]
    )
    models = models[
        models["subject"].isin(design.MODEL_KEYS) & models["version"].isin(design.MAIN_VERSIONS)
    ]
    measures = {
        "choices": model_chose_for(models),
        "probabilities": models["p_for"] / (models["p_for"] + models["p_in"]),
        "mean log-odds": np.log(models["p_for"] / models["p_in"]),
    }
    rows = pd.concat([people, models.assign(**measures)], ignore_index=True)
    return rows.astype({"choices": float, "cluster": str})


def _resampled(responses: pd.DataFrame) -> Iterator[Specification]:
    for (test, cue), rows in responses[responses["cue"].isin(_ENDS)].groupby(["test", "cue"]):
        people = rows[rows["subject"] == design.HUMAN]
        for (subject, version), own in rows.groupby(["subject", "version"]):
            is_model = subject != design.HUMAN
            for items in ("authors’", "put back")[: 1 if own["analysed"].all() else 2]:
                of_people = _effects(_kept(people, items), "choices").cue
                for measure in _SCALES if is_model else ["choices"]:
                    choices = _choices(subject, version, cue, _WORDS[str(test)], measure)
                    effects = _effects(_kept(own, items), measure)
                    # People give no probabilities, and so no log-odds to set against a model's.
                    rival = of_people if _SCALES[measure] == "share" else None
                    for claim, drawn in _quantities(is_model, str(cue), effects, rival):
                        yield {"claim": claim, **choices, "items": items} | interval(drawn)

    novel = responses.query("test == 'novel' and subject != @design.HUMAN")
    for (subject, version), own in novel.groupby(["subject", "version"]):
        for measure in _SCALES:
            choices = _choices(subject, version, None, "made-up", measure)
            drawn = bootstrap().of_mean(_years_less_seconds(own, measure))
            yield {"claim": "models-unit", **choices} | interval(drawn)


def _kept(rows: pd.DataFrame, items: str) -> pd.DataFrame:
    return rows if items == "put back" else rows[rows["analysed"]]


def _choices(subject: Any, version: Any, cue: Any, words: str, measure: str) -> Specification:
    data = None if subject == design.HUMAN else version
    scale = _SCALES.get(measure, "log-odds")
    chosen = {"subject": subject, "data": data, "cue": cue, "words": words, "measure": measure}
    return chosen | {"scale": scale}


def _effects(rows: pd.DataFrame, measure: str) -> _Effects:
    first = rows.iloc[0]
    means = rows.groupby(["condition", "cluster"])[measure].mean()
    atelic, telic = (means[condition] for condition in _ENDS[first["cue"]])
    if first["test"] == "english":
        # People and models get the same resamples of the items.
        return _Effects(bootstrap().of_mean(atelic) - bootstrap(1).of_mean(telic), None)
    stream = int(first["subject"] == design.HUMAN)
    unit = _years_less_seconds(rows, measure)
    return _Effects(bootstrap(stream).of_mean(atelic - telic), bootstrap(stream).of_mean(unit))


def _years_less_seconds(rows: pd.DataFrame, measure: str) -> pd.Series:
    """For each cluster. A template counts once, however many nouns fill it."""
    means = rows.groupby(["unit", "cluster", "template"])[measure].mean()
    return pd.Series(means["year"] - means["second"]).groupby("cluster").mean()


def _quantities(
    is_model: bool, cue: str, effects: _Effects, of_people: Vector | None
) -> Iterator[tuple[str, Vector]]:
    if not is_model:
        yield "people-cues", effects.cue
        if effects.unit is not None:
            yield "people-over-unit", effects.cue - effects.unit
    elif cue in _FOLLOWED:
        yield "models-follow", effects.cue
    else:
        if of_people is not None:
            yield "models-less", of_people - effects.cue
        if effects.unit is not None:
            yield "unit-over-cue", effects.unit - effects.cue


def _fitted(fits: pd.DataFrame) -> Iterator[Specification]:
    fits = fits[
        fits["subject"].isin([design.HUMAN, *design.MODEL_KEYS])
        & fits["version"].isin(design.MAIN_VERSIONS)
        & fits["cue"].isin([*_ENDS, design.UNIT_ALONE])
    ]
    # Separated data have no fit without a prior, which counts as one that failed.
    separated = fits[fits["separated"] & fits["is_main"]]
    fits = pd.concat([separated.assign(prior="flat", warning="separated"), fits])
    people = fits[fits["subject"] == design.HUMAN].set_index(["cue", "prior"])
    for fit in fits.to_dict("records"):
        cue = None if fit["cue"] == design.UNIT_ALONE else fit["cue"]
        choices = _choices(fit["subject"], fit["version"], cue, "made-up", "regression")
        choices |= {"prior": fit["prior"], "items": cue and "authors’"}
        reliable = pd.isna(fit["warning"])
        own, lead = fit["cue_effect"], fit["unit_effect"] - fit["cue_effect"]
        found: dict[str, tuple[float, float]] = {}
        if fit["subject"] == design.HUMAN:
            if cue:
                found["people-cues"] = own, fit["cue_effect_se"]
                found["people-over-unit"] = -lead, fit["difference_se"]
        elif cue is None:
            found["models-unit"] = fit["unit_effect"], fit["unit_effect_se"]
        elif cue in _FOLLOWED:
            found["models-follow"] = own, fit["cue_effect_se"]
        else:
            found["unit-over-cue"] = lead, fit["difference_se"]
            theirs: Any = people.loc[cue, fit["prior"]]
            gap = theirs["cue_effect"] - own if pd.isna(theirs["warning"]) else np.nan
            found["models-less"] = gap, np.hypot(theirs["cue_effect_se"], fit["cue_effect_se"])
        for claim, (estimate, se) in found.items():
            yield {"claim": claim, **choices} | wald(estimate, se, reliable=reliable)
