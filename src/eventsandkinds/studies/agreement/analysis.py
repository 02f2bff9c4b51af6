"""Every model and method against people: over items, as planned, and over their groups."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from functools import partial
from itertools import combinations
from typing import Any

import pandas as pd

from eventsandkinds.analysis.reliability import split_half
from eventsandkinds.entries import Entries, named
from eventsandkinds.planned import SEED, bootstrap
from eventsandkinds.studies.agreement import jackknife
from eventsandkinds.studies.agreement.boards import Board, boards
from eventsandkinds.study import Needed
from semprobe.scoring.models import MODELS
from semprobe.stats.arrays import Vector
from semprobe.stats.bootstrap import interval

_Rows = list[dict[str, Any]]
_Drawn = Mapping[tuple[str | None, str], Vector]


def analyse(seen: Entries, needed: Needed) -> dict[str, pd.DataFrame]:
    found = [board_tables(board) for board in boards(seen, needed)]
    return {name: pd.concat([each[name] for each in found], ignore_index=True) for name in found[0]}


def board_tables(board: Board) -> dict[str, pd.DataFrame]:
    people, entries = board.people, board.signed_entries()
    drawn = {key: bootstrap().of_correlation(scores, people) for key, scores in entries.items()}
    agreement = [named(*key) | {"n": entries[key].count()} | interval(drawn[key]) for key in drawn]
    grouped: _Rows = []
    grouped_differences: _Rows = []
    for part, groups, correlate in _parts(board):
        own = {key: correlate(scores, people, groups) for key, scores in entries.items()}
        size = {"n": groups.nunique()}
        grouped += [
            {"part": part} | named(*key) | size | jackknife.interval_of_r(rs)
            for key, rs in own.items()
        ]
        grouped_differences += [
            {"part": part} | row for row in _differences(own, jackknife.interval)
        ]
    combine = None if board.combine is None else board.combine.to_numpy()
    ceiling = split_half(board.answers, board.surveys, seed=SEED, combine=combine)
    sizes = {"n": len(people), "answers_per_item": board.answers.count().mean()}
    tables = {
        "beyond_agreement": agreement,
        "beyond_differences": _differences(drawn, interval),
        "beyond_ceilings": [sizes | asdict(ceiling)],
        "agreement_correlations": grouped,
        "agreement_differences": grouped_differences,
    }
    found = {
        name: pd.DataFrame({"board": board.name} | row for row in rows)
        for name, rows in tables.items()
    }
    return found | {"beyond_agreement": found["beyond_agreement"].rename(columns={"estimate": "r"})}


def _parts(board: Board) -> Iterator[tuple[str, pd.Series, Callable[..., Vector]]]:
    groups = board.groups
    yield "all", groups, jackknife.correlations
    if board.in_half is not None:
        yield "without-in-half", groups[~board.in_half], jackknife.correlations
        yield "between", groups, jackknife.between
        yield "within", groups, jackknife.within
        yield "length-held", groups, partial(jackknife.partial, held=board.entries[None, "words"])


def _differences(drawn: _Drawn, summarise: Callable[[Vector], dict[str, float]]) -> _Rows:
    # A model that a user has added is on the board, but in no finding.
    ours = {str(named(*key)["entry"]): rs for key, rs in drawn.items() if key[0] in (None, *MODELS)}
    return [
        {"entry": one, "other": other} | summarise(ours[one] - ours[other])
        for one, other in combinations(sorted(ours), 2)
    ]
