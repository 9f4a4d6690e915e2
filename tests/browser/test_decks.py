"""Every slide of the course, on a large screen and a small one, with no network."""

import pytest

from tests.browser.axe import serious_violations
from tests.browser.building import ON_ONE_WORKER, built_decks
from tests.browser.decks import SCREENS, WALK
from tests.lessons.running import LESSONS, is_project

pytestmark = ON_ONE_WORKER
# One beneath the other, since axe passes over what is hidden.
SHOW_ALL = """() => {
    for (const slide of Reveal.getSlides()) {
        for (const name of ['hidden', 'aria-hidden', 'inert', 'class']) slide.removeAttribute(name);
        slide.style = 'display: block; position: static; opacity: 1; height: 768px';
    }
}"""


@pytest.fixture(scope="module")
def decks(browser, tmp_path_factory):
    return built_decks(tmp_path_factory)


@pytest.fixture
def present(open_page, decks):
    asked = []

    def present(name, width=1024, height=768):
        screen = {"width": width, "height": height}
        page = open_page(offline=True, viewport=screen, reduced_motion="reduce")
        page.on("request", lambda request: asked.append(request.url))
        page.goto((decks / name).as_uri())
        assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
        return page

    yield present
    assert all(url.startswith((decks.as_uri(), "data:")) for url in asked)


@pytest.mark.parametrize("screen", SCREENS, ids=str)
@pytest.mark.parametrize("path", [p for p in LESSONS if not is_project(p)], ids=lambda p: p.stem)
def test_every_slide_fits_and_can_be_read(present, path, screen):
    page = present(f"{path.stem}.html", *screen)
    slides = page.evaluate(WALK)
    text, drawn = SCREENS[screen]
    assert 10 <= len(slides) <= 32
    assert not [slide for slide in slides if slide["spills"] or not slide["heading"]]
    assert not [slide for slide in slides if slide["text"] < text or slide["drawn"] < drawn]
    assert not [slide for slide in slides if slide["words"] > 100 or slide["clicks"] > 10]
    assert page.locator(".title img").count() == 1
    assert page.locator(".lk-player").count() == page.locator(".player").count() > 0
    assert page.locator(".options").count() == page.locator(".options .right").count() >= 3


@pytest.mark.parametrize("path", [p for p in LESSONS if not is_project(p)], ids=lambda p: p.stem)
def test_axe_finds_nothing_serious_on_any_slide(present, path):
    page = present(f"{path.stem}.html")
    page.evaluate(WALK)
    page.evaluate(SHOW_ALL)
    assert serious_violations(page) == []


@pytest.mark.parametrize(
    ("name", "order"),
    [
        ("a-survey-of-classifiers", "01 02 04 04b 06 09 07 14 15 16 17 10 10b"),
        ("logistic-regression-in-depth", "01 03 04 04b 05 11 06 08 12 13"),
    ],
)
def test_a_lecture_takes_its_lessons_in_order(present, name, order):
    assert present("index.html").locator(f"a[href='lecture_{name}.html']").count() == 1
    page = present(f"lecture_{name}.html")
    titles = page.locator(".title h2").all_text_contents()[1:]
    assert [title.split()[0] for title in titles] == order.split()
    # About two minutes for each slide that is more than a title.
    assert 35 <= page.locator(".sheet:not(.title)").count() <= 48
    assert page.locator(".present .body").evaluate("n => n.scrollHeight <= n.clientHeight")
