"""Scoring our own sentences, which even a build with no sources has."""

from functools import partial

import pandas as pd

from semprobe.project import Project
from semprobe.scoring.models import MODELS
from semprobe.scoring.options import FILLED, share_of_first
from semprobe.scoring.rating import local_rater, summarise
from semprobe.studies.generics import design as generics
from semprobe.studies.study import Scores, Tables
from semprobe.studies.telicity import design as telicity
from semprobe.tasks.choose import clozes_by_row


def own_tables(project: Project, score: Scores) -> Tables:
    # A chapter scores these few live, and falls back on the record.
    for key in telicity.BASE_MODEL_KEYS:
        _shares_for(pd.read_csv(project.examples), key, score)

    items = {name: pd.read_csv(project.own / f"{name}.csv") for name in ("telicity", "generics")}
    scores = [
        items["telicity"].assign(subject=key, score=_shares_for(items["telicity"], key, score))
        for key in (*telicity.MODEL_KEYS, *telicity.CAUSAL_KEYS)
    ]
    prompts = [generics.prompt(text, "started") for text in items["generics"]["sentence"]]
    for key in generics.RATER_KEYS:
        rated = summarise(local_rater(partial(score, MODELS[key]))(prompts))
        scores.append(items["generics"].assign(subject=key, score=rated["mean"]))
    return {
        "own_items": pd.concat(rows.assign(study=name) for name, rows in items.items()),
        "own_scores": pd.concat(scores)[["subject", "item", "score"]],
    }


def _shares_for(items: pd.DataFrame, key: str, score: Scores) -> list[float]:
    clozes = [cloze for row in clozes_by_row(items, telicity.OPTIONS) for cloze in row]
    return list(share_of_first(score(MODELS[key], clozes, FILLED)))
