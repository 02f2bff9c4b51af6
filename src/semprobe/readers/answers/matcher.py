"""The one matcher: who gave each raw answer, to which item, and with what value."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace

import pandas as pd

from semprobe.errors import SemprobeError
from semprobe.readers.answers import participants
from semprobe.readers.answers.account import (
    Account,
    account_for,
    private_notes,
    public_notes,
    tally,
)
from semprobe.readers.answers.formats import check_columns, raw_answers
from semprobe.readers.answers.questions import keep_one_question
from semprobe.readers.answers.raw import Answer, Hints, LeftOut, Run
from semprobe.readers.answers.sentences import find_items
from semprobe.readers.answers.values import Values
from semprobe.readers.design import Design


@dataclass(frozen=True)
class People:
    choices: pd.DataFrame  # participant, the item's `row`, and chose_first or, with a scale, rating
    account: Account
    notes: list[str]  # they name no person and no file
    private_notes: list[str]  # for the terminal, never for a report


def match_people(
    design: Design, tables: Mapping[str, pd.DataFrame], hints: Hints | None = None
) -> People:
    """Count each row of the `tables`, or leave it out for a reason. Messages use their keys."""
    hints = replace(hints or Hints(), control=design.control)
    check_columns(tables.values(), hints)
    answers = [
        answer
        for file, table in tables.items()
        for answer in raw_answers(table, file, hints, design.scale)
    ]
    runs = list(dict.fromkeys(answer.run for answer in answers))
    participants.leave_out_copies(runs)
    participants.leave_out_inattentive(runs)
    for answer in answers:
        answer.left_out = answer.run.left_out or answer.left_out
        if answer.about.is_filler and not answer.left_out:
            answer.left_out = LeftOut.FILLER

    rows, examples = find_items(design, [answer for answer in answers if not answer.left_out])
    reader = Values(design, hints.codes, rows)
    keep_one_question(design, rows, reader, hints.question)
    values = _read_values(rows, reader)

    seen: dict[Run, set[Hashable]] = defaultdict(set)
    item_ids = list(design.items["item_id"])
    for answer in values:
        seen[answer.run].add(item_ids[rows[answer]])
    people = participants.find_people(answers, dict(seen), hints)

    outcome = "rating" if design.scale else "chose_first"
    counted = pd.DataFrame(
        [(people[answer.run], rows[answer], value) for answer, value in values.items()],
        columns=["participant", "row", outcome],
    ).astype({outcome: float if design.scale else bool})
    account = account_for(design, answers, rows, counted)
    private = [*private_notes(runs, people, counted), *examples]
    if counted.empty:
        raise SemprobeError(" ".join([f"no answer can be counted. {account}", *private[:3]]))
    notes = list(public_notes(design, runs, people, counted))
    if design.scale and (by_position := sum(map(reader.is_by_position, values))):
        words = "[rating is a button's position|ratings are buttons' positions]"
        notes.append(tally(by_position, f"{words}, of which the first is {design.scale[0]}."))
    return People(counted, account, notes, private)


def _read_values(rows: Mapping[Answer, int], reader: Values) -> dict[Answer, float]:
    values = {}
    for answer, row in rows.items():
        if answer.left_out:
            continue
        if (value := reader.read(answer, row)) is None:
            answer.left_out = LeftOut.EMPTY
        else:
            values[answer] = value
    reader.refuse_doubtful_ratings(values)
    return values
