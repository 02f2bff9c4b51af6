import os
import pickle

import pytest

from semprobe.errors import SemprobeError
from semprobe.readers import tables
from semprobe.readers.arrays import read_array_pickle
from semprobe.readers.qualtrics import read_qualtrics


def read(tmp_path, content):
    path = tmp_path / "my [items].csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return tables.read_table(path, key_column="sentence")


@pytest.mark.parametrize(
    "content",
    [
        'id,sentence\n007,"Zoë, sadly, ran ___ it."\nNA,\'Tis ___ #2\n',
        '\ufeffid,sentence\r\n007,"Zoë, sadly, ran ___ it."\r\nNA,\'Tis ___ #2',
        "id;Sentence \n007;Zoë, sadly, ran ___ it.\n;\n\n  \nNA;'Tis ___ #2\n",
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
        ("id,sentence\n1,Ana ran ___ it.\n2,Bo, sadly, ran ___ it.\n", "must be quoted"),
        ("sentence\nZoë ran ___ it.\n".encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_table_that_cannot_be_read_gets_the_cause(tmp_path, content, cause):
    with pytest.raises(SemprobeError, match=cause):
        read(tmp_path, content)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    path = tmp_path / "large.csv"
    path.touch()
    os.truncate(path, tables.MAX_MEGABYTES * 10**6 + 1)
    with pytest.raises(SemprobeError, match="over the limit"):
        tables.read_table(path, key_column="sentence")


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
