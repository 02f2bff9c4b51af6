"""Qualtrics CSV exports."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from semprobe.errors import SemprobeError


@dataclass(frozen=True)
class QualtricsExport:
    questions: dict[str, str]  # the text that people saw, by column name
    answers: pd.DataFrame  # one row for each respondent, every cell as text


def is_import_ids(row: pd.Series) -> bool:
    return bool(row.str.startswith('{"ImportId"').all())


def read_qualtrics(path: Path) -> QualtricsExport:
    """Read an export with Qualtrics' three header rows: names, questions and import ids."""
    rows = pd.read_csv(path, dtype=str, keep_default_na=False)
    if len(rows) < 2 or not is_import_ids(rows.iloc[1]):
        raise SemprobeError(f"{path} is not a Qualtrics export: its third row has no import ids")
    questions = dict(zip(rows.columns, rows.iloc[0], strict=True))
    return QualtricsExport(questions, rows.iloc[2:].reset_index(drop=True))
