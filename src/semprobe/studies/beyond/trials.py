"""Every score that the two reproductions do not already have."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import pandas as pd

from semprobe.scoring.models import MODELS
from semprobe.scoring.rating import summarise
from semprobe.scoring.similarity import CosineGridMethod, Pair
from semprobe.studies.beyond import asking, baselines, design
from semprobe.studies.beyond.entries import Entries
from semprobe.studies.beyond.items import NewItems
from semprobe.studies.beyond.prompts import WORDINGS
from semprobe.studies.generics import design as generics_design
from semprobe.studies.generics.trials import Trials as GenericsTrials
from semprobe.studies.study import Scores
from semprobe.studies.telicity.design import CAUSAL_KEYS, OPTIONS
from semprobe.studies.telicity.trials import Trials as TelicityTrials


@dataclass(frozen=True)
class Trials:
    telicity: TelicityTrials
    generics: GenericsTrials
    new: NewItems
    # The sentences that people saw; the paper's generics, by statement; and each new set.
    seen: Entries
    statements: dict[str, Entries]
    new_telicity: Entries
    new_generics: Entries
    new_inference: Entries  # the blanks
    answers: pd.DataFrame  # to the questions on inference
    cosines: dict[str, pd.DataFrame]  # by model: the paper's items × pooling, layer and k
    checks: dict[tuple[str, str], pd.DataFrame]  # on the scale checks, by model and wording


def collect_trials(
    telicity: TelicityTrials,
    generics: GenericsTrials,
    new: NewItems,
    scale_checks: pd.Series,
    score: Scores,
) -> Trials:
    papers = generics.people.items.set_index("item")
    statements = _statement_entries(papers, generics, score)
    new_generics = planned_for_new_generics(_statement_entries(new.generics, generics, score))
    cosines = {}
    for key, grid in _cosines(pd.concat([papers, new.generics]), generics, score):
        cosines[key] = grid.loc[papers.index]
        new_generics[key, "cosine"] = grid[design.MAIN_COSINE].loc[new.generics.index]

    checks = {}
    answers: list[pd.DataFrame] = []
    started = partial(generics_design.prompt, measure="started")
    for key in generics_design.RATER_KEYS:
        for name, wording in WORDINGS.items():
            rated, checks[key, name] = (
                wording.upright(asking.ratings(score, key, texts, wording.prompt))
                for texts in (papers["by_virtue"], scale_checks)
            )
            statements["by_virtue"][key, name] = summarise(rated)["mean"]
        rated = asking.ratings(score, key, new.generics["by_virtue"], started)
        new_generics[key, "started"] = summarise(rated)["mean"]
        answers += asking.inferences(score, key, new.inference)

    new_telicity: Entries = {}
    new_inference: Entries = {}
    for key in design.CHOOSING_KEYS:
        new_telicity[key, "probability"] = asking.first_shares(score, key, new.telicity)
        new_generics[key, "true-or-false"] = asking.first_shares(score, key, new.generics)
        new_inference[key, "blank"] = asking.first_shares(score, key, new.inference)
    return Trials(
        telicity=telicity,
        generics=generics,
        new=new,
        seen=_seen_entries(telicity, score),
        statements=statements,
        new_telicity=new_telicity,
        new_generics=new_generics,
        new_inference=new_inference,
        answers=pd.concat(answers),
        cosines=cosines,
        checks=checks,
    )


def _seen_entries(telicity: TelicityTrials, score: Scores) -> Entries:
    items = telicity.people.items.set_index("item").assign(options="|".join(OPTIONS))
    entries: Entries = {(None, n): s for n, s in baselines.of_sentences(items["sentence"]).items()}
    for key in design.SCOREBOARD_KEYS:
        entries[key, "probability"] = asking.first_shares(score, key, items)
        entries[key, "choice"] = (entries[key, "probability"] >= 0.5).astype(float)
        phrases = baselines.time_phrases(items["sentence"])
        entries[key, "time-phrase"] = asking.first_shares(score, key, phrases)
    released = telicity.item_scores.query("version == 'released'").set_index("item")
    for subject, rows in released.groupby("subject"):
        entries[str(subject), "released"] = rows["p_for"] / (rows["p_for"] + rows["p_in"])
    return entries


def _statement_entries(
    items: pd.DataFrame, generics: GenericsTrials, score: Scores
) -> dict[str, Entries]:
    surface = baselines.of_properties(items, baselines.count_words(generics.corpora))
    entries: dict[str, Entries] = {
        statement: {(None, name): scores for name, scores in surface.items()}
        for statement in generics_design.STATEMENTS
    }
    bare, because = entries["generic"], entries["by_virtue"]
    for key in CAUSAL_KEYS:
        for statement, own in entries.items():
            own[key, "logprob"] = asking.logprobs(score, key, items[statement])
            words = items[statement].str.count(r"\S+")
            own[key, "logprob-per-word"] = own[key, "logprob"] / words
        for unit in ("", "-per-word"):
            because[key, f"lift{unit}"] = (
                because[key, f"logprob{unit}"] - bare[key, f"logprob{unit}"]
            )
    return entries


def planned_for_new_generics(statements: dict[str, Entries]) -> Entries:
    """Those of the baselines and log-probabilities that the plan for the new pairs names."""
    planned = ("letters", "frequency", "logprob-per-word", "lift-per-word")
    because = {key: each for key, each in statements["by_virtue"].items() if key[1] in planned}
    bare = statements["generic"]
    return because | {(key, "bare-per-word"): bare[key, "logprob-per-word"] for key in CAUSAL_KEYS}


def _cosines(
    items: pd.DataFrame, generics: GenericsTrials, score: Scores
) -> Iterator[tuple[str, pd.DataFrame]]:
    """The old items and the new together, so that the corpus is embedded once."""
    method = CosineGridMethod(generics.corpus)
    pairs = [Pair(*texts) for texts in zip(items["kind"], items["property"], strict=True)]
    grid = pd.MultiIndex.from_tuples(method.GRID, names=["pooling", "layer", "k"])
    for key in generics.cosines["subject"].unique():  # without any that the hub refused
        yield key, pd.DataFrame(score(MODELS[key], pairs, method), items.index, grid)
