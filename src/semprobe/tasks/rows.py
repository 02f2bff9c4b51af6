"""What the commands on a user's own table share: its columns, its models, and naming its rows."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from semprobe.errors import SemprobeError
from semprobe.readers.tables import column, heading
from semprobe.scoring.cache import ScoreCache
from semprobe.scoring.cloze import tidy_spaces
from semprobe.scoring.method import Input, Method, UnscorableError
from semprobe.scoring.models import resolve
from semprobe.scoring.scorer import Scorer


def required_column(items: pd.DataFrame, name: str) -> list[str]:
    cells = column(items, name)
    if cells is None:
        raise SemprobeError(f"the input has no {name!r} column")
    if not cells:
        raise SemprobeError("the input has no rows")
    return cells


def filled_column(items: pd.DataFrame, name: str) -> list[str]:
    cells = [tidy_spaces(cell) for cell in required_column(items, name)]
    if "" in cells:
        raise SemprobeError(f"row {cells.index('') + 1} has no {name}")
    return cells


def refuse_columns(items: pd.DataFrame, added: Collection[str]) -> None:
    for name in items.columns:
        if heading(name) in added:
            raise SemprobeError(f"the input has a column {name!r}, as the output does; rename it")


def row_error(number: int, text: str, cause: object) -> SemprobeError:
    opening = text if len(text) <= 50 else text[:47] + "..."
    return SemprobeError(f"row {number} ({opening!r}): {cause}")


def model_names(model: str | Sequence[str]) -> list[str]:
    names = [str(name) for name in ([model] if isinstance(model, str | Path) else model)]
    if not names or len(set(names)) < len(names):
        raise SemprobeError(f"give one or more models, each once, not {names}")
    return names


def make_scorers(
    model: str | Sequence[str], *, device: str, cache: bool, progress: bool
) -> dict[str, Scorer]:
    """By name as given. Nothing is loaded yet."""
    if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", device):
        raise SemprobeError(f"the device must be auto, cpu, mps, cuda or cuda:N, not {device!r}")
    shared = ScoreCache() if cache else None
    return {
        name: Scorer(resolve(name), cache=shared, device=device, progress=progress)
        for name in model_names(model)
    }


def check_rows(
    scorers: dict[str, Scorer],
    method: Method[Input, Any],
    rows: Sequence[Sequence[Input]],
    texts: Sequence[str],
) -> None:
    """On every model, so that none has spent its time before an error. `texts` quote the rows."""
    for name, scorer in scorers.items():
        try:
            scorer.check(rows, method)
        except UnscorableError as error:
            # Equal inputs may stand in several rows, and be at fault in only one.
            at = next(at for at, row in enumerate(rows) if any(e is error.culprit for e in row))
            cause = f"{error} ({name})" if len(scorers) > 1 else error
            raise row_error(at + 1, texts[at], cause) from error


def one_at_a_time(scorers: dict[str, Scorer]) -> Iterator[tuple[str, Scorer]]:
    """Only one model's weights are in memory."""
    for name, scorer in scorers.items():
        yield name, scorer
        scorer.unload()
