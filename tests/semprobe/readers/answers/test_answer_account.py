"""In any file, every answer is counted once for its person and item, or left out for a reason."""

import json
import random
from collections import Counter

import pandas as pd
import pytest
from programs import BUTTON, ID, STATUS, as_csv, export, jspsych_csv, run_of, submission

from semprobe.errors import SemprobeError
from semprobe.readers.answers.formats import read_response_file
from semprobe.readers.answers.matcher import match_people
from semprobe.readers.answers.raw import LeftOut
from semprobe.readers.design import read_design

ITEMS = pd.DataFrame(
    {"item": item, "condition": condition, "sentence": f"Ana's half-{noun}, then, {verb} here."}
    for item, noun in enumerate(["cat", "dog", "owl"], start=1)
    for condition, verb in (("good", "isn't"), ("bad", "aren't"))
)
DESIGN = read_design(ITEMS, [], None, (-3, 3))
POINTS = [str(point) for point in range(-3, 4)]
FILLER = "Bo sat down."


def typeset(text, draw):
    for plain, forms in (("'", "'’‘"), ("-", "-‑–"), (" ", " \xa0")):
        text = text.replace(plain, draw.choice(forms))
    return draw.choice(["{}", "<b>{}</b>", "{}\u200e", " {} "]).format(text)


def trials_of(answers, draw):
    """Each trial's item, condition, sentence and answer. A filler has the first item's name."""
    trials = [
        (row // 2 + 1, ITEMS["condition"][row], typeset(ITEMS["sentence"][row], draw), answer)
        for row, answer in answers.items()
    ]
    return [*trials, (1, "good", FILLER, "3")]


# Each gives one person's file, and the rows in it.
def tidy(name, answers, draw):
    rows = [("participant", "item", "condition", "sentence", "response")]
    rows += [(name, *said, typeset(point, draw)) for *said, point in trials_of(answers, draw)]
    order = draw.sample(range(5), 5)
    return as_csv([[row[at] for at in order] for row in rows]), len(rows) - 1


def survey(name, answers, draw):
    header = "semprobe_format,survey,participant,started,trial,kind,item,condition,sentence,"
    header += "response,left,right,expected,scale,trials,finished"
    trials = trials_of(answers, draw)
    rows = [
        (2, "s1", name, "today", at, "item", *trial, "", "", "", "'-3-3", len(trials), "yes")
        for at, trial in enumerate(trials, start=1)
    ]
    return as_csv([header.split(","), *rows]), len(rows)


def qualtrics(name, answers, draw):
    cells = [typeset(answers.get(row, ""), draw) for row in ITEMS.index]
    rows = [("IP Address", name, *cells), ("Survey Preview", f"{name}_test", *["0"] * len(cells))]
    return export(DESIGN, *rows, columns=[STATUS, ID]), 2 * len(cells)


def _run(name, answers, draw):
    trials = [
        BUTTON
        | {"item": item, "condition": condition, "stimulus": sentence, "choices": POINTS}
        | {"response": POINTS.index(answer) if answer else None}
        for item, condition, sentence, answer in trials_of(answers, draw)
    ]
    run = run_of(*trials, subject_id=name)
    return [trial | {"time_elapsed": 900 * trial["trial_index"]} for trial in run]


def jspsych_as_csv(name, answers, draw):
    return jspsych_csv(run := _run(name, answers, draw)), len(run)


def jspsych_as_json(name, answers, draw):
    return json.dumps(run := _run(name, answers, draw)), len(run)


def pcibex(name, answers, draw):
    trials = [
        (text, f"Scale,a,Choice,{point or 'NA'}") for *_, text, point in trials_of(answers, draw)
    ]
    return submission(int(name[1:]) + 1, *trials, name=name), 3 * (len(trials) + 1)


FORMATS = [tidy, survey, qualtrics, jspsych_as_csv, jspsych_as_json, pcibex]


def study(write, draw):
    """Its files' texts, the rows in them, and each true answer as (person, row, rating)."""
    truth, saved = [], []
    for person in range(draw.randint(2, 5)):
        rows = draw.sample(list(ITEMS.index), draw.randint(2, len(ITEMS)))
        answers = {row: draw.choice([*POINTS, ""]) for row in rows} | {rows[0]: "1"}
        truth += [(f"p{person}", row, int(point)) for row, point in answers.items() if point]
        saved.append(write(f"p{person}", answers, draw))
    texts = [text for text, _ in saved]
    if draw.random() < 0.5:
        texts = ["".join(draw.choice(["", "\ufeff"]) + text for text in texts)]
    if draw.random() < 0.3:  # someone's file was downloaded twice
        saved.append(saved[0])
        texts.append(saved[0][0])
    return texts, sum(rows for _, rows in saved), truth


def read(folder, texts, draw):
    tables = {}
    for number, text in enumerate(texts):
        path = folder / f"{number}.txt"
        path.write_bytes(text.encode(draw.choice(["utf-8", "utf-16"])))
        tables[path.name] = read_response_file(path)
    people = match_people(DESIGN, tables)
    account = people.account
    assert account.counted == len(people.choices)
    assert account.counted + sum(account.left_out.values()) == account.read
    assert sum(account.empty.values()) == account.left_out.get(LeftOut.EMPTY, 0)
    return account, Counter(people.choices.itertuples(index=False, name=None))


@pytest.mark.parametrize("write", FORMATS)
def test_a_file_as_it_is_really_saved_gives_each_answer_once(tmp_path, write):
    for seed in range(30):
        draw = random.Random(seed)
        texts, rows, truth = study(write, draw)
        account, counted = read(tmp_path, texts, draw)
        assert (counted, account.read) == (Counter(truth), rows), f"seed {seed}"


def mangled(text, draw):
    lines = text.splitlines(keepends=True)
    at = draw.randrange(len(lines))
    return draw.choice(
        [
            text[: draw.randrange(len(text) // 2, len(text))],
            "".join(lines[:at] + lines[at + 1 :]),
            "".join(lines[: at + 1] + lines[at:]),
            text.replace("cat", "cow", 1),
            text.replace("bad", "good", 1),
        ]
    )


@pytest.mark.parametrize("write", FORMATS)
def test_a_damaged_file_is_refused_or_gives_no_answer_that_was_not_given(tmp_path, write):
    outcomes = Counter()
    for seed in range(60):
        draw = random.Random(seed)
        (first, *others), _, truth = study(write, draw)
        try:
            _, counted = read(tmp_path, [mangled(first, draw), *others], draw)
        except SemprobeError:
            outcomes["refused"] += 1
            continue
        outcomes["read"] += 1
        assert not counted - Counter(truth), f"seed {seed}"
    assert outcomes["read"] >= 15
