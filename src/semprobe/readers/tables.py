"""A user's table, as a spreadsheet or an editor saved it."""

import io
import re
from pathlib import Path

import duckdb
import pandas as pd

from semprobe.errors import SemprobeError

MAX_MEGABYTES = 50


def heading(column: object) -> str:
    """A column's name, less the case and spaces that do not matter."""
    return str(column).strip().lower()


def read_table(path: Path, *, key_column: str) -> pd.DataFrame:
    """Read a CSV or TSV file with every cell as typed, and empty rows left out.

    The header is the first row that names `key_column`; anything above it is a title.
    """
    cells = _read_cells(path)
    cells = cells[cells.map(str.strip).ne("").any(axis=1)]
    is_header = cells.map(heading).eq(key_column).any(axis=1)
    if not is_header.any():
        raise SemprobeError(
            f"{path} has no {key_column!r} column. A header row must name it, every row needs "
            "as many cells as the header, and a cell with a comma, semicolon or quotation mark "
            "must be quoted, as a spreadsheet does"
        )
    table = cells.loc[is_header.idxmax() :]
    table = table.loc[:, table.ne("").any()]
    return table.iloc[1:].set_axis(list(table.iloc[0]), axis=1).reset_index(drop=True)


def _read_cells(path: Path) -> pd.DataFrame:
    if path.stat().st_size > MAX_MEGABYTES * 1e6:
        raise SemprobeError(f"{path} is over the limit of {MAX_MEGABYTES} MB; split it")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise SemprobeError(f"{path} is not UTF-8 text; save it as 'CSV UTF-8'") from error
    try:
        with duckdb.connect() as database:
            cells: pd.DataFrame = database.read_csv(
                # DuckDB would count a line of spaces as a row with too few cells.
                io.StringIO(re.sub(r"(?m)^ +$", "", text)),
                header=False,
                all_varchar=True,
                sample_size=-1,
                # Left to guess, DuckDB may take apostrophes for quotes and # for comments.
                quotechar='"',
                escapechar='"',
                comment="",
            ).df()
    except duckdb.Error as error:
        raise SemprobeError(
            f"cannot read {path} as a table: look for a stray or unclosed quotation mark"
        ) from error
    return cells.astype(object).fillna("")
