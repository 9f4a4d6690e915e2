"""The whole course, built as a site and as slides, and read with no network."""

import re
import shutil
from copy import deepcopy
from unittest import mock

import pytest
from playwright.sync_api import expect

from lecturekit.course import _running, _site, _slides
from lecturekit.course._command import main
from lecturekit.course._slides._key_frames import STOPS
from tests.browser.decks import SCREENS, WALK
from tests.lessons.running import LESSONS, code_of, is_project

# What a reader sees, apart from code and from the text of players, where "$5" is just text.
PROSE = """() => {
    const copy = document.querySelector('main').cloneNode(true);
    const others = 'pre, code, script, style, table.dataframe, .lk-static';
    copy.querySelectorAll(others).forEach(node => node.remove());
    return copy.textContent;
}"""
STEP_TO_THE_END = """root => {
    for (let i = 0; i < +root.dataset.frames; i++) {
        root.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight'}));
    }
    return root.dataset.frames - root.dataset.frame;
}"""


@pytest.fixture(scope="module")
def built(browser, tmp_path_factory):
    """Run each lesson once, with what both commands ask of its kernel, and give each its part."""
    folder, runs = tmp_path_factory.mktemp("built"), {}

    def run_for_both(notebook, path, afterward):
        def both(cell):
            return f"{_slides.stops_code(cell, notebook.cells, stills=False)}\n{afterward(cell)}"

        _running.execute(notebook, path, both)
        runs[path] = deepcopy(notebook.cells)
        for cell in (cell for cell in notebook.cells if "extra_outputs" in cell):
            cell.extra_outputs = [o for o in cell.extra_outputs if STOPS not in o.get("data", ())]

    def replay(notebook, path, _afterward):
        for cell, done in zip(notebook.cells, runs[path]):
            cell.update(done)

    with mock.patch.object(_site, "execute", run_for_both):
        assert main(["site", str(folder / "site")]) == 0
    with mock.patch.object(_slides, "execute", replay):
        assert main(["slides", str(folder / "slides")]) == 0
    return shutil.move(folder, folder.with_name("under any prefix"))


@pytest.fixture
def site(built):
    return built / "site"


@pytest.fixture
def visit(open_page, site):
    problems = []

    def visit(name):
        page = open_page(offline=True, viewport={"width": 375, "height": 800})
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        local = (site.as_uri(), "data:", "blob:")
        page.on("request", lambda r: r.url.startswith(local) or problems.append(r.url))
        page.goto((site / name).as_uri())
        assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
        for link in page.eval_on_selector_all(
            "a[href]", "all => all.map(a => a.getAttribute('href'))"
        ):
            assert "://" in link or ((site / name).parent / link.partition("#")[0]).exists()
        return page

    yield visit
    assert not problems


def test_the_front_page_has_a_picture_for_each_lesson(visit):
    page = visit("index.html")
    cards = page.locator(".cards a")
    expect(cards).to_have_count(len(LESSONS))
    for card, path in zip(cards.all(), LESSONS):
        assert card.get_attribute("href") == f"lessons/{path.stem}.html"
        assert card.locator("img").count() or is_project(path)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_reads_and_plays_on_a_phone(visit, path):
    page = visit(f"lessons/{path.stem}.html")
    hosts = page.locator(".lk-static").count()
    assert hosts or is_project(path)
    expect(page.locator(".lk-player")).to_have_count(hosts)
    for root in page.locator(".lk-player").all():
        assert root.evaluate(STEP_TO_THE_END) == 1
    assert not re.findall(r"\\[a-zA-Z]+|\$\S[^$]*\$|[_^]\{", page.evaluate(PROSE))
    assert page.locator(".highlight .kn").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375

    solutions = page.locator("details:has(> summary:text-is('Solution'))")
    assert 2 <= solutions.count() <= code_of(path).count(".check(")
    answers = [] if is_project(path) else [page.locator("details:has(blockquote)").first]
    for fold in (solutions.first, *answers):
        inside = fold.locator("pre, blockquote")
        expect(inside).to_be_hidden()
        fold.locator("summary").click()
        expect(inside).to_be_visible()


@pytest.fixture
def present(open_page, built):
    asked = []

    def present(name, width=1024, height=768):
        screen = {"width": width, "height": height}
        page = open_page(offline=True, viewport=screen, reduced_motion="reduce")
        page.on("request", lambda request: asked.append(request.url))
        page.goto((built / "slides" / name).as_uri())
        assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
        return page

    yield present
    assert all(url.startswith(((built / "slides").as_uri(), "data:")) for url in asked)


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
