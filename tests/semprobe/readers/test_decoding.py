"""Bytes become the text that was typed, or the file is refused."""

import zipfile

import pytest
from building import ROOT

from semprobe.cli import main
from semprobe.errors import SemprobeError, SemprobeWarning
from semprobe.readers.tables import read_table, read_text

pytestmark = pytest.mark.filterwarnings("error::semprobe.SemprobeWarning")

RUSSIAN = ROOT / "tests/cases/text/ru-cp1251.csv"


@pytest.fixture
def read(tmp_path):
    def save_and_read(data, encoding=None):
        (tmp_path / "a.csv").write_bytes(data)
        return read_text(tmp_path / "a.csv", encoding)

    return save_and_read


def test_russian_from_excel_is_read_and_a_word_is_shown():
    with pytest.warns(SemprobeWarning, match="Windows-1251, as in 'Она'.*--encoding"):
        table = read_table(RUSSIAN, "sentence_good")
    assert table["sentence_good"][0] == "Она читала книгу."


@pytest.mark.parametrize(
    ("sentences", "encoding"),
    [
        ("Ana took Zoë’s €5 ___ it.", "cp1252"),
        ("Der Bär aß süße Äpfel.", "cp1252"),
        ("L'élève a mangé à côté.", "cp1252"),
        ("El niño comió piña.", "cp1252"),
        ("Dziewczyna czytała książkę.\nChłopiec pił mleko.", "cp1250"),
        ("Το παιδί διάβασε το βιβλίο.", "cp1253"),
        ("Çocuk kitabı okudu.\nKız ağacın altında oturmuş.", "cp1254"),
        ("הילדה קראה את הספר.", "cp1255"),
        ("女の子が本を読んだ。", "cp932"),
        ("妹妹在学校看了一本书。", "gbk"),
    ],
)
def test_a_short_file_in_a_windows_code_page_is_read(read, sentences, encoding):
    text = f"sentence\n{sentences}\n"
    with pytest.warns(SemprobeWarning, match="is read as"):
        assert read(text.encode(encoding)) == text


@pytest.mark.parametrize("named", [None, "cp1251"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize(
    "text",
    [
        "sentence\nZoë ran home.\n",
        'sentence\n<meta charset="windows-1251">Zoë\n',
        pytest.param("Ana ran.\n" * 40_000 + "Zoë\n", id="late accent"),
    ],
)
def test_unicode_is_read_as_unicode_whatever_is_named(read, text, encoding, named):
    assert read(text.encode(encoding), named) == text


@pytest.mark.parametrize("text", ["", "a\x0bb\n", "a\x01\x02b\n", "+AGE- ~{ ~}\n"])
def test_odd_ascii_is_still_text(read, text):
    assert read(text.encode()) == text


def test_a_named_encoding_settles_it_with_no_note(read):
    assert read("Zoë’s café".encode("mac-roman"), "mac-roman") == "Zoë’s café"


@pytest.mark.parametrize(
    ("data", "named", "cause"),
    [
        (b"sentence\n", "klingon", "--encoding 'klingon' is not known"),
        (b"sentence\n", "hex", "--encoding 'hex' is not known"),
        (RUSSIAN.read_bytes(), "utf-8", "not utf-8 text"),
        ("sentence\nОна читала".encode()[:-1], None, "damaged, or is not utf-8 text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", None, "damaged"),
    ],
    ids=range(5),
)
def test_what_cannot_be_decoded_gets_the_cause(read, data, named, cause):
    with pytest.raises(SemprobeError, match=cause):
        read(data, named)


def test_a_zip_file_is_called_one(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("export.csv", "sentence\nAna ran.\n")
    with pytest.raises(SemprobeError, match="is a zip file; unpack it"):
        read_table(tmp_path / "export.zip", "sentence")


@pytest.mark.parametrize(
    "command", ["choose", "pairs", "surprisal", "infer", "similarity", "rate", "survey"]
)
def test_a_command_reads_its_file_in_the_named_encoding(command, capsys):
    model = [] if command == "survey" else ["--model", "none"]
    assert main([command, str(RUSSIAN), *model, "--encoding", "ascii"]) == 1
    assert "is not ascii text" in capsys.readouterr().err
