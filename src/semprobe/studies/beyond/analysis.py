"""Every result table of this part. None holds upstream text or responses."""

import pandas as pd

from semprobe.studies.beyond.claims import judged
from semprobe.studies.beyond.generics_curves import generics_specifications
from semprobe.studies.beyond.inference import inference_table
from semprobe.studies.beyond.new_generics import ordered_pairs
from semprobe.studies.beyond.new_telicity import new_telicity_tables
from semprobe.studies.beyond.scoreboard import scoreboard_tables
from semprobe.studies.beyond.telicity_curves import effects_in_shares, telicity_specifications
from semprobe.studies.beyond.trials import Trials
from semprobe.studies.generics.scale_use import scale_use
from semprobe.studies.study import Tables

_KEYS = ["subject", "method"]


def analyse(trials: Trials, results: Tables) -> dict[str, pd.DataFrame]:
    """`results` are those of the two reproductions."""
    new = trials.new
    specifications = [
        *telicity_specifications(trials.telicity, results["telicity_fits"]),
        *generics_specifications(trials, results),
    ]
    answers = trials.answers.reset_index()
    return {
        **scoreboard_tables(trials, results),
        "beyond_specifications": judged(specifications),
        "beyond_share_effects": effects_in_shares(trials.telicity),
        "beyond_scale_use": pd.DataFrame(
            dict(zip(_KEYS, key, strict=True)) | scale_use(shares)
            for key, shares in trials.checks.items()
        ),
        "beyond_statement_scores": _statement_scores(trials),
        "beyond_scores": _new_scores(trials),
        **new_telicity_tables(new.telicity, trials.new_telicity),
        "beyond_pairs": ordered_pairs(trials, results),
        "beyond_answers": answers[[*_KEYS, "id", "leads", "share", "answered"]],
        "beyond_inference": inference_table(new.inference, trials.new_inference, trials.answers),
    }


def _statement_scores(trials: Trials) -> pd.DataFrame:
    scores = {
        (subject, method, question): own
        for question, entries in trials.statements.items()
        for (subject, method), own in entries.items()
        if subject
    }
    return pd.concat(scores, names=[*_KEYS, "question"]).reset_index(name="score")


def _new_scores(trials: Trials) -> pd.DataFrame:
    entries = trials.new_telicity | trials.new_generics | trials.new_inference
    scores = {key: own for key, own in entries.items() if key[0]}
    return pd.concat(scores, names=[*_KEYS, "id"]).reset_index(name="score")
