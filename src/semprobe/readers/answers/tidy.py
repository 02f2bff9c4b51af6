"""A tidy table: a row for each answer."""

from collections import defaultdict

import pandas as pd

from semprobe.errors import SemprobeError
from semprobe.readers.answers.cells import VAGUE_NAMES, as_rows, name_columns, name_in
from semprobe.readers.answers.raw import TIDY, Answer, Cells, Hints, LeftOut, Run
from semprobe.readers.tables import column, heading

_QUESTION_COLUMNS = ("question", "task")
_FEW = 10  # a column of words with no more values than this may say what was asked


def from_tidy(table: pd.DataFrame, file: str, hints: Hints) -> list[Answer]:
    rows, headings = as_rows(table), [heading(name) for name in table.columns]
    hints.check_columns(headings)
    naming = _name_columns(headings, hints)
    about = [hints.column("item"), "sentence", hints.column("condition"), "cue"]
    used = [*naming, hints.column("response"), *about, heading(hints.control or "")]
    for name in filter(None, used):
        column(table, name)  # refuses a heading that is there twice
    if not rows or not set(about[:2]) & set(headings):
        raise SemprobeError("it needs rows with an 'item' or a 'sentence'; see --item-column")
    others = [name for name in headings if name and name not in used]
    asking = [name for name in others if _may_be_question(name, {row[name] for row in rows})]

    by_name = defaultdict(list)
    for number, row in enumerate(rows, start=1):
        name = _name(row, naming[0], hints) if naming else ""
        if naming and not name and row[hints.column("response")].strip():
            hint = "; if cells were merged, give each row its own" * (number > 1)
            raise SemprobeError(f"row {number} has no participant{hint}")
        by_name[name].append((number, row))

    answers = []
    for name, own in by_name.items():
        first, names = own[0][0], {each: _name(own[0][1], each, hints) for each in naming}
        marks = frozenset(tuple(sorted(row.items())) for _, row in own if name)
        run = Run(file, TIDY, f"row {first}", {k: v for k, v in names.items() if v}, marks=marks)
        for number, row in own:
            answer = Answer(run, f"row {number}", row[hints.column("response")], hints.about(row))
            answer.question = ", ".join(f"{each} {row[each]}" for each in asking)
            answer.trial = "\t".join(row[each] for each in others)
            if "role" in others and heading(row["role"]) in ("filler", "practice"):
                answer.left_out = LeftOut.FILLER
            answers.append(answer)
    return answers


def _name_columns(headings: list[str], hints: Hints) -> list[str]:
    found = name_columns(headings, hints)
    if hints.participant is not None:
        return found
    if plain := [each for each in found if each not in VAGUE_NAMES]:
        return plain
    raise SemprobeError(
        "it has no 'participant' column. Say which column names the person, as in "
        f"--participant-column {found[0] if found else 'NAME'}; "
        "or, if each file is one person, give --participant-column ''"
    )


def _name(row: Cells, name: str, hints: Hints) -> str:
    return row[name].strip() if hints.participant else name_in(row, name)


def _may_be_question(name: str, values: set[str]) -> bool:
    is_words = any(character.isalpha() for value in values - {"NA"} for character in value)
    return name in _QUESTION_COLUMNS or (is_words and 1 < len(values) <= _FEW)
