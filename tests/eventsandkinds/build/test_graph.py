"""What `make` does again and what it leaves, on a book that has only the toy study.

The tests share one checkout, and each leaves it in a state that builds.
"""

import json
import os
import re
import shutil
import signal
from pathlib import Path

import pandas as pd
import pytest
from building import add_toy_study, contents, edit, make, query, start_make, text_of_pdf
from filelock import FileLock

from eventsandkinds.store.results import read_results

ALWAYS = ["verify the sources"]


@pytest.fixture(scope="module")
def first_build(copy_checkout):
    project = copy_checkout()
    root = project.root
    for study in root.glob("src/eventsandkinds/studies/*/study.py"):
        shutil.rmtree(study.parent)
    for page in (*root.glob("*/*.qmd"), *root.glob("notebooks/*")):
        page.unlink()
    # A meaning that no column uses is an error, and most of the shared ones are for the studies.
    dictionary = root / "src/eventsandkinds/store/dictionary.toml"
    shared = re.search(r"(?s)\[shared\]\n(.*?)\n\n", dictionary.read_text())[1]
    used = re.findall(r"(?m)^(?:label|method|position|subject) =.*", shared)
    edit(dictionary, shared, "\n".join(used))
    project.published.write_text(project.published.read_text().partition("\n")[0])
    (root / "index.qmd").write_text("# Overview {#sec-overview}\n\nSee @sec-toy.\n")
    (root / "moved.toml").write_text("")
    settings = (root / "_quarto.yml").read_text()
    others = r"(?m)^    - part.*\n(      .*\n)+|^  appendices:\n(    .*\n)+"
    (root / "_quarto.yml").write_text(re.sub(others, "", settings))
    add_toy_study(project)
    return project, make(project, "render")


@pytest.fixture
def book(first_build):
    return first_build[0]


def page(book, name="chapters/toy"):
    return (book.site / f"{name}.html").read_text()


def shown_share(book):
    return int(re.search(r"gives it (\d+)%", page(book))[1])


def steps(printed):
    return [line for line in printed if not line.startswith(("Scores:", "NOTE:"))][:-1]


def study_file(book, name):
    return book.root / "src/eventsandkinds/studies/toy" / name


def test_a_good_build_prints_its_steps_and_nothing_else(first_build):
    _, printed = first_build
    assert sorted(steps(printed)) == sorted(
        [
            *("verify the sources", "score toy", "analyse toy", "draw samples", "fill the store"),
            *("run index.qmd", "run chapters/toy.qmd", "set the HTML", "set the PDF"),
            *("write the wheel", "write the source"),
            *("set the slides", "write the downloads", "write the scripts", "assemble the site"),
            "set the note",
        ]
    )
    assert printed[-1].startswith("The site is in _site/")


def test_nothing_is_made_again_when_only_the_times_of_files_change(book):
    for path in (*book.root.glob("src/**/*.py"), *book.root.glob("*/*.qmd"), book.examples):
        path.touch()
    assert steps(make(book, "render")) == ALWAYS


def test_a_change_to_an_analysis_reaches_the_site(book):
    before = shown_share(book)
    edit(study_file(book, "study.py"), '["share"].mean()', '["share"].max( )')
    make(book, "render")
    (stored,) = query(book.store, "FROM toy_means WHERE predicted = 'for'")["share"]
    assert shown_share(book) == round(100 * stored) > before


def test_a_change_to_a_figure_function_reaches_the_site_and_the_pdf(book):
    edit(study_file(book, "figures.py"), "Predicted", "Foreknown")
    made = steps(make(book, "render"))
    assert "Foreknown" in (book.site / "figures/toy.svg").read_text()
    assert "Foreknown" in text_of_pdf(book)
    assert {"analyse toy", "run index.qmd"}.isdisjoint(made)


def test_a_change_to_a_score_file_reaches_the_site(book):
    path = book.scores / "bert-base.option-v1.json"
    record = json.loads(path.read_text())
    record["scores"] = {digest: score / 10 for digest, score in record["scores"].items()}
    path.write_text(json.dumps(record))
    before = shown_share(book)
    make(book, "render")
    assert 50 < shown_share(book) < before


def test_a_change_to_a_style_sheet_reaches_the_site(book):
    with (book.root / "web/book.scss").open("a") as sheet:
        sheet.write("\nmain { outline-color: #123456; }\n")
    made = steps(make(book, "render"))
    linked = re.findall(r'href="\.\./(site_libs/bootstrap/bootstrap-[^"]*min\.css)"', page(book))
    assert linked
    assert all("#123456" in (book.site / sheet).read_text() for sheet in linked)
    assert "run chapters/toy.qmd" not in made


def test_a_preview_sets_one_page_and_the_next_render_does_the_rest(book):
    edit(book.root / "chapters/toy.qmd", "Where theory expects", "Wherever theory expects")
    edit(book.root / "index.qmd", "See @", "Do see @")
    overview = page(book, "index")
    made = steps(make(book, "preview", "CHAPTER=toy"))
    assert made[1:] == ["run chapters/toy.qmd", "set chapters/toy.qmd as HTML", "assemble the site"]
    assert page(book, "index") == overview
    previewed = page(book)
    assert "Wherever theory expects" in previewed
    assert "Wherever theory expects" in (book.site / "search.json").read_text()

    make(book, "render")
    assert "Do see" in page(book, "index")
    assert page(book) == previewed


def test_a_preview_shows_the_new_name_of_a_page_that_it_refers_to(book):
    edit(book.root / "chapters/toy.qmd", "# A toy study", "# A small study")
    make(book, "preview", "CHAPTER=index")
    assert "A small study" in page(book, "index")
    assert "A toy study" not in page(book, "index")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["preview"], "CHAPTER must be a page in _quarto.yml (index, toy)"),
        (["record", "STUDY=toys"], "STUDY must be one of toy, not 'toys'"),
    ],
)
def test_an_unknown_name_gets_the_known_ones(book, arguments, cause):
    assert cause in make(book, *arguments, status=2)[0]


def test_a_failed_build_ends_with_the_chapter_line_and_finding_and_keeps_the_site(book):
    chapter, before = book.root / "chapters/toy.qmd", contents(book.site)
    edit(chapter, '["for"] > share', '["for"] < share')
    try:
        *_, last, _from_make = make(book, "render", status=2)
    finally:
        edit(chapter, '["for"] < share', '["for"] > share')
    assert last.endswith(
        "chapters/toy.qmd:10: the data no longer support this: "
        "The model leans the way that theory does"
    )
    assert contents(book.site) == before


def test_a_killed_build_leaves_the_site_and_the_store_and_two_more_at_once_finish_it(book):
    edit(book.root / "chapters/toy.qmd", "the model gives", "BERT gives")
    before = contents(book.site)
    with start_make(book, "render") as build:
        assert any(line.startswith("set the") for line in build.stdout)
        os.killpg(build.pid, signal.SIGKILL)
        build.stdout.read()  # which ends only when every step's process has ended too
    assert contents(book.site) == before
    assert len(query(book.store, "FROM toy_means")) == 2

    with FileLock(book.root / ".build.lock"):  # as a third build would
        builds = [start_make(book, "render") for _ in range(2)]
        assert all(build.stdout.readline().startswith("Waiting") for build in builds)
    printed = [build.communicate()[0].splitlines() for build in builds]
    assert [build.returncode for build in builds] == [0, 0]
    assert min(map(steps, printed), key=len) == ALWAYS
    assert "BERT gives" in page(book)


def test_recording_one_study_keeps_the_others_records(book):
    edit(book.results / "manifest.json", '"Python": "', '"Python": "older than ')
    scores, results = contents(book.scores), read_results(book.results).tables
    make(book, "record", "STUDY=toy")
    recorded = read_results(book.results).tables
    assert read_results(book.results).packages["Python"].startswith("older than")
    assert recorded.keys() == {*results, "toy_means"}
    assert recorded["toy_means"].equals(query(book.store, "FROM toy_means ORDER BY predicted"))
    name = Path("bert-base.option-v1.json")
    now = contents(book.scores)
    assert json.loads(now.pop(name)) == json.loads(scores.pop(name))
    assert now == scores


def test_a_fresh_record_resumes_after_a_kill_and_scores_only_its_own_study(book, base_models):
    path = book.scores / "bert-base.option-v1.json"
    record = json.loads(path.read_text())
    path.write_text(json.dumps(record | {"scores": dict.fromkeys(record["scores"], -99.0)}))
    study, killed = study_file(book, "study.py"), "    __import__('signal').raise_signal(9)\n"
    edit(study, "    means =", f"{killed}    means =")
    assert "was killed" in make(book, "record", "STUDY=toy", "FRESH=1", status=2)[-2]
    edit(study, killed, "")

    # With no model to load, it can end only on the scores that it had.
    no_models = {"HF_HOME": str(book.work / "no-models"), "HF_HUB_OFFLINE": "1"}
    make(book, "record", "STUDY=toy", "FRESH=1", **no_models)
    scores = json.loads(path.read_text())["scores"]
    assert scores.keys() == record["scores"].keys()
    assert sum(score > -99 for score in scores.values()) == 2 * len(pd.read_csv(book.examples))
    # Having ended, it starts afresh the next time.
    assert (
        "cannot do without"
        in make(book, "record", "STUDY=toy", "FRESH=1", status=2, **no_models)[-2]
    )


def test_clean_removes_what_builds_wrote_and_nothing_else(book):
    book.added.mkdir()
    (book.added / "mine.replies.jsonl").write_text("paid for")
    built = "_site", "_build", "store.duckdb"
    before = contents(book.root)
    kept = {path: content for path, content in before.items() if not {*built} & {*path.parts}}
    make(book, "clean")
    assert {path for path in contents(book.root) if path.suffix != ".pyc"} == {
        path for path in kept if path.suffix != ".pyc"
    }
    assert len(kept) < len(before)
