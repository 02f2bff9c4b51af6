"""Putting sentences to one model. Each function keeps the index of the rows that it is given."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit

from semprobe.scoring.cloze import Cloze, tidy_spaces
from semprobe.scoring.models import MODELS
from semprobe.scoring.options import FILLED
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
    first, second = np.reshape(score(MODELS[key], clozes, FILLED), (-1, 2)).T
    return pd.Series(expit(first - second), rows.index)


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
            one, other = np.transpose(score(MODELS[key], questions, method))
            answers = {"share": expit(one - other), "answered": np.exp(np.logaddexp(one, other))}
            yield pd.DataFrame(answers, items.index).assign(subject=key, method=name, leads=leads)
