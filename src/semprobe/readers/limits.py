"""How large a user's file may be."""

from pathlib import Path

from semprobe.errors import SemprobeError

MAX_MEGABYTES = 50
MAX_ROWS = 200_000
MAX_CELLS = MAX_MEGABYTES * 1_000_000  # as many as a CSV file within its limit can hold


def check_size(path: Path) -> None:
    if path.stat().st_size > MAX_MEGABYTES * 1e6:
        raise SemprobeError(f"{path} is over the limit of {MAX_MEGABYTES} MB; split it")


def check_rows(path: Path, rows: int) -> None:
    if rows > MAX_ROWS:
        raise SemprobeError(f"{path} is over the limit of {MAX_ROWS:,} rows; split it")


def check_cells(path: Path, cells: int) -> None:
    if cells > MAX_CELLS:
        raise SemprobeError(f"{path} is over the limit of {MAX_CELLS:,} cells; split it")
