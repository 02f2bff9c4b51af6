"""The package as a user installs it, run far from the checkout.

Its dependencies are borrowed from this environment, so the install itself needs no network.
"""

import io
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from importlib.metadata import packages_distributions

import pandas as pd
import pytest

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]
COMMANDS = """
import sys
sys.path.insert(0, "installed")
sys.path.append({libraries!r})
import semprobe.cli
assert "installed" in semprobe.__file__
sys.exit(max(semprobe.cli.main(command) for command in {commands!r}))
"""


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_commands_work_outside_the_checkout(
    origin, checkout, small_model, small_chat_model, tmp_path
):
    def run(*command, cwd=tmp_path):
        return subprocess.run(
            command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    copy = tmp_path / "repository"
    shutil.copytree(checkout.root / "src/semprobe", copy / "src/semprobe")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(checkout.root / name, copy)
    if origin == "wheel":
        run(*PIP, "wheel", *OFFLINE, copy)
        (package,) = tmp_path.glob("*.whl")
    else:
        author = "-c", "user.name=Test", "-c", "user.email=test@example.org"
        for step in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Copy"]):
            run("git", *step, cwd=copy)
        package = f"git+{copy.as_uri()}"
    run(*PIP, "install", *OFFLINE, "--target", "installed", package)
    assert (tmp_path / "installed/bin/semprobe").is_file()

    rows = "".join(f"ana,ran {n},c{n % 2},Ana ran {n} ___ a day.\n" for n in range(12))
    (tmp_path / "items.csv").write_text("subject,property,condition,sentence\n" + rows)
    commands = [
        ["choose", "items.csv", "--model", small_model],
        [
            "similarity",
            "items.csv",
            "--model",
            small_model,
            "--corpus",
            "items.csv",
            "--out",
            "s.xlsx",
        ],
        ["rate", "items.csv", "--model", small_chat_model, "--out", "r.tsv"],
        ["compare", "items.csv", "--model", small_model],
        ["survey", "items.csv"],
    ]
    program = COMMANDS.format(libraries=sysconfig.get_path("purelib"), commands=commands)
    # With -S, the checkout's own editable install is out of sight.
    assert len(pd.read_csv(io.StringIO(run(sys.executable, "-S", "-c", program)))) == 24
    assert pd.read_excel(tmp_path / "s.xlsx")["cosine"].between(-1, 1).sum() == 12
    assert pd.read_csv(tmp_path / "r.tsv", sep="\t")["rating"].between(-3, 3).sum() == 12
    assert "<svg" in (tmp_path / "items-report.html").read_text()
    assets = {path.name for path in (copy / "src/semprobe/tasks/survey").glob("[pv]*/*")}
    assert {"index.html"} < assets < {path.name for path in (tmp_path / "items-survey").iterdir()}


def test_every_library_that_the_package_imports_is_declared(checkout):
    source = "\n".join(path.read_text() for path in (checkout.root / "src").rglob("*.py"))
    statements = re.findall(r"(?m)^ *(?:import (\w+)|from (\w+)[\w.]* import )", source)
    imported = {plain or parent for plain, parent in statements} - sys.stdlib_module_names
    project = tomllib.loads((checkout.root / "pyproject.toml").read_text())["project"]
    listed = project["dependencies"] + project["optional-dependencies"]["book"]
    declared = {"semprobe", *(re.match(r"[\w-]+", line)[0] for line in listed)}
    providers = packages_distributions()
    needed = {providers[name][0].lower().replace("_", "-") for name in imported}
    assert needed - declared == set()
