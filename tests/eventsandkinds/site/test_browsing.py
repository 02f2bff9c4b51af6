"""That the checks which the browser tests share can fail."""

import functools

from browsing import broken_links, serious_violations
from served import Quiet, serving


def test_poor_contrast_is_found_among_text_that_has_passed(browser):
    page = browser.new_page()
    page.set_content(
        """<p>Black</p> <p style="color: #888; font-size: 30px">Large</p>
        <div><p>Black</p></div>
        <p style="color: #888">Small</p>
        <div style="background: #222"><p>Behind</p></div>
        <div style="opacity: 0.3"><p>Faded</p></div>"""
    )
    found = serious_violations(page, rules=["color-contrast"])
    assert [html.split(">")[1] for _, html, _ in found] == ["Small</p", "Behind</p", "Faded</p"]


def test_contrast_is_judged_once_colours_have_stopped_changing(browser):
    page = browser.new_page()
    page.set_content(
        """<style>
            p { transition: color 1s step-end }
            .darkens, .after .fades { color: #ccc }
            .fades, .after .darkens { color: #000 }
        </style>
        <p class="darkens">Darkens</p> <p class="fades">Fades</p>"""
    )

    def faint():
        return [html.split(">")[1] for _, html, _ in serious_violations(page, "p")]

    assert faint() == ["Darkens</p"]
    page.evaluate("document.body.className = 'after'")
    assert faint() == ["Fades</p"]


def test_a_link_is_broken_if_it_needs_the_site_to_be_at_the_root(tmp_path):
    good, bad = ["a.csv", "#here", "./"], ["/a.csv", "../a.csv", "b.csv", "#there"]
    (tmp_path / "book").mkdir()
    for file in ("a.csv", "book/a.csv"):
        (tmp_path / file).write_text("a")
    links = "".join(f'<a id="here" href="{link}">a</a>' for link in good + bad)
    (tmp_path / "book/index.html").write_text(links)
    with serving(functools.partial(Quiet, directory=tmp_path)) as host:
        found = broken_links(f"{host}/book/", ["index.html"])
    assert {link for _, link in found} == set(bad)
