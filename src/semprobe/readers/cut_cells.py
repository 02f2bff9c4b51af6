"""Finds text that was cut into two cells, because it held a separator and was not quoted."""

import re
from collections.abc import Set
from dataclasses import dataclass, replace
from itertools import takewhile

from semprobe.readers.headers import Part
from semprobe.readers.rows import Row, ends_sentence, heading

_AFTER_SPACE = re.compile(r" +\S")
_SAMPLED_ROWS = 100


@dataclass(frozen=True)
class _Column:
    is_key: bool
    holds_sentences: bool  # most of its cells end as sentences do
    is_spaced: bool  # its cells usually start with a space


def whole_lines(part: Part) -> Part:
    """In a text file with one column, a separator in an unquoted line is only text."""
    if len(part.header.cells) > 1:
        return part
    rows = [
        replace(row, cells=[row.typed]) if row.typed and not row.typed.startswith('"') else row
        for row in part.rows
    ]
    return Part(part.header, rows)


def nameless_places(part: Part) -> list[int]:
    """The columns with no heading, other than a first one of row numbers, as pandas and R write."""
    places = [place for place, name in enumerate(part.header.headings) if not name]
    has_row_numbers = places[:1] == [0] and all(row.cells[0].isdigit() for row in part.rows)
    return places[1:] if has_row_numbers else places


def refuse_cut_cells(part: Part, keys: Set[str]) -> None:
    width = len(part.header.cells)
    columns = [_describe(part, place, keys) for place in range(width)]
    of_text = [at for at, each in enumerate(columns[:-1]) if each.is_key or each.holds_sentences]
    nameless = nameless_places(part)
    # A cut adds a cell, so a row that was cut and still fits its header had stopped short.
    has_short_rows = any(len(row.cells) < width for row in part.rows)
    for row in part.rows:
        if any(cell.strip() for cell in row.cells[width:]):
            raise row.error(
                f"has more cells than its header: {_remedy(row)}. "
                "If two files were joined in this line, put a line break between them"
            )
        # Text under no name may have been pushed there by a cut anywhere before it.
        pushed_to = max((place for place in nameless if row.cell(place).strip()), default=0)
        unquoted = [place for place in of_text if _is_unquoted_after(row, place)]
        for place in sorted({*range(pushed_to), *unquoted}):
            is_pushed = place < pushed_to
            if _is_cut(row, place, columns, is_likely=is_pushed or has_short_rows):
                rest = row.cells[place + 1][:50]
                otherwise = "name every column" if is_pushed else "put it in quotation marks"
                raise row.error(
                    f"has {rest!r}, which seems cut from the cell before it: {_remedy(row)}. "
                    f"If it is a cell of its own, {otherwise}"
                )


def _describe(part: Part, place: int, keys: Set[str]) -> _Column:
    name = part.header.cells[place]
    cells = [row.cell(place) for row in part.rows[:_SAMPLED_ROWS]]
    filled = [cell for cell in cells if cell.strip() and heading(name)]
    is_always_spaced = len(filled) > 1 and all(map(_AFTER_SPACE.match, filled))
    return _Column(
        is_key=heading(name) in keys,
        holds_sentences=2 * sum(map(ends_sentence, filled)) > len(cells),
        is_spaced=is_always_spaced or _AFTER_SPACE.match(name) is not None,
    )


def _is_unquoted_after(row: Row, place: int) -> bool:
    """Whether a bare comma or semicolon parts this cell from the next. No sentence holds a tab."""
    joined = f"{row.cell(place)}{row.separator}{row.cell(place + 1)}"
    return row.separator in (",", ";") and joined in row.typed


def _is_cut(row: Row, place: int, columns: list[_Column], *, is_likely: bool) -> bool:
    """Running text stops short of its end, and the next cell reads as the rest of it."""
    column, next_column = columns[place : place + 2]
    text, rest = row.cell(place), row.cell(place + 1)
    if not next_column.is_spaced:  # there may be several cuts, as in "Bo, sadly, ran."
        rest += "".join(takewhile(_AFTER_SPACE.match, row.cells[place + 2 :]))
    is_running_text = " " in text.strip() or (column.is_key and text.isalpha())
    if not is_running_text or not rest.strip() or ends_sentence(text):
        return False
    if _AFTER_SPACE.match(rest):
        return ends_sentence(rest) or (is_likely and not next_column.is_spaced)
    if text[-1].isdigit() and re.match(r"\d+ \w", rest):  # as in "ran 1,000 m"
        return True
    is_out_of_place = column.holds_sentences and not next_column.holds_sentences
    return is_out_of_place and rest[0].islower() and ends_sentence(rest)


def _remedy(row: Row) -> str:
    if not row.typed:
        return "join the two cells"
    return f"a cell that holds a {row.separator!r} must be quoted, as a spreadsheet does"
