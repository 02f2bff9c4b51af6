"""Which rows of a file are titles, headers and data. It may hold several tables, end to end."""

from collections.abc import Set
from dataclasses import dataclass, field
from typing import NamedTuple

from semprobe.readers.rows import Row, ends_sentence, is_value

_MAX_TITLE_LINES = 10
_NEARBY_ROWS = 50


@dataclass(frozen=True)
class Part:
    """One header, and the data under it."""

    header: Row
    rows: list[Row] = field(default_factory=list)


def first_header(rows: list[Row], keys: Set[str]) -> int | None:
    return next((at for at, row in enumerate(rows) if not keys.isdisjoint(row.headings)), None)


def split_at_headers(rows: list[Row], keys: Set[str]) -> list[Part]:
    """The tables in the rows, without their titles. The first header is the first to name a key."""
    if (first := first_header(rows, keys)) is None:
        return []
    title = [row for row in rows[:first] if not _only_numbers_columns(row)]
    _check_title(title, rows[first])
    parts = [Part(rows[first])]
    names = {*keys, *rows[first].headings} - {""}
    for at, row in enumerate(rows[first + 1 :], start=first + 1):
        above = parts[-1]
        if names.isdisjoint(row.headings):
            above.rows.append(row)
            continue
        if above.rows and _only_numbers_columns(above.rows[-1]):
            above.rows.pop()
        elif not _is_header(rows, at, above, names, keys):
            above.rows.append(row)
            continue
        _drop_title(above, title, keys)
        parts.append(Part(row))
        names |= set(row.headings) - {""}
    return parts


def _only_numbers_columns(row: Row) -> bool:
    """An older Qualtrics export has V1, V2, ... above its header."""
    return row.headings[:2] == ["v1", "v2"]


def _is_header(rows: list[Row], at: int, above: Part, names: Set[str], keys: Set[str]) -> bool:
    """Whether a row that holds some of the `names` of columns is a header. Refuse if in doubt."""
    row, headings, earlier = rows[at], rows[at].headings, above.header.headings
    named = [place for place in row.filled if headings[place] in names]
    others = [place for place in row.filled if headings[place] not in names]
    shared = len({headings[place] for place in named})
    key = next((place for place in named if headings[place] in keys), None)
    is_wider = row.filled[-1] >= len(earlier)
    is_in_place = not is_wider and all(headings[place] == earlier[place] for place in named)

    # Right under its header, Qualtrics describes each column, at times by the column's own name.
    if others and not above.rows and (is_in_place or (not is_wider and len(others) > shared)):
        return False
    # Beside values, a name is a value too, as when a parameter that was not set is saved so.
    # Only a header that is mostly known may go on to columns such as "1" or "How sure?".
    if values := _places_of_values(rows, at, others, keys):
        return key is not None and not is_in_place and shared > len(others) and values[0] > named[0]
    if key is None:
        if shared > max(1, len(others)):
            raise row.error(
                f"looks like a second header, but has no {either(keys)} column; "
                "name its columns as in the first, or delete the row"
            )
        return False
    if shared > 1 or is_wider:
        return True

    # Only a key's name is left. Among sentences or numbers it is a heading; among words, a word.
    earlier_key = next(place for place, name in enumerate(earlier) if name in keys)
    is_lone = len(row.filled) == 1
    beside = [each.cell(earlier_key) for each in above.rows[:1]]
    beside += ["".join(each.cells) if is_lone else each.cell(key) for each in rows[at + 1 : at + 2]]
    if all(map(is_value, beside)):
        return True
    if any(map(is_value, beside)) or len(row.cells) == 1:
        raise row.error(
            "may be a second header or a row. If it is a header, save each table as its own "
            "file; if it is a row, number the rows in a column of their own"
        )
    return False


def _places_of_values(rows: list[Row], at: int, places: list[int], keys: Set[str]) -> list[int]:
    """Which of a row's cells look like data, or are also found in their column's data nearby."""
    cells = rows[at].cells
    if values := [place for place in places if is_value(cells[place])]:
        return values
    nearby = rows[max(at - _NEARBY_ROWS, 0) : at + _NEARBY_ROWS] if places else []
    data = [row for row in nearby if row.cells != cells and keys.isdisjoint(row.headings)]
    return [place for place in places if any(row.cell(place) == cells[place] for row in data)]


def _check_title(title: list[Row], header: Row) -> None:
    """Refuse rows above the first header that may be data, whose own header is missing or wrong."""
    lines = [row for row in title if not row.cells[0].startswith("#")]
    with_cells = [row for row in lines if len(_shape(row).starts) > 1]
    if with_cells[1:] or any(2 * len(row.filled) > len(header.filled) for row in with_cells):
        doubtful = with_cells
    elif lines[_MAX_TITLE_LINES:]:
        doubtful = lines
    elif lines and len(header.filled) == 1:
        is_set_off = len(lines) == 1 or header.number > lines[-1].number + 1
        doubtful = [row for row in lines if _shape(row).is_sentence or not is_set_off]
    else:
        doubtful = []
    if doubtful:
        raise doubtful[0].error(
            "looks like data, but stands above the header; give it a header with the same names, "
            "or delete it if it is a title"
        )


def _drop_title(above: Part, first_title: list[Row], keys: Set[str]) -> None:
    """Take the next table's title off the end of the rows `above`, if the first table had one."""
    title_shapes = {_shape(row) for row in first_title}
    end = len(above.rows)
    while end and ((shape := _shape(above.rows[end - 1])) in title_shapes or not shape.starts[1:]):
        end -= 1
    data_shapes = {_shape(row) for row in above.rows[: end or 1]}
    # A row may stop short after its sentence.
    key_places = [place for place, name in enumerate(above.header.headings) if name in keys]
    data_shapes |= {_Shape((place,), is_sentence=True) for place in key_places}

    for dropped, row in enumerate(reversed(above.rows[end:])):
        is_repeated = any(row.cells == each.cells for each in first_title)
        is_title_due = dropped < len(first_title)
        is_like_data = _shape(row) in data_shapes
        if is_repeated or (is_title_due and not is_like_data):
            above.rows.pop()
        elif is_like_data and (dropped or not is_title_due or _shape(row).is_sentence):
            return
        else:
            raise row.error(
                "may be a row, or the title of the table below. If it is a title, delete it; "
                "if it is a row, save each table as its own file"
            )


class _Shape(NamedTuple):
    starts: tuple[int, ...]  # the places where a row's cells start
    is_sentence: bool  # its last cell


def _shape(row: Row) -> _Shape:
    first, *later = row.filled
    # The comma in "Study 2, March" starts no cell.
    starts = (first, *(place for place in later if not row.cells[place].startswith(" ")))
    last = row.cells[row.filled[-1]]
    return _Shape(starts, ends_sentence(last) or "___" in last)


def either(keys: Set[str]) -> str:
    return " or ".join(map(repr, sorted(keys)))
