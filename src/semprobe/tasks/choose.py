"""Which option does a model prefer in each blank?"""

import sys
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from semprobe.errors import SemprobeError, SemprobeWarning
from semprobe.readers.tables import column
from semprobe.scoring.cloze import Cloze, tidy
from semprobe.scoring.options import FILLED
from semprobe.scoring.scorer import Scorer
from semprobe.scoring.tokens import as_seen
from semprobe.tasks.rows import (
    check_rows,
    make_scorers,
    one_at_a_time,
    refuse_columns,
    required_column,
    row_error,
)

_ADDED_COLUMNS = ("model", "option", "logprob", "share", "chosen")


def choose(
    items: pd.DataFrame,
    *,
    model: str | Sequence[str],
    options: Sequence[str] = ("for", "in"),
    show_tokens: bool = False,
    device: str = "auto",
    cache: bool = True,
    progress: bool = False,
) -> pd.DataFrame:
    """Score each option in the blank (`___`) of each `sentence`, with masked or causal models.

    `model` is a Hugging Face name or a folder, or a list of them. A filled `options` cell
    (`for|in`) overrides `options` for its row. For each model in turn, the result has one row for
    each sentence and option, in input order: the input's columns, then `model`, `option`,
    `logprob`, `share` and `chosen`. `show_tokens` prints each model's input to standard error.

    Raises SemprobeError, naming the row (counted from 1), before anything is scored.
    """
    refuse_columns(items, _ADDED_COLUMNS)
    rows = clozes_by_row(items, options)
    scorers = make_scorers(model, device=device, cache=cache, progress=progress)
    logprobs = score_options(scorers, rows, show_tokens=show_tokens)
    tables = [choice_table(items, name, rows, scores) for name, scores in logprobs.items()]
    return pd.concat(tables, ignore_index=True)


def clozes_by_row(items: pd.DataFrame, options: Sequence[str]) -> list[list[Cloze]]:
    if isinstance(options, str):
        raise SemprobeError(f"options is one string, {options!r}; give a list of them")
    sentences = required_column(items, "sentence")
    rows = []
    cells = zip(sentences, column(items, "options") or [""] * len(sentences), strict=True)
    for number, (sentence, own) in enumerate(cells, start=1):
        try:
            wanted = _checked_options(own.split("|") if own.strip() else options)
            rows.append([Cloze.parse(sentence, option) for option in wanted])
        except SemprobeError as error:
            raise row_error(number, sentence, error) from error
    if glued := [number for number, row in enumerate(rows, start=1) if _lacks_a_space(row[0])]:
        cause = "a word touches the blank, so the option is joined to it with no space"
        others = f" (and in {len(glued) - 1:,} more rows)" if glued[1:] else ""
        note = row_error(glued[0], sentences[glued[0] - 1], cause + others)
        warnings.warn(str(note), SemprobeWarning, stacklevel=3)
    return rows


def _lacks_a_space(cloze: Cloze) -> bool:
    """Meant in `walk___`, and in scripts that have no spaces. Otherwise it is a slip."""
    return " " in cloze.sentence and (cloze.before[-1:].isalnum() or cloze.after[:1].isalnum())


def score_options(
    scorers: dict[str, Scorer], rows: list[list[Cloze]], *, show_tokens: bool = False
) -> dict[str, list[float]]:
    """By model, the log-probabilities of every row's options, in one list."""
    check_rows(scorers, FILLED, rows, [row[0].sentence for row in rows])
    clozes = [cloze for row in rows for cloze in row]
    numbers = [number for number, row in enumerate(rows, start=1) for _ in row]
    for name, scorer in scorers.items() if show_tokens else ():
        for number, tokens in zip(numbers, scorer.encode(clozes, FILLED), strict=True):
            print(f"{name}, row {number}: {as_seen(scorer.checkpoint, tokens)}", file=sys.stderr)
    return {name: scorer.score(clozes, FILLED) for name, scorer in one_at_a_time(scorers)}


def choice_table(
    items: pd.DataFrame, model: str, rows: list[list[Cloze]], logprobs: list[float]
) -> pd.DataFrame:
    owner = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    scores = pd.Series(logprobs)
    odds = (scores - scores.groupby(owner).transform("max")).apply(np.exp)
    return (
        items.iloc[owner]
        .reset_index(drop=True)
        .assign(
            model=model,
            option=[cloze.option for row in rows for cloze in row],
            logprob=scores,
            share=odds / odds.groupby(owner).transform("sum"),
            chosen=scores.index.isin(scores.groupby(owner).idxmax()),
        )
    )


def _checked_options(options: Sequence[str]) -> list[str]:
    tidied = [tidy(option) for option in options]
    if len(tidied) < 2 or "" in tidied or len(set(tidied)) < len(tidied):
        raise SemprobeError(
            f"the options must be two or more, all different and none empty, not {tidied}; "
            "in a cell, separate them with |"
        )
    return tidied
