"""The folder that `semprobe survey` writes: whole or not at all, and with no secret in it."""

import errno
import itertools
import json
import re
import shutil
from pathlib import Path

import pytest
from building import ROOT

from semprobe.cli import main

ITEMS = str(ROOT / "tests/released/fdcfbdb/items.csv")
RECORD = ".semprobe-survey.json"


def write(out, *flags):
    return main(["survey", ITEMS, "--out", str(out), *flags])


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("name", ["index.html", "survey.css", RECORD])
@pytest.mark.parametrize("is_new", [True, False])
def test_a_file_of_the_users_is_not_replaced(tmp_path, capsys, name, is_new):
    assert is_new or write(tmp_path) == 0
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    assert write(tmp_path) == 1
    assert f"{name} is not as semprobe wrote it" in capsys.readouterr().err
    assert contents(tmp_path) == before


@pytest.mark.parametrize("change", [{"format": 3}, {"editions": "e1"}, {"keys": [1]}, {"own": 1}])
def test_a_record_that_cannot_be_read_is_named(tmp_path, capsys, change):
    assert write(tmp_path) == 0
    (tmp_path / RECORD).write_text(json.dumps(json.loads((tmp_path / RECORD).read_text()) | change))
    assert write(tmp_path) == 1
    assert f"{RECORD} is not as semprobe wrote it" in capsys.readouterr().err


def test_a_second_run_keeps_other_files_and_the_permissions_of_its_own(tmp_path):
    (tmp_path / "answers.csv").write_text("mine")
    assert write(tmp_path) == 0
    (tmp_path / "items.js").chmod(0o640)
    assert write(tmp_path, "--datapipe", "second") == 0
    assert '"second"' in (tmp_path / "items.js").read_text()
    assert (tmp_path / "items.js").stat().st_mode & 0o777 == 0o640
    assert (tmp_path / "answers.csv").read_text() == "mine"


def before_each_change(patch, action):
    """Calls `action` before a file is written or moved."""
    for name in ("write_bytes", "replace"):
        method = getattr(Path, name)
        patch.setattr(Path, name, lambda *given, method=method: (action(), method(*given))[1])


@pytest.mark.parametrize("is_new", [True, False])
def test_a_disk_that_fills_at_any_step_leaves_the_folder_as_it_was(tmp_path, capsys, is_new):
    out = tmp_path / "survey"
    assert is_new or write(out) == 0
    before = contents(tmp_path)
    for failing in itertools.count():
        steps = itertools.count()

        def fill(steps=steps, failing=failing):
            if next(steps) == failing:
                raise OSError(errno.ENOSPC, "No space left")

        with pytest.MonkeyPatch.context() as patch:
            before_each_change(patch, fill)
            if write(out, "--scale", "1-7") == 0:
                break
        assert capsys.readouterr().err.endswith(f"cannot write {out}: No space left\n")
        assert contents(tmp_path) == before
    assert failing > len(list(out.iterdir()))


def test_a_kill_at_any_step_leaves_no_half_survey_and_the_next_run_mends_it(tmp_path):
    def survey_in(folder):
        return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}

    out, moments = tmp_path / "survey", []
    assert write(out) == 0
    old = survey_in(out)
    with pytest.MonkeyPatch.context() as patch:
        before_each_change(patch, lambda: moments.append(survey_in(out)))
        assert write(out, "--scale", "1-7") == 0
    midway = [files for files in moments if files not in (old, survey_in(out))]
    assert len(midway) > len(old)
    for files in midway:
        assert "index.html" not in files
        shutil.rmtree(out)
        out.mkdir()
        for name, data in files.items():
            (out / name).write_bytes(data)
        assert write(out, "--datapipe", "third") == 0


@pytest.mark.parametrize(
    ("flags", "word", "is_new"),
    [
        *[([], word, True) for word in ("choice_title", "choice_instructions", "consent")],
        *[
            (["--scale=1-7"], f"rating_{end}", True)
            for end in ("title", "instructions", "low", "high")
        ],
        *[([], word, False) for word in ("rating_low", "thanks")],
    ],
)
def test_another_question_is_another_survey(tmp_path, flags, word, is_new):
    def survey_id(*more):
        assert write(tmp_path, *flags, *more) == 0
        return re.search(r'"id": "(\w+)"', (tmp_path / "items.js").read_text())[1]

    (tmp_path / "words.toml").write_text(f'{word} = "Other"')
    assert (survey_id() != survey_id("--words", str(tmp_path / "words.toml"))) == is_new


def test_the_key_is_new_each_time_and_in_no_file(tmp_path, capsys):
    assert write(tmp_path / "a") == write(tmp_path / "b") == 0
    keys = set(re.findall(r"do not publish it: (\S{19})\n", capsys.readouterr().err))
    assert len(keys) == 2
    published = b"".join(filter(None, contents(tmp_path).values())).decode().replace("-", "")
    assert not any(key.replace("-", "") in published for key in keys)
