"""The authors' Qualtrics exports."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from semprobe.errors import SemprobeError
from semprobe.readers.answers.qualtrics import is_import_ids


@dataclass(frozen=True)
class QualtricsExport:
    questions: dict[str, str]  # the text that people saw, by column name
    answers: pd.DataFrame  # one row for each respondent, every cell as text


def read_qualtrics(path: Path) -> QualtricsExport:
    """Read an export with Qualtrics' three header rows: names, questions and import ids."""
    rows = pd.read_csv(path, dtype=str, keep_default_na=False)
    if len(rows) < 2 or not is_import_ids(rows.iloc[1]):
        raise SemprobeError(f"{path} is not a Qualtrics export: its third row has no import ids")
    questions = dict(zip(rows.columns, rows.iloc[0], strict=True))
    return QualtricsExport(questions, rows.iloc[2:].reset_index(drop=True))
