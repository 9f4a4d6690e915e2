"""One small lesson, presented with a clicker: as a deck with its notes, and live."""

import json
import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from lecturekit.course.command import main
from tests.browser import lab
from tests.browser.decks import WALK
from tests.lessons.running import ROOT

RUN = """
from lecturekit import explore
from lecturekit.scene import Axis, Panel, PerFrame, Points, Scene
def run(k=1):
    dot = Points(PerFrame([(i / 240, 0.5) for i in range(240)]))
    return Scene([Panel(Axis(0, 1), Axis(0, 1), [dot])], [f"Step {i}, k {k}" for i in range(240)])
explore(run, k=(0, 5))
"""
CELLS = [
    (new_markdown_cell, "# A lesson", {"slide_type": "slide"}),
    (new_markdown_cell, "## A run", {"slide_type": "slide"}),
    (new_markdown_cell, "**Predict:** where will it end?", {"slide_type": "fragment"}),
    (new_code_cell, RUN, {"slide_type": "fragment", "controls": [{"k": 4}]}),
    (new_markdown_cell, "**Notice** step 13.", {"slide_type": "notes"}),
    (new_markdown_cell, "## The end\n\n$$\\frac{a}{b}$$ #let *x", {"slide_type": "slide"}),
    (new_markdown_cell, "## Too much\n\n" + "- a line\n" * 40, {"slide_type": "slide"}),
]


@pytest.fixture(scope="module")
def folder(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lesson")
    cells = [make(source, metadata={"slideshow": how}) for make, source, how in CELLS]
    cells[2].metadata.tags = ["predict"]
    cells[3].metadata.tags = [f"frame:{frame}" for frame in (13, 96, 143, 191)]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=cells, metadata=kernel), folder / "01_run.ipynb")
    return folder


@pytest.fixture(scope="module")
def deck(folder):
    assert main(["slides", str(folder / "slides"), "--lessons", str(folder), "--pdf"]) == 0
    return folder / "slides/01_run.html"


@pytest.fixture
def page(deck, open_page):
    page = open_page(offline=True)
    page.goto(deck.as_uri())
    expect(page.locator(".reveal.ready")).to_be_attached()
    return page


def test_a_clicker_asks_steps_and_moves_on_and_back_again(page):
    stops = [f"Step {frame}, k 1" for frame in (0, 13, 96, 143, 191, 239)] + ["Step 239, k 4"]
    states = [("A lesson", None, False), ("A run", stops[0], False), ("A run", stops[0], True)]
    states += [("A run", stop, False) for stop in stops[1:]] + [("The end", None, False)]
    for key, walk in [("PageDown", states[1:]), ("PageUp", states[-2::-1])]:
        for heading, caption, asked in walk:
            page.keyboard.press(key)
            expect(page.locator(".present h2")).to_have_text(heading)
            expect(page.locator(".predict")).to_be_visible(visible=asked)
            if caption:
                expect(page.locator(".lk-caption")).to_have_text(caption)


def test_the_mouse_and_arrows_reach_every_frame_and_the_clicker_still_works(page):
    page.keyboard.press("PageDown")
    page.locator(".lk-panel").click()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".lk-caption")).to_have_text("Step 1, k 1")
    page.get_by_label("Frame", exact=True).focus()
    page.keyboard.press("PageDown")
    expect(page.locator(".predict")).to_be_visible()
    expect(page.locator(".lk-caption")).to_have_text("Step 0, k 1")


def test_a_control_works_and_the_clicker_takes_it_to_the_next_stop(page):
    page.keyboard.press("PageDown")
    slider, caption = page.get_by_role("slider", name="k", exact=True), page.locator(".lk-caption")
    slider.press("ArrowRight")
    expect(caption).to_have_text("Step 0, k 2")
    for _ in range(2):
        page.keyboard.press("PageDown")
    expect(caption).to_have_text("Step 13, k 1")
    expect(slider).to_have_value("1")
    for _ in range(5):
        page.keyboard.press("PageDown")
    expect(caption).to_have_text("Step 239, k 4")
    expect(slider).to_have_value("4")


def test_the_measurement_of_slides_finds_one_that_is_too_full(page):
    assert [slide["heading"] for slide in page.evaluate(WALK) if slide["spills"]] == ["Too much"]


def test_the_notes_describe_their_stills_and_their_formula_and_have_no_bitmap(deck):
    notes = deck.with_suffix(".pdf").read_bytes()
    described = re.findall(rb"/Alt ?\((.*?)\)", notes)
    assert described[:3] == [b"Step 0, k 1", b"Step 119, k 1", b"Step 239, k 1"]
    assert len(described) == 4
    assert not re.search(rb"/Subtype\s*/Image", notes)


@pytest.fixture
def clicker(monkeypatch):
    manual = (ROOT / "docs/slides.md").read_text("utf-8")
    shortcuts = json.loads(re.search(r'```json\n(\{"shortcuts".*?)```', manual, re.DOTALL)[1])
    monkeypatch.setitem(lab.SETTINGS, "shortcuts-extension/shortcuts", shortcuts)


def test_jupyterlab_deck_shows_every_slide_of_a_real_lesson(clicker, open_page, tmp_path):
    path = shutil.copy(ROOT / "notebooks/02_perceptron.ipynb", tmp_path)
    types = [cell.metadata.slideshow.slide_type for cell in nbformat.read(path, 4).cells]
    with lab.jupyterlab(tmp_path) as server:
        page = open_page(viewport={"width": 1280, "height": 800})
        notebook = server.open(page, "02_perceptron.ipynb")
        notebook.command("notebook:run-all-cells")
        page.evaluate(f"({notebook.CURRENT}).content.activeCellIndex = 0")
        notebook.command("deck:start")
        unseen = [index for index, how in enumerate(types) if how not in ("notes", "skip")]
        while unseen:
            cell = page.locator(f".jp-Cell[data-windowed-list-index='{unseen.pop(0)}']")
            expect(cell).to_have_css("opacity", "1")
            expect(cell).to_be_in_viewport(ratio=0.5)
            if unseen and types[unseen[0]] != "-":
                page.keyboard.press("PageDown")


def test_jupyterlab_deck_presents_the_same_cells_with_a_kernel(folder, open_page, clicker):
    with lab.jupyterlab(folder) as server:
        page = open_page()
        notebook = server.open(page, "01_run.ipynb")
        notebook.command("notebook:run-all-cells")
        page.locator(".jp-MarkdownOutput h1").click()
        notebook.command("deck:start")
        heading, player = page.locator("h2", has_text="A run"), page.locator(".lk-app .lk-player")
        expect(heading).to_be_hidden()
        page.keyboard.press("PageDown")
        expect(heading).to_be_visible()
        for _ in ("question", "player"):
            expect(page.locator(".jp-CodeCell")).to_have_css("opacity", "0")
            page.keyboard.press("PageDown")
        expect(page.locator(".jp-CodeCell")).to_have_css("opacity", "1")
        expect(page.locator(".jp-CodeCell .jp-Cell-inputWrapper")).to_be_hidden()
        expect(page.locator(".jp-MarkdownOutput", has_text="Notice")).to_be_hidden()
        page.locator(".lk-controls .noUi-handle").press("ArrowRight")
        expect(player.locator(".lk-caption")).to_have_text("Step 0, k 2")
        page.locator(".jp-MarkdownOutput", has_text="Predict").click()
        for _ in ("player", "next slide"):
            page.keyboard.press("PageDown")
        expect(page.locator("h2", has_text="The end")).to_be_visible()
        page.keyboard.press("PageUp")
        expect(heading).to_be_visible()
