"""The wheel and the source that the site offers. test_notebooks.py installs the wheel."""

import re
import subprocess
import zipfile

import pytest

from eventsandkinds.build.packages import make_wheel, source_files
from eventsandkinds.build.work import Work
from eventsandkinds.site.downloads import WHEEL
from semprobe.errors import SemprobeError


def test_the_source_is_the_project_and_holds_the_wheels_code(project):
    with zipfile.ZipFile(project.site / "downloads/source.zip") as source:
        files = {name.partition("/")[2]: source.read(name) for name in source.namelist()}
    with zipfile.ZipFile(project.site / "downloads" / WHEEL) as wheel:
        code = {f"src/{n}": wheel.read(n) for n in wheel.namelist() if ".dist-info/" not in n}
    assert code == {name: text for name, text in files.items() if name.startswith("src/semprobe/")}
    assert {"Makefile", "index.qmd", "data/results/manifest.json"} < files.keys()
    assert project.store.exists() and "data/store.duckdb" not in files


def test_the_source_leaves_out_nothing_that_is_committed(checkout):
    if not (checkout.root / ".git").exists():
        pytest.skip("this is not a clone")
    listed = subprocess.check_output(["git", "ls-files"], cwd=checkout.root, text=True).splitlines()
    committed = {checkout.root / name for name in listed}
    left_out = committed - set(source_files(checkout.root))
    assert committed and {path.name for path in left_out} <= {".gitattributes"}


def test_the_source_leaves_out_the_store_and_whatever_else_a_checkout_has_gathered(tmp_path):
    strays = ["data/store.duckdb", "data/store.duckdb.wal", "data/added/mine.replies.jsonl"]
    strays += ["sources/study/ratings.csv", "data/ratings.csv", "_build/sources.pickle", ".env"]
    strays += ["_site/index.html", "src/semprobe/__pycache__/cli.pyc", "data/new/.partial-1/a.csv"]
    for name in [*strays, "data/new/items.csv"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert source_files(tmp_path) == [tmp_path / "data/new/items.csv"]


def test_a_wheel_that_cannot_be_built_says_why(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[project]\nname = 'semprobe'\n")
    with pytest.raises(SemprobeError, match=r"(?s)could not build the wheel.*version"):
        make_wheel(Work(tmp_path))


def test_nothing_says_to_install_the_package_by_name(checkout):
    by_name = re.compile(r"(?i)\b(?:install|add|uvx)\s+(?:-\S+\s+)*[\"']?semprobe(?![\w/.-])")
    assert by_name.search("pip install -U 'semprobe[book]'")
    assert not by_name.search(f"pip install {WHEEL}")
    files = [path for path in source_files(checkout.root) if "tests" not in path.parts]
    read = [path for path in files if path.suffix in (".md", ".qmd", ".py", ".html", ".yml")]
    assert read and [path for path in read if by_name.search(path.read_text())] == []
