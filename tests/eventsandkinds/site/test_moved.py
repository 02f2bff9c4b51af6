import functools
from pathlib import PurePosixPath

import pytest
from playwright.sync_api import expect
from served import Quiet, serving

from eventsandkinds.site.moved import forward
from semprobe.errors import SemprobeError

PAGES = {"index": ["sec-start"], "chapters/new": ["sec-new", "sec-kept", "fig-new"]}
MOVED = {
    "index.html": {"sec-was-here": "sec-start", "sec-kept": "sec-kept"},
    "chapters/old.html": {"page": "sec-new", "fig-old": "fig-new", "tbl-old": "sec-start"},
}
LANDS = {
    "index.html#sec-start": "index.html#sec-start",
    "index.html#sec-was-here": "index.html#sec-start",
    "index.html#sec-kept": "chapters/new.html#sec-kept",
    "chapters/old.html": "chapters/new.html#sec-new",
    "chapters/old.html?q=word#sec-kept": "chapters/new.html?q=word#sec-kept",
    "chapters/old.html#fig-old": "chapters/new.html#fig-new",
    "chapters/old.html#tbl-old": "index.html#sec-start",
}


@pytest.fixture
def forwarded(tmp_path):
    site = tmp_path / "book"
    for folder in ("chapters", "figures"):
        (site / folder).mkdir(parents=True)
    for page, ids in PAGES.items():
        parts = "".join(f'<div id="{name}">{name}</div>' for name in ids)
        (site / f"{page}.html").write_text(f"<main>{parts}</main>")
    for kind in ("svg", "csv", "sql"):
        (site / f"figures/new.{kind}").write_text(kind)
    return functools.partial(forward, site, [PurePosixPath(f"{page}.qmd") for page in PAGES])


def test_old_addresses_lead_to_the_new_ones_under_a_sub_path(forwarded, tmp_path, browser):
    forwarded(MOVED)
    for kind in ("svg", "csv", "sql"):
        assert (tmp_path / f"book/figures/old.{kind}").read_text() == kind
    with serving(functools.partial(Quiet, directory=tmp_path)) as host:
        url, page = f"{host}/book/", browser.new_page()
        for old, new in LANDS.items():
            page.evaluate("url => { location.href = url }", url + old)
            expect(page).to_have_url(url + new)
        page.go_back()  # past the old address, which would only lead forward again
        expect(page).to_have_url(f"{url}chapters/new.html#fig-new")

        page = browser.new_page(java_script_enabled=False)
        page.goto(f"{url}index.html#sec-kept")
        page.get_by_role("link").click()  # the only one that shows
        expect(page).to_have_url(f"{url}chapters/new.html#sec-kept")


@pytest.mark.parametrize(
    ("moved", "message"),
    [
        ({"index.html": {"sec-old": "sec-typo"}}, "sec-old leads to sec-typo, which no page has"),
        ({"index.html": {"sec-start": "sec-new"}}, "sec-start is still on index.html"),
        ({"index.html": {"fig-old": "sec-new"}}, "must lead to a figure"),
        ({"index.html": {"page": "sec-new"}}, "must be in the book or have `page`"),
        ({"gone.html": {"sec-old": "sec-new"}}, "must be in the book or have `page`"),
    ],
)
def test_a_wrong_line_is_named(forwarded, moved, message):
    with pytest.raises(SemprobeError, match=message):
        forwarded(moved)
