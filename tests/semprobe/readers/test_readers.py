import os
import pickle
import sys
import unicodedata
import zipfile
from datetime import date

import openpyxl
import pandas as pd
import pytest
from building import ROOT

from eventsandkinds.studies.telicity.arrays import read_array_pickle
from eventsandkinds.studies.telicity.qualtrics import read_qualtrics
from semprobe.errors import SemprobeError, SemprobeWarning
from semprobe.readers import limits, tables, workbooks
from semprobe.readers.invisible import stray_character
from semprobe.readers.items import clozes_by_row, filled_column

pytestmark = pytest.mark.filterwarnings("error::semprobe.SemprobeWarning")

CASES = ROOT / "tests/cases/text"


def read(tmp_path, content):
    path = tmp_path / "my [items].csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return tables.read_table(path, "sentence")


@pytest.mark.parametrize(
    "content",
    [
        'id,sentence\n007,"Zoë, sadly, ran ___ it."\nNA,\'Tis ___ #2\n',
        '\ufeffid,sentence\r\n007,"Zoë, sadly, ran ___ it."\r\nNA,\'Tis ___ #2',
        "id;Sentence \n007;Zoë, sadly, ran ___ it.\n;\n\n  \nNA;'Tis ___ #2\n",
        "id\tsentence\r\n007\tZoë, sadly, ran ___ it.\r\nNA\t'Tis ___ #2\r\n".encode("utf-16"),
        "My items\n\nid\tsentence\n007\tZoë, sadly, ran ___ it.\nNA\t'Tis ___ #2\n",
        'My items,,\n,,\nid,sentence,\n007,"Zoë, sadly, ran ___ it.",\nNA,\'Tis ___ #2,\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    table = read(tmp_path, content)
    assert [tables.heading(name) for name in table] == ["id", "sentence"]
    assert table.to_numpy().tolist() == [["007", "Zoë, sadly, ran ___ it."], ["NA", "'Tis ___ #2"]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no 'sentence' column"),
        ("text\nAna ran ___ it.\n", "no 'sentence' column"),
        ("id,sentence\n1,Ana ran ___ it.\n2,Bo, sadly, ran ___ it.\n", "line 3 .*must be quoted"),
        ('sentence\n"Ana, ran ___ it."\n"Hi," she said ___ it.\n', "quotation mark"),
        pytest.param("sentence\n" + "a\n" * 200_001, "200,000 rows", id="many rows"),
        ('id,sentence\n1,"Ana ran.\n2,Bo sat.\n', "line 2 .*unclosed quotation mark"),
        ('id\tsentence\n1\t"Ana\nran."\n2\t"Hi," I said.\n', "line 4 .*quotation mark"),
    ],
)
def test_a_table_that_cannot_be_read_gets_the_cause(tmp_path, content, cause):
    with pytest.raises(SemprobeError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("sentence,options\nA ___\nB ___,on|in\n", [["A ___", ""], ["B ___", "on|in"]]),
        ("sentence\nA ___\nB, sadly, ___\n", [["A ___"], ["B, sadly, ___"]]),
        ('id\tsentence\n1\t"Hi," ___\n', [["1", '"Hi," ___']]),
        ("sep=;\nid;sentence\nnull;A, ___\n", [["null", "A, ___"]]),
    ],
)
def test_short_rows_and_unquoted_cells_are_read_where_that_is_unambiguous(tmp_path, content, rows):
    assert read(tmp_path, content).to_numpy().tolist() == rows


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ((CASES / "unquoted-comma.csv").read_text(), "line 2 .*' the fence fell.'.*must be quoted"),
        ("sentence;note\nBo ran.;odd\nAna sat; Bo stood.\n", "line 3 .*';' must be quoted"),
        ("sentence,note\nLater, Mia swam\nBo ran\n", "line 2 .*seems cut"),
        ("sentence,a,b\nBo, sadly, ran.\n", "line 2 .*seems cut"),
        ("sentence,note\nIf so, go.\nIf not, stay.\n", "line 2 .*seems cut"),
        ("sentence,note\nBo ran 1,000 m.\n", "line 2 .*'000 m.'"),
        ("sentence,note\nA ran.\nB ran.\nAna sat,then left.\n", "line 4 .*seems cut"),
        ("sentence,other,note\nA.,B ran.\nA.,C ran.\nA.,If so, go.\n", "line 4 .*seems cut"),
        ((CASES / "stray-quotes.csv").read_text(), "line 2 .*closes only in line 5.* 4 rows"),
        ('sentence,item\n"Stop, now.,1\nHe left.",2\n', "line 2 .*closes only in line 3"),
        ('item\tsentence\n1\t"Stop.\n2\tHe left."\n', "line 2 .*closes only in line 3"),
        ('item,sentence,note\n1,"Stop.\n2,He left."\n3,A.,odd\n', "closes only in line 3"),
        ('sentence\n"Stop.\nPlain.\nHe left."\nLast.\n', "line 2 .*closes only in line 4"),
    ],
)
def test_an_unquoted_separator_or_a_stray_quotation_is_refused(tmp_path, content, cause):
    with pytest.raises(SemprobeError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("content", "first_row"),
    [
        (
            'id,sentence\n1,"Ana ran, fast.\nBo sat, sadly."\n',
            ["1", "Ana ran, fast.\nBo sat, sadly."],
        ),
        ('sentence\n"Ana ran.\n\nBo sat."\nLast.\n', ["Ana ran.\n\nBo sat."]),
        ('rt,sentence,x\n5,"<p a=(0,0,0)>\nHi</p>",1\n', ["5", "<p a=(0,0,0)>\nHi</p>", "1"]),
        ("sentence,note\nAna ran., odd one\nBo sat.,x\n", ["Ana ran.", " odd one"]),
        (
            "sentence,next\nThe cat sat on the, mat\nBo ate an, egg\n",
            ["The cat sat on the", " mat"],
        ),
        ('sentence,next\nAna sat," then left."\n', ["Ana sat", " then left."]),
        (
            "sentence,Q1,Q2\nA.,Strongly agree, it was fine.\n",
            ["A.", "Strongly agree", " it was fine."],
        ),
        ('id, sentence\n1, "Ana, sadly, ran." \n', ["1", "Ana, sadly, ran."]),
        ("id,sentence\n1," + "a" * 200_000, ["1", "a" * 200_000]),
    ],
    ids=range(9),
)
def test_line_breaks_and_spaces_that_are_meant_are_kept(tmp_path, content, first_row):
    assert list(read(tmp_path, content).iloc[0]) == first_row


def workbook(tmp_path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        sheet["B5"].number_format = "000"
    book.save(tmp_path / "items.xlsx")
    return tmp_path / "items.xlsx"


def test_a_workbook_gives_its_cells_as_they_are_shown(tmp_path):
    cells = [7, "007", "NA", 12.0, 0.1 + 0.2, True, date(2021, 3, 4), None]
    rows = [["My items"], [], [None, "id", " Sentence"], [], *([None, c, "A ___"] for c in cells)]
    table = tables.read_table(workbook(tmp_path, notes=[["to do"]], items=rows), "sentence")
    assert list(table) == ["id", " Sentence"]
    assert list(table["id"]) == ["007", "007", "NA", "12", "0.3", "TRUE", "2021-03-04", ""]


@pytest.fixture(params=[",", ";", "\t", "xlsx"])
def read_rows(request, tmp_path):
    """Reads rows whose cells are parted by /, once they are saved in one of the formats."""

    def save_and_read(*rows):
        if request.param != "xlsx":
            return read(tmp_path, "\n".join(rows).replace("/", request.param))
        cells = [[cell or None for cell in row.split("/")] for row in rows]
        return tables.read_table(workbook(tmp_path, items=cells), "sentence")

    return save_and_read


@pytest.mark.parametrize(
    "rows",
    [
        ("item/sentence/", "a/Bo sat ___./", "b/Mia swam ___ an hour/ then slept."),
        ("item/sentence/ ", "a/Bo sat ___./", "b/Mia swam ___ an hour/ then slept."),
        ("sentence/item//", "Bo sat ___./a//", "Later/ Mia swam ___ an hour./b/"),
        ("/sentence//item", "0/Bo sat ___.//a", "1/Mia swam ___ an hour/ then slept./b"),
        ("sentence/other/", "A ___./Bo sat./", "B ___./Mia swam/ then slept."),
        ("sentence/", "Ana ran ___.", "Bo ran ___ 1/000 m."),
    ],
)
def test_a_cell_that_was_cut_at_a_separator_is_refused(read_rows, rows):
    with pytest.raises(
        SemprobeError, match=r"(line|row) 3 .*'( then| Mia|000).*(be quoted|join the two)"
    ):
        read_rows(*rows)


@pytest.mark.parametrize("row", ["Bo sat ___./check", "Bo sat ___./ check"])
def test_other_text_under_no_name_is_kept_with_a_note(read_rows, row):
    with pytest.warns(
        SemprobeWarning, match="(line|row) 3 .* under a column with no name"
    ) as caught:
        table = read_rows("sentence/", "Ana ran ___./", row, row)
    assert len(caught) == 1
    assert list(table.iloc[1]) == row.split("/")


def test_a_space_after_every_separator_is_no_sign_of_a_cut(read_rows):
    with pytest.warns(SemprobeWarning, match="' check'"):
        assert len(read_rows("sentence/ item/", "Bo sat ___ a day/ a/ check")) == 1


def test_row_numbers_need_no_name(read_rows):
    table = read_rows("/sentence/options", "0/ Ana ran ___/on|in", "1/Bo sat ___./")
    assert list(table[""]) == ["0", "1"]


def test_a_cell_that_is_merged_down_a_column_stands_in_each_row(tmp_path):
    rows = [["My items"], ["item", "sentence", "options"], ["a", "A ___.", "on|at"]]
    path = workbook(tmp_path, items=[*rows, [None, "B ___."], [], ["c", "C ___."]])
    book = openpyxl.load_workbook(path)
    for cells in ("A1:C1", "A3:A5", "C3:C4"):
        book["items"].merge_cells(cells)
    book.save(path)
    with pytest.warns(SemprobeWarning, match=r"merged cells \((A3:A5|C3:C4) and 1 more\) down a"):
        table = tables.read_table(path, "sentence")
    assert table.to_numpy().tolist() == [
        ["a", "A ___.", "on|at"],
        ["a", "B ___.", "on|at"],
        ["c", "C ___.", ""],
    ]


def test_a_cell_that_is_empty_for_being_merged_gets_the_cause(tmp_path):
    path = workbook(tmp_path, items=[["sentence", "item"], ["A ___.", "a"], ["Block 2"]])
    book = openpyxl.load_workbook(path)
    book["items"].merge_cells("A3:B3")
    book.save(path)
    with pytest.warns(SemprobeWarning, match=r"merged cells \(A3:B3\) across columns"):
        table = tables.read_table(path, "sentence")
    with pytest.raises(SemprobeError, match="row 2 has no item; if cells were merged"):
        filled_column(table, "item")


@pytest.mark.parametrize(
    "reader",
    [lambda items: filled_column(items, "sentence"), lambda items: clozes_by_row(items, [*"ab"])],
)
def test_invisible_characters_get_one_note(reader):
    sentences = ["Mia swam ___.", "Mia swam \u200b___.", *["Mia s\xadwam ___."] * 7]
    with pytest.warns(SemprobeWarning) as caught:
        reader(pd.DataFrame({"sentence": sentences}))
    assert [str(note.message) for note in caught] == [
        r"row 2 ('Mia swam \u200b___.'): the invisible character U+200B ZERO WIDTH SPACE is in "
        "the sentence, and counts as text (and in 7 more rows: 3, 4, 5, 6, 7, ...)"
    ]


def test_an_invisible_character_is_found_in_an_option_and_hides_no_column():
    items = pd.DataFrame({"sentence": ["Bo sat ___."], "options\u200b": ["on|\ufeffat"]})
    with pytest.warns(SemprobeWarning, match=r"^row 1 .*U\+FEFF .* is in the options"):
        clozes_by_row(items, ["for", "in"])


def test_every_control_and_format_character_is_stray_in_latin_text():
    """Some scripts have format characters of their own, such as Arabic's visible number signs."""
    own = ("ARABIC", "SYRIAC", "KAITHI", "EGYPTIAN")
    missed = [
        each
        for each in map(chr, range(sys.maxunicode))
        if unicodedata.category(each) in ("Cc", "Cf")
        and not (each.isspace() or unicodedata.name(each, "").startswith(own))
        and not stray_character(f"a{each}b")
    ]
    assert missed == []


@pytest.mark.parametrize(
    "text",
    [
        "می\u200cروم",
        "کتاب___\u200cها",
        "ශ්\u200dරී",
        "ฉัน\u200bกิน",
        "שלום (Ana)\u200f.",
        "ᠬᠠᠷ\u180eᠠ",
        "葛\U000e0100",
        "👩🏽\u200d🔬 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3",
        "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
    ],
)
def test_what_a_script_or_an_emoji_needs_is_not_stray(text):
    assert stray_character(text) is None
    assert stray_character(f"{text} a\u200db") == "U+200D ZERO WIDTH JOINER"


def test_a_workbook_that_cannot_be_read_gets_the_cause(tmp_path):
    path = workbook(tmp_path, new=[["sentence"]], old=[["sentence"]])
    with pytest.raises(SemprobeError, match=r"several sheets \('new', 'old'\)"):
        tables.read_table(path, "sentence")
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("padding", bytes(workbooks.MAX_UNPACKED_MEGABYTES * 10**6))
    with pytest.raises(SemprobeError, match="unpacks to over the limit"):
        tables.read_table(path, "sentence")
    path.write_text("sentence\nA ___\n")
    with pytest.raises(SemprobeError, match="not an xlsx file"):
        tables.read_table(path, "sentence")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    path = tmp_path / "large.csv"
    path.touch()
    os.truncate(path, limits.MAX_MEGABYTES * 10**6 + 1)
    with pytest.raises(SemprobeError, match="over the limit"):
        tables.read_table(path, "sentence")


def test_a_plain_table_is_not_taken_for_a_qualtrics_export(tmp_path):
    (tmp_path / "plain.csv").write_text("1,2\nfor,in\nin,in\nfor,for\n")
    with pytest.raises(SemprobeError, match=r"plain\.csv is not a Qualtrics export"):
        read_qualtrics(tmp_path / "plain.csv")


def test_a_pickle_cannot_run_code(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    (tmp_path / "scores.pickle").write_bytes(pickle.dumps(MakesAFolder()))
    with pytest.raises(SemprobeError, match=r"scores\.pickle.*mkdir"):
        read_array_pickle(tmp_path / "scores.pickle")
    assert not (tmp_path / "made").exists()
