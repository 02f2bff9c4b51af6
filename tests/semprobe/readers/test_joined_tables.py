"""A second header is never a row, a row is never a header, and nothing but a title is dropped."""

import csv
import io
import random
from pathlib import Path

import openpyxl
import pytest
from building import ROOT

from semprobe.errors import SemprobeError
from semprobe.readers.tables import read_table

pytestmark = pytest.mark.filterwarnings("error::semprobe.SemprobeWarning")

CASES = ROOT / "tests/cases/text"
KEYS = ("sentence", "response", "responseid", "trial_type", "status")


def read(text):
    """The header and the rows, each with / between its cells."""
    table = read_table(Path("a.csv"), *KEYS, text=text)
    return ["/".join(row) for row in (table.columns, *table.to_numpy())]


def test_joined_files_of_pairs_keep_every_pair_and_no_header():
    same, wider = (
        read_table(CASES / name, "sentence_good", "sentence_bad")
        for name in ("joined-pairs-same.csv", "joined-pairs.csv")
    )
    assert list(same["sentence_bad"]) == ["The cat sleep.", "The dog bark.", "The cow eat."] * 2
    assert list(wider["contrast"]) == ["", "", "", "tel", "tel"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("id,sentence\n1,A.\nSentence ,ID\nB.,2\n", ["id/sentence", "1/A.", "2/B."]),
        ("id,sentence\n1,A.\nsentence,n\nB.,2\n", ["id/sentence/n", "1/A./", "/B./2"]),
        ("id,sentence\n1,A.\nsentence\nB, too.\n", ["id/sentence", "1/A.", "/B, too."]),
        ("sentence\nA, too.\nid;sentence\n2;B.\n", ["sentence/id", "A, too./", "B./2"]),
        ("id,sentence\nsentence,id\nB.,2\n", ["sentence/id", "B./2"]),
        ("sentence,n\nA.\nsentence,n\nB.\n", ["sentence/n", "A./", "B./"]),
        ("One\nsentence,n\nA.\nsentence,n\nB.\n", ["sentence/n", "A./", "B./"]),
        ("sentence\nA ran.sentence\nB.\n", ["sentence", "A ran.", "B."]),
        ("sentence,n\nA ran.sentence,n\nB.,2\n", ["sentence/n", "A ran./", "B./2"]),
        ("sentence,n\ncat,asentence,n\ndog,b\n", ["sentence/n", "cat/a", "dog/b"]),
        ("n,sentence\n1,A.\nid,n,sentence\n7,2,B.\n", ["n/sentence/id", "1/A./", "2/B./7"]),
        ('n\tsentence\n1\t"A\nB."\ufeffn\tsentence\n2\tC.', ["n/sentence", "1/A\nB.", "2/C."]),
        ("Sentence, draft\nid,sentence\n1,A.\n", ["id/sentence", "1/A."]),
    ],
)
def test_joined_tables_become_one(text, rows):
    assert read(text) == rows


@pytest.mark.parametrize(
    "text",
    [
        "rt,task,kind,response\n5,fixation,a,f\n7,response,rt,j\n",
        "id,sentence\n1,Ana ran.\n2,sentence\n3,Bo sat.\n",
        "sentence,class\ncat,noun\nsentence,noun\nrun,verb\n",
        "sentence,class\ncat,noun\nsentence,\nrun,verb\n",
        "id,sentence\n1,Ana ran.\n2,data.sentence\n3,It is a long sentence\n",
        "Status,Progress,Finished,ResponseId\nStatus,Progress,Finished,Response ID\n0,100,1,R\n",
    ],
)
def test_a_row_that_holds_the_name_of_a_column_is_a_row(text):
    assert read(text) == text.replace(",", "/").splitlines()


def test_qualtrics_keeps_the_rows_under_each_header_and_its_repeated_names():
    export = "Status,Finished,Q1,Q1\nStatus,Finished,First,Second\n{a},{b},{c},{d}\n0,1,6,2\n"
    header, *rows = export.replace(",", "/").splitlines()
    assert read(export * 2) == [header, *rows, *rows]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,sentence\n1,A.\nid;sentence\n2;B.\n", "line 3 .*semicolons.*commas; save them alike"),
        ('id\tsentence\n1\tA.\n"id","sentence"\n2,B.\n', "line 3 .*commas.*tabs"),
        ("id,n,sentence\n1,a,A.\nid,n,text\n2,b,B.\n", "line 3 .*second header, but has no"),
        ("sentence,n\nA.,1\nList B\nsentence,n\nB.,2\n", "line 3 .*row, or the title"),
        ("sentence,n\nA.,1\nsentence,n,n\nB.,2,3\n", "line 3 .*how many columns are named 'n'"),
        ("n,sentence\n1,A ran.id,n,sentence\n7,2,B.\n", "line 2 .*more cells"),
        ("1,A.\nid,sentence\n2,B.\n", "line 1 .*above the header"),
        ("id,text\n1,A.\na,b,c,d,sentence\n,,,,B.\n", "line 2 .*above the header"),
        ("A ran.\nsentence\nB.\n", "line 1 .*above the header"),
    ],
)
def test_what_could_be_read_in_two_ways_is_refused(text, cause):
    with pytest.raises(SemprobeError, match=cause):
        read(text)


CELLS = {
    "item": ["1", "2", "007"],
    "sentence": ["Ana ran.", "If so, go; now.", '"Hi," I said.', "One, two.\nThree.", "Bo ___ it"],
    "condition": ["good", "bad", "sentence", "item", ""],
    "note": ["", "", " odd", "NA", "see, above"],
    "rt": ["512", "0.5", ""],
}


def random_tables(draw):
    """Each is a header and its rows. All have an item and a sentence, and any other columns."""
    for _ in range(draw.randint(1, 4)):
        names = ["item", "sentence", *draw.sample(["condition", "note", "rt"], draw.randint(0, 3))]
        draw.shuffle(names)
        rows = [[draw.choice(CELLS[name]) for name in names] for _ in range(draw.randint(1, 4))]
        yield [names, *rows]


def save_as_text(path, files, draw):
    separator, texts = draw.choice(",;\t"), []
    for rows in files:
        text, ending = io.StringIO(), draw.choice(["\n", "\r\n"])
        quoting = draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending).writerows(
            rows
        )
        mark = draw.choice(["", "\ufeff"])
        is_alike = (
            rows[0][1:] and texts and text.getvalue().splitlines()[0] in texts[0].splitlines()
        )
        if is_alike and texts[-1].rstrip()[-1] != separator:
            texts[-1] = texts[-1].rstrip("\r\n")
        texts.append(mark + text.getvalue())
    path.write_bytes("".join(texts).encode())


def save_as_workbook(path, files, _draw):
    book = openpyxl.Workbook()
    for row in (row for rows in files for row in rows):
        book.active.append([cell or None for cell in row])
    book.save(path)


@pytest.mark.parametrize(
    ("name", "save", "count"), [("a.csv", save_as_text, 500), ("a.xlsx", save_as_workbook, 40)]
)
def test_any_joined_tables_give_every_row_once_under_its_own_headings(tmp_path, name, save, count):
    for seed in range(count):
        draw = random.Random(seed)
        tables, has_titles = list(random_tables(draw)), draw.random() < 0.3
        titled = [[["Study 2"], [], *rows] for rows in tables]
        save(tmp_path / name, titled if has_titles else tables, draw)
        empty = {name: "" for names, *_ in tables for name in names}
        rows = [dict(zip(names, row, strict=True)) for names, *rows in tables for row in rows]
        found = read_table(tmp_path / name, "sentence").to_dict("records")
        assert found == [empty | row for row in rows], f"seed {seed}"
