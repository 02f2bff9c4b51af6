"""Scores that know nothing of meaning."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from semprobe.scoring.cloze import BLANK

_UNITS = ("second", "minute", "hour", "day", "week", "month", "year")
_TIME_PHRASE = rf"{BLANK}( .*?({'|'.join(_UNITS)})s?)\b"


def time_phrases(sentences: pd.Series) -> pd.DataFrame:
    """Each sentence cut down to its time phrase, with the options that can start one."""
    phrases = sentences.str.extract(_TIME_PHRASE)[0]
    return pd.DataFrame({"sentence": BLANK + phrases + ".", "options": "For|In"})


def of_sentences(sentences: pd.Series) -> dict[str, pd.Series]:
    return {
        "unit": sentences.str.extract(_TIME_PHRASE)[1].map(_UNITS.index),
        "words": sentences.str.count(r"\S+"),
    }


def count_words(sentences: Iterable[str]) -> Counter[str]:
    return Counter(word for sentence in sentences for word in _words(sentence))


def of_properties(items: pd.DataFrame, counts: Counter[str]) -> dict[str, pd.Series]:
    properties = items["property"]
    shared = [
        len(_trigrams(kind) & _trigrams(text)) / len(_trigrams(kind) | _trigrams(text))
        for kind, text in zip(items["kind"], properties, strict=True)
    ]
    return {
        "letters": properties.str.count(r"\w"),
        "frequency": properties.map(
            lambda text: np.log1p([counts[w] for w in _words(text)]).mean()
        ),
        "spelling": pd.Series(shared, items.index),
    }


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _trigrams(text: str) -> set[str]:
    padded = f" {text.lower()} "
    return {padded[at : at + 3] for at in range(len(padded) - 2)}
