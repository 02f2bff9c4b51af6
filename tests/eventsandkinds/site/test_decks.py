"""The slides, on a laptop and on an upright phone."""

import re

import pytest
from addresses import DECKS
from browsing import DESKTOP, PHONE, serious_violations
from playwright.sync_api import expect

# Jumps to each slide from afar, and measures it with all of its fragments shown.
MEASURES = """async () => {
    const measures = [];
    for (const [at, slide] of Reveal.getSlides().entries()) {
        Reveal.slide((at + 7) % Reveal.getTotalSlides());
        Reveal.slide(at, 0, 99);
        const images = [...slide.querySelectorAll('img')];
        const image = images.find(each => each.checkVisibility());
        await image?.decode();
        const { width, height } = image?.getBoundingClientRect() ?? {};
        measures.push({
            id: slide.id,
            described: images.every(each => each.alt),
            scale: image && Math.min(width / image.naturalWidth, height / image.naturalHeight),
            hasFigure: images.length > 0,
            tooWide: slide.scrollWidth > Reveal.getConfig().width + 5,
            tooTall: slide.scrollHeight > Reveal.getConfig().height + 5,
        });
    }
    return measures;
}"""


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["laptop", "phone"])
@pytest.mark.parametrize("address", DECKS)
def test_a_deck_shows_every_slide_whole(visit, address, viewport):
    page = visit(address, viewport=viewport).page
    expect(page.locator(".reveal.ready")).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".slide-number-a")).to_have_text("2")
    assert serious_violations(page) == []
    slides = page.evaluate(MEASURES)
    figures = [slide for slide in slides if slide["hasFigure"]]
    assert len(slides) > 10 and figures
    assert [slide for slide in figures if slide["scale"] < 0.85 or not slide["described"]] == []
    assert [slide for slide in slides if slide["tooWide"]] == []
    # On a phone a long slide scrolls.
    assert viewport == PHONE or [slide for slide in slides if slide["tooTall"]] == []


@pytest.mark.firefox_too
def test_a_slide_has_an_address_arrows_and_a_way_back_on_a_phone(visit, site_url):
    page = visit("slides/telicity.html#/effects", viewport=PHONE).page
    expect(page.locator("#effects img:visible")).to_be_in_viewport()
    page.get_by_role("button", name="next slide").click()
    expect(page).not_to_have_url(re.compile("#/effects$"))
    page.get_by_role("button", name="previous slide").click()
    expect(page).to_have_url(re.compile("#/effects$"))
    page.set_viewport_size({"width": PHONE["height"], "height": PHONE["width"]})
    expect(page.locator("#effects img.when-wide")).to_be_in_viewport(ratio=0.99)
    page.get_by_role("link", name="Back to the book").click()
    expect(page).to_have_url(f"{site_url}index.html")
