"""The real Quarto and a real browser, on a build that can reach neither sources nor models.

With SITE=DIR the tests of pages run on that site instead, such as one built from the sources.
"""

import functools
import io
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import duckdb
import pandas as pd
import pypdf
import pytest
from browsing import PHONE, Visit, broken_links, serious_violations
from playwright.sync_api import expect, sync_playwright

from semprobe.errors import SemprobeError
from semprobe.project import Project
from semprobe.site.charts import DARK
from semprobe.store.database import query
from semprobe.tasks.render import render_site

# Readers link to these. Add to the list; never take from it.
ADDRESSES = (Path(__file__).parent / "addresses.txt").read_text().split()
PAGES = [a for a in ADDRESSES if a.endswith(".html") and not a.startswith("slides/")]
DECKS = [a for a in ADDRESSES if a.endswith(".html") and a.startswith("slides/")]
TEACHING = [p for p in PAGES if re.search("(telicity|generics)(?!-explore)|together|beyond", p)]
SITE_URL = "https://example.org/book"
BUILD = [sys.executable, "-m", "semprobe.tasks.build", "--site-url", SITE_URL + "/"]
# What a narrow page can change: its menu is buttons, and its tables and figures scroll.
ON_A_PHONE = ["button-name", "link-name", "scrollable-region-focusable", "aria-hidden-focus"]
MAX_BYTES = 1_500_000
expect.set_options(timeout=20_000)  # other tests share the cores


@pytest.fixture(scope="module")
def cut_off(tmp_path_factory, dead_url):
    return os.environ | {
        "SEMPROBE_CACHE": str(tmp_path_factory.mktemp("cache")),
        "SEMPROBE_SOURCES_URL": dead_url,
        "HF_HOME": str(tmp_path_factory.mktemp("hub")),
        "HF_HUB_OFFLINE": "1",
    }


@pytest.fixture(scope="module")
def built(copy_checkout, cut_off):
    if "SITE" in os.environ:
        pytest.skip("it needs a build of its own, and SITE names another")
    project = copy_checkout()
    run = subprocess.run(BUILD, cwd=project.root, env=cut_off, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return project, run.stderr


@pytest.fixture(scope="module")
def project(request):
    if "SITE" in os.environ:
        return Project(Path(os.environ["SITE"]).resolve().parent)
    return request.getfixturevalue("built")[0]


@pytest.fixture
def copy_of_built(built, tmp_path):
    return Project(shutil.copytree(built[0].root, tmp_path / "copy"))


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site_url(project):
    """Below the root, as GitHub Pages serves a project."""
    handler = functools.partial(Quiet, directory=project.root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/_site/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, site_url):
    """Opens pages, and at the end fails on any error or outside request that they made."""
    visits = []

    def open_page(address, **settings):
        visits.append(Visit(browser, site_url, address, **settings))
        return visits[-1]

    yield open_page
    problems = [problem for each in visits for problem in each.problems]
    for each in visits:
        each.page.context.close()
    assert problems == []


@pytest.fixture(params=["mouse", "keyboard"])
def use(request):
    """Works a control in one of the two ways."""

    def by_keyboard(control):
        # Going away and back shows that Tab reaches it. Of radio buttons it reaches only one.
        control.focus()
        if control.get_attribute("type") != "radio":
            control.page.keyboard.press("Shift+Tab")
            control.page.keyboard.press("Tab")
        expect(control).to_be_focused()
        control.page.keyboard.press("Space")

    return by_keyboard if request.param == "keyboard" else lambda control: control.click()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def data_of(widget):
    return json.loads(widget.locator("script").text_content())


def test_the_terminal_and_every_computed_page_say_what_was_out_of_reach(built):
    project, terminal = built
    assert "telicity-probing cannot be reached" in terminal
    assert "model hub cannot be reached" in terminal
    plain = {f"chapters/{name}.html" for name in ("glossary", "instructors", "plans")}
    for page in {*PAGES, *DECKS} - plain:
        assert "Built from recorded results" in (project.site / page).read_text()
    for study in ("telicity", "generics"):
        for page in (f"chapters/{study}.html", f"chapters/{study}-explore.html"):
            assert "have no human answers" in (project.site / page).read_text()


def test_the_addresses_are_those_on_the_list(project):
    found = {path.relative_to(project.site).as_posix() for path in project.site.glob("downloads/*")}
    for path in project.site.rglob("*.html"):
        page, text = path.relative_to(project.site).as_posix(), path.read_text()
        if page.startswith("slides/site_libs"):
            continue
        assert re.findall(r'id="[0-9a-f]{8}"', text) == []
        assert 'class="example"' not in text  # a line that starts "@fig-x." becomes a list
        ids = re.findall(r'<(?:div|section|span|h1)[^>]* id="((?:sec|fig|tbl|term)-[^"]+)"', text)
        found |= {page, *(f"{page}#{name}" for name in ids)}
        if page in PAGES:  # a heading with no id of its own would move with its wording
            assert re.findall(r'<section id="(?!sec-)([^"]+)" class="level', text) == []
    assert found == set(ADDRESSES)


def test_no_link_is_broken(project):
    assert broken_links(project.site, [*PAGES, *DECKS]) == []


@pytest.mark.parametrize("address", PAGES)
def test_a_page_is_sound_in_both_themes_and_on_a_phone(visit, address):
    opened = visit(address, scheme="dark")
    page = opened.page
    opened.load_every_image()
    assert opened.bytes_loaded() <= MAX_BYTES
    assert page.evaluate("[...document.images].every(i => i.alt)")
    text = page.evaluate(
        """() => {
            const main = document.querySelector('main').cloneNode(true);
            main.querySelectorAll('pre, script, code').forEach(each => each.remove());
            return main.textContent;
        }"""
    )
    assert re.findall(r"\{python\}|\?@|\bnan\b|\bnp\.|:::|\\|\*\*", text) == []
    opened.unfold()
    expect(page.locator("body")).to_have_css("background-color", "rgb(22, 24, 29)")
    assert serious_violations(page) == []

    page.locator(".quarto-color-scheme-toggle").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert serious_violations(page, rules=["color-contrast", "link-in-text-block"]) == []
    page.set_viewport_size(PHONE)
    opened.load_every_image()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert serious_violations(page, rules=ON_A_PHONE) == []


@pytest.mark.parametrize("address", TEACHING)
def test_a_teaching_chapter_has_its_parts(project, address):
    text = (project.site / address).read_text()
    parts = ['class="goals"', "glossary.html#term-", "-discussion", "-exercises", "-readings"]
    assert [part for part in [*parts, "-summary"] if part not in text] == []
    assert re.search(r'class="[^"]*solution.*?collapse">.*?cell-code.*?cell-output', text, re.S)


def test_every_term_of_the_glossary_is_linked_to(project):
    text = "".join((project.site / page).read_text() for page in TEACHING)
    terms = {address.partition("#")[2] for address in ADDRESSES if "#term-" in address}
    assert terms == set(re.findall(r"glossary\.html#(term-[\w-]+)", text))


def test_every_figure_has_its_files_and_its_query_gives_its_data(project):
    figures = [address.split("#fig-") for address in ADDRESSES if "#fig-" in address]
    assert figures
    for page, name in figures:
        text = (project.site / page).read_text()
        assert all(f"figures/{name}.{kind}" in text for kind in ("svg", "csv", "sql"))
        stem = project.site / "figures" / name
        rows = query(project.store, stem.with_suffix(".sql").read_text())
        again = pd.read_csv(io.StringIO(rows.to_csv(index=False, float_format="%.6g")))
        assert len(again)
        pd.testing.assert_frame_equal(pd.read_csv(stem.with_suffix(".csv")), again)
        drawn = json.loads(stem.with_suffix(".json").read_text())["datasets"].values()
        assert max(map(len, drawn)) <= len(again) <= sum(map(len, drawn))
        assert "aria-label=" in stem.with_suffix(".svg").read_text()


def test_a_figure_gives_its_numbers_to_the_mouse_and_the_keyboard(visit, project):
    page = visit("chapters/telicity-results.html").page
    figure = page.locator("#fig-verbs")
    rows = pd.read_csv(project.site / "figures/verbs.csv").dropna(subset="mean")
    first = rows.query("who == 'People'").iloc[0]
    figure.locator(".chart-view").press("ArrowRight")
    expect(figure.get_by_role("status")).to_contain_text(
        f"{first['condition']}: {first['mean']:.0%}"
    )
    page.keyboard.press("Escape")
    expect(figure.get_by_role("status")).to_be_empty()
    figure.locator("svg path[aria-label^='BERT-large']").last.hover(force=True)
    expect(figure.get_by_role("status")).to_contain_text("BERT-large, ")


def test_a_figure_switches_data_models_and_theme(visit, use):
    page = visit("chapters/telicity-results.html", viewport=PHONE).page
    figure = page.locator("#fig-verbs")
    marks = figure.locator("svg path[aria-label]")
    use(figure.get_by_label("Our rerun", exact=True))
    expect(marks).to_have_count(3 * 5)
    expect(figure.locator("svg")).not_to_contain_text("Released data")
    use(figure.get_by_text("Pick models"))
    use(figure.get_by_label("BERT-base", exact=True))
    expect(marks).to_have_count(3 * 4)
    page.evaluate("quartoToggleColorScheme()")
    expect(marks.first).to_have_attribute("fill", DARK["#000000"])
    use(figure.get_by_text("SQL", exact=True))
    expect(figure.locator("pre")).to_be_visible()
    assert serious_violations(page, "#fig-verbs") == []
    with page.expect_download() as download:
        figure.get_by_role("link", name="Data (CSV)").press("Enter")
    assert download.value.suggested_filename == "verbs.csv"


@pytest.mark.parametrize(
    "page_name", ["telicity-rerun", "generics-prompted", "generics-embeddings", "beyond-agreement"]
)
def test_every_kind_of_figure_can_leave_a_model_out(visit, page_name):
    page = visit(f"chapters/{page_name}.html").page
    for figure in page.locator(".chart:has(input[type=checkbox])").all():
        figure.get_by_text("Pick models").click()
        box = figure.get_by_role("checkbox").first
        box.uncheck()
        expect(figure.locator("svg path[aria-label]").first).to_be_attached()
        name = re.compile(f"^{re.escape(box.get_attribute('value'))}(,|$)")
        # The pointer may have fetched the whole figure first, so this waits for the new one.
        expect(figure.locator("svg text").filter(has_text=name)).to_have_count(0)


@pytest.mark.parametrize(("study", "answer"), [("telicity", "for"), ("generics", "3")])
def test_the_reader_can_be_the_participant(visit, use, study, answer):
    opened = visit(f"chapters/{study}.html", viewport=PHONE)
    widget = opened.page.locator("[data-widget=participant]")
    data, requests = data_of(widget), len(opened.responses)
    submit = widget.get_by_role("button", name="Compare my answers")
    use(submit)
    expect(widget.get_by_role("status")).to_have_text("Number 1 has no answer yet.")
    for radio in widget.get_by_label(answer, exact=True).all():
        use(radio)
    use(submit)
    scores = pd.Series([item["scores"][-1] for item in data["items"]])
    expected = f"{(scores >= 0.5).sum()} of 10" if answer == "for" else f"{(3 - scores).mean():.1f}"
    expect(widget.locator(".likeness li").last).to_have_text(f"SmolLM2-1.7B: {expected}")
    expect(widget.locator("td.own")).to_have_text([answer] * len(scores))
    assert [r.url for r in opened.responses[requests:] if "/figures/" not in r.url] == []
    assert opened.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert serious_violations(opened.page, ".widget") == []
    use(widget.get_by_role("button", name="Start again"))
    expect(widget.locator("table, input:checked")).to_have_count(0)


def test_the_builder_shows_the_scores_of_the_sentence_that_is_built(visit, use, project):
    widget = visit("chapters/telicity-explore.html").page.locator("[data-widget=builder]")
    for part in ("burned", "six letters", "weeks"):
        use(widget.get_by_label(part, exact=True))
    sentence = "Ana burned six letters ___ five weeks."
    expect(widget.locator(".sentence")).to_have_text(sentence)
    stored = query(
        project.store,
        "FROM own_items JOIN own_scores USING (item) JOIN subjects USING (subject)"
        " WHERE sentence = $sentence ORDER BY position",
        {"sentence": sentence},
    )
    shown = [f"{row.label}{row.score:.0%} for" for row in stored.itertuples()]
    expect(widget.locator(".bars li")).to_have_text(shown)


@pytest.mark.parametrize("study", ["telicity", "generics"])
def test_an_explorer_starts_at_the_largest_disagreement_and_searches_and_sorts(visit, use, study):
    widget = visit(f"chapters/{study}-explore.html").page.locator("[data-widget=explorer]")
    data, rows = data_of(widget), widget.locator("tbody tr")
    items = pd.DataFrame(data["items"]).assign(gap=data["gaps"])
    expect(rows.first).to_contain_text(items["sentence"][items["gap"].idxmax()])
    use(widget.get_by_role("button", name="SmolLM2-1.7B"))
    place = [who["name"] for who in data["who"]].index("SmolLM2-1.7B")
    expect(rows.first).to_contain_text(items["sentence"][items["scores"].str[place].idxmax()])
    use(widget.get_by_role("button", name="Show all"))
    expect(rows).to_have_count(len(items))
    widget.get_by_label("Condition").select_option(items["condition"][0])
    expect(rows).to_have_count(list(items["condition"]).count(items["condition"][0]))
    widget.get_by_label("Search").press_sequentially(items["sentence"][0].upper())
    expect(rows.locator("th")).to_contain_text([items["sentence"][0]])
    widget.get_by_label("Search").fill("<b>(")
    expect(widget.get_by_role("status")).to_have_text("No sentence matches.")


def test_a_solution_unfolds(visit, use):
    solution = visit("chapters/together.html").page.locator(".solution").first
    expect(solution.locator(".callout-body")).to_be_hidden()
    use(solution.get_by_role("button", name="Solution"))
    expect(solution.locator(".callout-body")).to_be_visible()


def test_search_leads_to_a_section(visit):
    page = visit("index.html").page
    page.locator("#quarto-search input").press_sequentially("All-but-the-top")
    page.locator(".aa-Panel a[href*='generics-embeddings']").first.click()
    expect(page).to_have_url(re.compile("generics-embeddings"))


def test_a_chapter_can_be_cited(visit, built):
    page = visit("chapters/telicity-rerun.html").page
    url, title = f"{SITE_URL}/chapters/telicity-rerun.html", "What changes on a rerun"
    expect(page.locator("meta[name=citation_title]")).to_have_attribute("content", title)
    expect(page.locator("meta[name=citation_fulltext_html_url]")).to_have_attribute("content", url)
    expect(page.locator("#cite")).to_contain_text(re.compile(r"version \d.*please cite Zhao", re.S))
    bibtex, csl = page.locator("#cite pre").all_text_contents()
    pandoc = [Path(sys.prefix) / "bin/quarto", "pandoc", "--from", "biblatex", "--to", "csljson"]
    (parsed,) = json.loads(subprocess.check_output(pandoc, input=bibtex, text=True))
    (given,) = json.loads(csl)
    for entry in (parsed, given):
        assert (entry["title"], entry["URL"], entry["type"]) == (title, url, "chapter")
    assert parsed["author"] == given["author"]


@pytest.mark.parametrize("address", DECKS)
def test_a_deck_shows_every_slide_whole(visit, address):
    page = visit(address).page
    page.wait_for_function("Reveal.isReady()")
    total = page.evaluate("Reveal.getTotalSlides()")
    assert total > 10
    page.keyboard.press("ArrowRight")
    expect(page.locator(".slide-number-a")).to_have_text("2")
    assert serious_violations(page) == []
    assert page.evaluate("[...document.querySelectorAll('.slides img')].every(i => i.alt)")
    too_tall = page.evaluate(
        """() => Reveal.getSlides().filter((slide, at) => {
            Reveal.slide(at);
            return slide.scrollHeight > Reveal.getConfig().height + 5;
        }).map(slide => slide.id)"""
    )
    assert too_tall == []


def test_the_pdf_is_the_whole_book(project):
    pdf = pypdf.PdfReader(project.site / "downloads/events-and-kinds.pdf")
    text = " ".join(" ".join(page.extract_text() for page in pdf.pages).split())
    assert all(part in text for part in ("What we find about kinds", "Glossary", "Solution"))
    assert "Our rerun" in text  # which stands in the figures
    assert re.findall(r"\{python\}|\?@|:::|<div", text) == []


def test_a_finding_that_the_data_stop_supporting_fails_the_render(copy_of_built, capfd):
    before = contents(copy_of_built.site)
    with duckdb.connect(copy_of_built.store) as store:
        store.execute("UPDATE telicity_changes SET same = 0")
    with pytest.raises(SemprobeError, match="Quarto stopped"):
        render_site(copy_of_built)
    assert "the data no longer support this" in capfd.readouterr().err
    assert contents(copy_of_built.site) == before


def test_a_killed_build_leaves_the_last_store_and_site(copy_of_built, cut_off):
    before = contents(copy_of_built.site)
    with subprocess.Popen(
        BUILD, cwd=copy_of_built.root, env=cut_off, stderr=subprocess.PIPE, start_new_session=True
    ) as build:
        assert any(b"telicity.qmd" in line for line in build.stderr)
        os.killpg(build.pid, signal.SIGKILL)
    assert contents(copy_of_built.site) == before
    assert len(query(copy_of_built.store, "SELECT * FROM reproduction")) > 0
