"""An `--out` that cannot be used is refused before any model is looked for."""

import pytest

from semprobe.cli import main
from semprobe.errors import SemprobeError
from semprobe.files import replacing

MODEL = ["--model", "no such model"]


@pytest.fixture(autouse=True)
def items(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"ana,ran,c{n % 2},Ana ran {n} ___ a day.\n" for n in range(12))
    (tmp_path / "items.csv").write_text("subject,property,condition,sentence\n" + rows)


@pytest.mark.parametrize("command", ["choose", "similarity", "rate", "compare", "survey"])
def test_a_folder_that_cannot_be_written_is_named_as_it_was_typed(command, tmp_path, capfd):
    # As to a drive that is not mounted. Permission bits would not bind root.
    (tmp_path / "drive").symlink_to("absent")
    model = [] if command == "survey" else MODEL
    assert main([command, "items.csv", *model, "--out", "drive/new/out"]) == 1
    line = capfd.readouterr().err.splitlines()[-1]
    assert line.startswith("semprobe: cannot write drive/new/out")
    assert ".partial" not in line


def test_trying_a_folder_leaves_nothing_in_it(tmp_path, capfd):
    assert main(["choose", "items.csv", *MODEL, "--out", "new/out.csv"]) == 1
    assert "no such model" in capfd.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["items.csv"]


@pytest.mark.parametrize(
    ("command", "out", "cause"),
    [
        ("choose", "out.PDF", "writes .csv"),
        ("rate", "out.jsonl", "writes .csv"),
        ("compare", "out.xls", "is HTML"),
    ],
)
def test_nothing_is_written_under_the_name_of_another_format(command, out, cause, capfd):
    assert main([command, "items.csv", *MODEL, "--out", out]) == 1
    assert cause in capfd.readouterr().err


def test_a_file_that_cannot_be_replaced_is_named(tmp_path):
    (tmp_path / "out").mkdir()
    refused = pytest.raises(SemprobeError, match=f"^cannot write {tmp_path}/out: [^/]*$")
    with refused, replacing(tmp_path / "out") as draft:
        draft.write_text("scores")
