"""Putting sentences to one model. Each function keeps the index of the rows that it is given."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import pandas as pd

from semprobe.scoring.cloze import Cloze, tidy_spaces
from semprobe.scoring.models import MODELS
from semprobe.scoring.options import FILLED, share_of_first
from semprobe.scoring.rating import A_OR_B, YES_OR_NO, Prompt, local_rater
from semprobe.studies.beyond import prompts
from semprobe.studies.study import Scores


def first_shares(score: Scores, key: str, rows: pd.DataFrame) -> pd.Series:
    """The share for the first of each row's two `options`, at the blank of its `sentence`."""
    clozes = [
        Cloze.parse(sentence, option)
        for sentence, options in zip(rows["sentence"], rows["options"], strict=True)
        for option in options.split("|")
    ]
    return pd.Series(share_of_first(score(MODELS[key], clozes, FILLED)), rows.index)


def logprobs(score: Scores, key: str, sentences: pd.Series) -> pd.Series:
    """Of whole sentences, from a causal model."""
    clozes = [Cloze("", "", tidy_spaces(sentence)) for sentence in sentences]
    return pd.Series(score(MODELS[key], clozes, FILLED), sentences.index)


def ratings(
    score: Scores, key: str, statements: pd.Series, prompt: Callable[[str], Prompt]
) -> pd.DataFrame:
    """A column for each point of the scale."""
    rate = local_rater(partial(score, MODELS[key]))
    return rate([prompt(statement) for statement in statements]).set_axis(statements.index)


def inferences(score: Scores, key: str, items: pd.DataFrame) -> Iterable[pd.DataFrame]:
    """`share` is for yes or for A, when the conclusion that `leads` is asked about or put first."""
    for leads, follows in (("first", "second"), ("second", "first")):
        texts = list(zip(items["premise"], items[leads], items[follows], strict=True))
        asked = {
            "yes-no": (YES_OR_NO, [prompts.yes_or_no(key, *each[:2]) for each in texts]),
            "a-b": (A_OR_B, [prompts.a_or_b(key, *each) for each in texts]),
        }
        for name, (method, questions) in asked.items():
            both = score(MODELS[key], questions, method)
            answers = {"share": share_of_first(both), "answered": np.exp(both).sum(axis=1)}
            yield pd.DataFrame(answers, items.index).assign(subject=key, method=name, leads=leads)
