"""The rows of a CSV or TSV file: its separator, its quotation marks, and where each row ends."""

import csv
import io
import re
from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from semprobe.readers.limits import MAX_CELLS
from semprobe.readers.rows import Row, ends_sentence, heading, is_value

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_RUN_ON = re.compile(r'\ufeff|[.!?…。！？]["”]*[a-zA-Z]')
_HOW_TO_QUOTE = 'write a cell such as "Hi," she said as """Hi,"" she said", or use an .xlsx file'

csv.field_size_limit(MAX_CELLS)  # jsPsych may save a whole image in a cell


@dataclass(frozen=True)
class _Dialect:
    separator: str
    has_quoting: bool = True
    is_spaced: bool = False  # as in: 1, "A sentence."

    def read(self, lines: Iterator[str], *, strict: bool) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.has_quoting else csv.QUOTE_NONE,
            skipinitialspace=self.is_spaced,
            strict=strict,
        )

    def split(self, typed: str) -> list[str] | None:
        """The cells of one row, or None if a quotation mark in it is stray or unclosed."""
        if '"' not in typed and not self.is_spaced:
            return typed.split(self.separator)
        with suppress(csv.Error):
            return next(self.read(iter([typed]), strict=True))
        with suppress(csv.Error):
            unpadded = re.sub(f'" +(?=[{self.separator}]|$)', '"', typed)
            return next(self.read(iter([unpadded]), strict=True))
        return None

    def typed_rows(self, text: str) -> Iterator[tuple[int, str]]:
        """Each filled row as it was typed, with the number of its first line."""
        lines, number = io.StringIO(text), 1
        start = 0
        for cells in self.read(lines, strict=False):
            typed, start = text[start : lines.tell()], lines.tell()
            if "".join(cells).strip():
                yield number, typed.removesuffix("\n")
            number += typed.count("\n")


def read_rows(text: str, keys: Set[str], *, max_rows: int) -> list[Row]:
    """Split a text into rows, of which a header names one of the `keys`. Stop after `max_rows`."""
    text = re.sub(r"(?m)^\ufeff+", "", text)  # each of several joined files may start with one
    dialect = _find_dialect(text, keys, max_rows)
    rows: list[Row] = []
    header: list[str] = []  # the latest
    for number, line in islice(dialect.typed_rows(text), max_rows):
        for typed, cells in _part_from_header(line, dialect, header, keys):
            row = Row(number, cells or typed.split(dialect.separator), typed, dialect.separator)
            if header and (cells is None or len(cells) == 1):
                _refuse_other_separator(row, keys)
            if cells is None and (header or "\n" in typed):  # a title may hold anything
                raise row.error(f"has a stray or unclosed quotation mark; {_HOW_TO_QUOTE}")
            if _has_only_names(row.cells, keys) or (not header and _names_key(row.cells, keys)):
                header = row.cells
            rows.append(row)
    _refuse_swallowed_rows(rows)
    return rows


def _names_key(cells: list[str], keys: Set[str]) -> bool:
    return any(heading(cell) in keys for cell in cells)


def _has_only_names(cells: list[str], keys: Set[str]) -> bool:
    return not any(map(is_value, cells)) and _names_key(cells, keys)


def _split_plainly(line: str, separator: str) -> list[str]:
    return line.replace('"', "").rstrip("\n").split(separator)


def first_names(text: str) -> set[str]:
    """The headings in the first line, for a table that has no key column."""
    line = text.lstrip().partition("\n")[0]
    cells = _split_plainly(line, max(_SEPARATORS, key=line.count))
    return {heading(cell) for cell in cells} - {""}


def _find_dialect(text: str, keys: Set[str], max_rows: int) -> _Dialect:
    """The separator is the one that sets a key column's name apart in the header."""
    headers = (
        (line, separator)
        for line in islice(io.StringIO(text), max_rows)
        for separator in _SEPARATORS
        if separator in line and _names_key(_split_plainly(line, separator), keys)
    )
    header, separator = next(headers, ("", ","))
    # That line may be a title, such as "Sentence, second draft".
    if " " in header and (second := next(headers, None)) and " " not in second[0]:
        header, separator = second
    if separator == "\t":
        return _Dialect(separator, has_quoting=_quotes_between_tabs(text, header))
    # In running text too a quotation may follow a comma and a space, but not after single words.
    is_spaced = f'{separator} "' in text and (
        f"{separator} " in header or bool(re.search(rf'(?m)^(\S*[{separator}] )+"[^"]', text))
    )
    return _Dialect(separator, is_spaced=is_spaced)


def _quotes_between_tabs(text: str, header: str) -> bool:
    """Some programs quote nothing between tabs, so that a quotation mark is only text."""
    table, quoting = text[text.index(header) :], _Dialect("\t")
    tabs = {line.count("\t") for line in io.StringIO(table) if '"' in line}
    # A doubled mark shows quoting, and a byte-order mark a join that may only look like a stray.
    if '"' in header or '""' in table or "\ufeff" in table or tabs != {header.count("\t")}:
        return True
    return all(quoting.split(typed) for _, typed in quoting.typed_rows(table))


def _part_from_header(
    typed: str, dialect: _Dialect, header: list[str], keys: Set[str]
) -> list[tuple[str, list[str] | None]]:
    """Part a file's last row from the next file's header, where no line break was between them."""
    cells = dialect.split(typed)
    if not header or (cells and len(cells) <= len(header) and not _RUN_ON.search(typed)):
        return [(typed, cells)]
    names = "|".join(re.escape(name) for cell in header if (name := heading(cell)))
    for start in re.finditer(rf'(?i)(?=\ufeff|"?({names})"?([{dialect.separator}]|$))', typed):
        last, following = typed[: start.start()], typed[start.start() :].lstrip("\ufeff")
        before, after = dialect.split(last), dialect.split(following)
        if not (last and before and after and _has_only_names(after, keys)):
            continue
        # The full stop of "data.response" ends no sentence.
        after_sentence = ends_sentence(before[-1]) and not re.fullmatch(r"[!-~]*|.* ", before[-1])
        is_marked = after_sentence or typed[start.start()] == "\ufeff"
        # Without a value, "id," or "sub_" may be the start of a wider header.
        is_data = any(map(is_value, before)) or last[-1].isalnum() or last[-1] == '"'
        is_full_row = is_data and len(before) == len(header) and len(after) > 1
        if is_full_row or (is_marked and len(before) <= len(header)):
            return [(last, before), (following, after)]
    return [(typed, cells)]


def _refuse_other_separator(row: Row, keys: Set[str]) -> None:
    for separator, name in _SEPARATORS.items():
        cells = _split_plainly(row.typed, separator)
        if separator != row.separator and cells[1:] and _has_only_names(cells, keys):
            raise row.error(
                f"is a header with {name} between its cells, and the table above has "
                f"{_SEPARATORS[row.separator]}; save them alike, or as two files"
            )


def _refuse_swallowed_rows(rows: list[Row]) -> None:
    """A quotation that opens in one row and closes in a later one makes one cell of them all."""
    widths = {len(row.cells) for row in rows}
    several_lines = [row for row in rows if "\n" in row.typed]
    for row in several_lines:
        lines = [line for line in row.typed.split("\n") if line.strip()]
        if len(row.cells) == 1:
            # No separator tells rows from a passage, but a lone passage among sentences is odd.
            is_odd = len(several_lines) == 1 and len(rows) > 2 and len(lines) > 2
            are_rows = is_odd and all(map(ends_sentence, lines))
        else:
            # A comma in running text has a space after it, and one between cells has none.
            separators = re.compile(f"[{row.separator}](?! )")
            like_rows = sum(len(separators.split(line)) in widths - {1} for line in lines)
            has_cells = any("\n" in cell and separators.search(cell) for cell in row.cells)
            are_rows = has_cells and 2 * like_rows > len(lines) > 1
        if are_rows:
            end = row.number + row.typed.count("\n")
            raise row.error(
                f"opens a quotation that closes only in line {end}, which makes one cell of what "
                f"look like {len(lines)} rows. If they are rows, {_HOW_TO_QUOTE}. "
                "If they are one text, put it on one line"
            )
