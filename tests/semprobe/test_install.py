"""The package as a user installs it, run far from the checkout.

Its dependencies are borrowed from this environment, so the install itself needs no network.
"""

import ast
import io
import os
import platform
import re
import runpy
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
INSTALLED = f"""
import importlib.util, os, sys
sys.path.insert(0, os.path.abspath("installed"))
sys.path.append({sysconfig.get_path("purelib")!r})
import semprobe.cli
assert semprobe.__file__ == os.path.abspath("installed/semprobe/__init__.py")
assert importlib.util.find_spec("eventsandkinds") is None
"""


def run(folder, *command, status=0):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done


def run_installed(folder, program, status=0):
    # With -S, the checkout's own editable install is out of sight.
    return run(folder, sys.executable, "-S", "-c", INSTALLED + program, status=status)


def files_below(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def install(checkout, tmp_path_factory):
    def into_new_folder(origin):
        folder, copy = tmp_path_factory.mktemp(origin), tmp_path_factory.mktemp("repository")
        leftovers = shutil.ignore_patterns("__pycache__", "*.egg-info")
        shutil.copytree(checkout.root / "src", copy / "src", ignore=leftovers)
        for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
            shutil.copy(checkout.root / name, copy)
        if origin == "wheel":
            run(folder, *PIP, "wheel", *OFFLINE, copy)
            (package,) = folder.glob("*.whl")
        else:
            author = "-c", "user.name=Test", "-c", "user.email=test@example.org"
            for step in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Copy"]):
                run(copy, "git", *step)
            package = f"git+{copy.as_uri()}"
        run(folder, *PIP, "install", *OFFLINE, "--no-compile", "--target", "installed", package)
        assert (folder / "installed/bin/semprobe").is_file()
        return folder

    return into_new_folder


@pytest.fixture(scope="module")
def folder(install):
    return install("wheel")


def test_the_wheel_holds_the_whole_tool_and_nothing_of_the_book(folder, checkout):
    tops = {path.name for path in (folder / "installed").iterdir()}
    assert {name for name in tops if not name.endswith(".dist-info")} == {"bin", "semprobe"}
    files = files_below(folder / "installed/semprobe")
    assert files == files_below(checkout.root / "src/semprobe")
    assets = "report/report.html survey/page/index.html survey/vendor/jspsych.min.js py.typed"
    assert set(assets.split()) < set(files)
    parts = {name.partition("/")[0] for name in files if "/" in name}
    assert parts == {"commands", "readers", "report", "scoring", "stats", "survey"}


def test_an_install_from_git_gives_what_the_wheel_does(install, folder):
    from_git, from_wheel = (
        {
            name: content
            for name, content in files_below(each / "installed").items()
            if ".dist-info/" not in name
        }
        for each in (install("git"), folder)
    )
    assert "semprobe/cli.py" in from_git
    assert from_git == from_wheel


def test_the_commands_work_outside_the_checkout(folder, small_model, small_chat_model):
    rows = "".join(f"ana,ran {n},c{n % 2},Ana ran {n} ___ a day.\n" for n in range(12))
    (folder / "items.csv").write_text("subject,property,condition,sentence\n" + rows)
    given = ["items.csv", "--model", small_model]
    commands = [
        ["choose", *given],
        ["similarity", *given, "--corpus", "items.csv", "--out", "s.xlsx"],
        ["rate", "items.csv", "--model", small_chat_model, "--out", "r.tsv"],
        ["compare", *given],
        ["survey", "items.csv"],
    ]
    done = run_installed(folder, f"sys.exit(max(map(semprobe.cli.main, {commands!r})))")
    assert pd.read_csv(io.StringIO(done.stdout))["logprob"].lt(0).tolist() == [True] * 24
    assert pd.read_excel(folder / "s.xlsx")["cosine"].between(-1, 1).sum() == 12
    assert pd.read_csv(folder / "r.tsv", sep="\t")["rating"].between(-3, 3).sum() == 12
    assert "<svg" in (folder / "items-report.html").read_text()
    assets = {path.name for path in (folder / "installed/semprobe/survey").glob("[pv]*/*")}
    assert {"index.html"} < assets < {path.name for path in (folder / "items-survey").iterdir()}


def test_add_model_says_that_it_needs_a_checkout(folder):
    done = run_installed(folder, "sys.exit(semprobe.cli.main(['add-model', 'gpt-2']))", status=1)
    assert re.fullmatch("semprobe: add-model .*run it in the root of a checkout.*\n", done.stderr)


@pytest.mark.parametrize(
    ("python", "system", "machine", "version", "obstacle"),
    [
        ("3.11.0", "Linux", "x86_64", "2.28", ""),
        ("3.14.1", "Linux", "aarch64", "2.41", ""),
        ("3.12.4", "Darwin", "arm64", "14.0", ""),
        ("3.9.6", "Darwin", "arm64", "26.1", "Python 3.9.6"),
        ("3.15.0", "Linux", "x86_64", "2.41", "Python 3.15.0"),
        ("3.12.4", "Darwin", "arm64", "13.7.1", "macOS 13.7.1"),
        ("3.12.4", "Darwin", "x86_64", "15.0", "macOS on x86_64"),
        ("3.12.4", "Linux", "x86_64", "2.17", "glibc 2.17"),
        ("3.12.4", "Linux", "x86_64", "", "no glibc"),
    ],
)
def test_setup_knows_where_torch_has_wheels(
    checkout, monkeypatch, python, system, machine, version, obstacle
):
    facts = {"python_version": python, "system": system, "machine": machine}
    facts["mac_ver"] = (version if system == "Darwin" else "",)
    facts["libc_ver"] = ("glibc", version) if system == "Linux" and version else ("", "")
    for name, fact in facts.items():
        monkeypatch.setattr(platform, name, lambda fact=fact: fact)
    found = runpy.run_path(checkout.root / "scripts/check_platform.py")["obstacle"]()
    assert obstacle in found if obstacle else found == ""


def test_setup_refuses_before_it_installs(checkout, tmp_path):
    for name in ("Makefile", "constraints.txt", "pyproject.toml"):
        shutil.copy(checkout.root / name, tmp_path)
    shutil.copytree(checkout.root / "scripts", tmp_path / "scripts")
    (tmp_path / "src").mkdir()  # which the Makefile puts on Python's path
    # Without venv, a failure of this test installs nothing.
    (tmp_path / "src/venv.py").write_text("raise SystemExit('it went on')")
    (tmp_path / "src/sitecustomize.py").write_text(
        "import platform; platform.machine = lambda: 's390x'"
    )
    done = run(tmp_path, "make", "setup", f"PYTHON={sys.executable}", status=2)
    assert "Python 3.11 to 3.14" in done.stdout
    assert "s390x" in done.stderr
    assert "it went on" not in done.stderr
    assert "native Windows" in run(tmp_path, "make", "setup", "OS=Windows_NT", status=2).stderr


def test_the_public_names_are_had_without_importing_torch(folder):
    imported = run_installed(folder, "from semprobe import *; print(*sys.modules)").stdout.split()
    assert {"semprobe.scoring.scorer", "torch", "transformers"} & set(imported) == {
        "semprobe.scoring.scorer"
    }


@pytest.mark.parametrize(("package", "extras"), [("semprobe", []), ("eventsandkinds", ["book"])])
def test_every_library_that_a_package_imports_is_declared(checkout, package, extras):
    modules = set()
    for path in (checkout.root / "src" / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                modules.add(node.module)
    imported = {module.partition(".")[0] for module in modules}
    libraries = imported - sys.stdlib_module_names - {"semprobe", package}
    project = tomllib.loads((checkout.root / "pyproject.toml").read_text())["project"]
    optional = [line for extra in extras for line in project["optional-dependencies"][extra]]
    declared = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"] + optional}
    providers = packages_distributions()
    needed = {providers[name][0].lower().replace("_", "-") for name in libraries}
    assert "pandas" in needed
    assert needed - declared == set()
