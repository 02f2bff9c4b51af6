"""The real Quarto and a real browser, on a build that can reach neither sources nor models."""

import functools
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urldefrag

import duckdb
import pytest
from playwright.sync_api import sync_playwright

from semprobe.errors import SemprobeError
from semprobe.project import Project
from semprobe.store.database import query
from semprobe.tasks.render import render_site

# Readers link to these addresses. Add to the list; never take from it.
PAGES = [
    "index.html",
    "chapters/telicity.html",
    "chapters/telicity-methods.html",
    "chapters/telicity-results.html",
    "chapters/telicity-rerun.html",
    "chapters/telicity-causal.html",
    "chapters/generics.html",
    "chapters/generics-people.html",
    "chapters/generics-models.html",
    "chapters/generics-embeddings.html",
    "chapters/generics-prompted.html",
    "chapters/together.html",
    "chapters/reproduction.html",
    "chapters/provenance.html",
    "chapters/references.html",
]
BUILD = [sys.executable, "-m", "semprobe.tasks.build"]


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
    project = copy_checkout()
    run = subprocess.run(BUILD, cwd=project.root, env=cut_off, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return project, run.stderr


@pytest.fixture
def copy_of_built(built, tmp_path):
    return Project(shutil.copytree(built[0].root, tmp_path / "copy"))


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site_url(built):
    handler = functools.partial(Quiet, directory=built[0].site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_terminal_and_every_chapter_say_what_was_out_of_reach(built):
    project, terminal = built
    assert "telicity-probing cannot be reached" in terminal
    assert "model hub cannot be reached" in terminal
    assert sorted(PAGES) == sorted(
        str(page.relative_to(project.site)) for page in project.site.rglob("*.html")
    )
    for page in PAGES:
        assert "Built from recorded results" in (project.site / page).read_text()


def test_no_page_has_a_random_id(built):
    for page in PAGES:
        assert re.findall(r'id="[0-9a-f]{8}"', (built[0].site / page).read_text()) == []


@pytest.mark.parametrize("address", PAGES)
def test_a_page_loads_whole_from_its_own_host(browser, built, site_url, address):
    page, problems = browser.new_page(viewport={"width": 375, "height": 800}), []
    page.on("pageerror", problems.append)
    page.on("response", lambda response: response.ok or problems.append(response.url))
    page.route(
        lambda url: not url.startswith(site_url),
        lambda route: (problems.append(route.request.url), route.abort()),
    )
    page.goto(site_url + address, wait_until="networkidle")
    assert problems == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.evaluate("[...document.images].every(i => i.naturalWidth > 0 && i.alt)")
    text = page.inner_text("main")
    assert re.findall(r"\{python\}|\?@|\bnan\b|\bnp\.|:::|\\|\*\*", text) == []
    for link in page.evaluate("[...document.querySelectorAll('main a[href]')].map(a => a.href)"):
        if link.startswith(site_url):
            path, anchor = urldefrag(link.removeprefix(site_url))
            target = (built[0].site / (path or "index.html")).read_text()
            assert not anchor or f'id="{anchor}"' in target, link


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
