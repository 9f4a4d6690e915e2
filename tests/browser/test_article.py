"""A lesson's page as an article, and its notes and pictures, from one small run."""

import nbformat
import pytest
from nbformat.v4 import new_notebook
from playwright.sync_api import expect

from lecturekit.course._course import Course
from lecturekit.course._notes.chapter import chapter_of
from lecturekit.course._record.recording import Recorder
from lecturekit.course.command import main
from tests.browser.axe import serious_violations
from tests.course.authoring import tagged

pytestmark = pytest.mark.subprocess

SET_UP = """
from lecturekit import explore
from lecturekit.scene import Axis, Panel, Scene
def counting(k, name):
    panel = Panel(Axis(0, 1), Axis(0, 1), [])
    return Scene([panel], [f"{name}: step {n} of {k}" for n in range(k + 1)])
"""
VIEW = """
def view(k=4, name="a"):
    return counting(k, name)
explore(view, k=(1, 30), name=["a", "b"])
"""
LINKS = "[end](#show:k=13&frame=-1), [other](#show:name=b&frame=2)"
CELLS = [
    tagged("md # Counting\n\nWords."),
    tagged(SET_UP, "setup"),
    tagged("md ## First\n\n$\\textcolor{#7638c9}{x}$"),
    tagged("md **Predict** it.", "predict"),
    tagged(VIEW, "readme"),
    tagged("md **Notice** it.\n\n" + "More.\n\n" * 25, "notice"),
    tagged(f"md **Try** it: {LINKS}", "try", "hands-on"),
    tagged("md ## Second"),
    tagged(
        "def taught():\n    return 2\nexplore(lambda: counting(taught(), 'c'))", "readme", "still:1"
    ),
    tagged("print('between')"),
    tagged("md [middle](#show:frame=1)\n\n" + "More.\n\n" * 25),
]


@pytest.fixture(scope="module")
def folder(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("article")
    (folder / "lessons").mkdir()
    nbformat.write(new_notebook(cells=CELLS), folder / "lessons/counting.ipynb")
    assert run("site", folder, "--quick") == 0
    return folder


def run(command, folder, *options):
    return main([command, str(folder / command), "--lessons", str(folder / "lessons"), *options])


@pytest.fixture
def read(open_page, folder):
    def read(width=1366, height=768, **options):
        page = open_page(offline=True, viewport={"width": width, "height": height}, **options)
        page.goto((folder / "site/lessons/counting.html").as_uri())
        expect(page.locator(".lk-player")).to_have_count(2)
        return page

    return read


def test_set_up_and_calls_are_folded_but_code_that_teaches_is_not(read):
    page = read()
    expect(page.locator("pre.highlight:visible")).to_contain_text(["def taught", "print"])
    expect(page.locator("pre.highlight:visible")).to_have_count(2)
    page.get_by_text("Code", exact=True).click()
    expect(page.locator("pre:has-text('def view')")).to_be_visible()


@pytest.mark.parametrize(("width", "height"), [(1366, 768), (390, 720)])
def test_a_link_sets_its_player_which_is_then_in_view_and_uncovered(read, width, height):
    page = read(width, height)
    first, second = page.locator(".lk-caption").all()
    link = page.get_by_role("link", name="end", exact=True)
    link.click()
    expect(first).to_have_text("a: step 13 of 13")
    expect(page.locator(".lk-player").first).to_be_in_viewport(ratio=0.99)
    picture, words = page.locator(".figure").first.bounding_box(), link.bounding_box()
    if width > 1000:
        expect(link).to_be_in_viewport()
        assert words["x"] + words["width"] < picture["x"]
    else:
        assert words["y"] > picture["y"] + picture["height"]
    page.get_by_role("link", name="other").click()
    expect(first).to_have_text("b: step 2 of 4")
    page.get_by_role("link", name="middle").click()
    expect(second).to_have_text("c: step 1 of 2")
    assert page.evaluate("[location.hash, document.documentElement.scrollWidth]") == ["", width]


def test_the_bar_names_the_section_and_leads_to_the_others(read):
    page = read()
    section = page.locator(".sections summary")
    section.press("Enter")
    assert serious_violations(page) == []
    page.get_by_role("link", name="Second").click()
    expect(section).to_have_text("Second")
    expect(section).to_be_in_viewport()
    expect(page.locator(".sections ol")).to_be_hidden()


@pytest.mark.parametrize(
    ("scheme", "shade"), [("light", "rgb(118, 56, 201)"), ("dark", "rgb(195, 160, 255)")]
)
def test_a_formulas_color_has_the_pages_shade(read, scheme, shade):
    expect(read(color_scheme=scheme).locator(".math path")).to_have_css("fill", shade)


def test_the_notes_have_strips_and_nothing_for_the_hands(folder):
    recorder = Recorder(Course(folder / "lessons", ()))
    (record,) = recorder.records_of(recorder.handout.lessons, quick=True)
    notes = chapter_of(record)
    captions = [caption.text for caption in notes.select(".strip figcaption")]
    assert captions == ["a: step 0 of 4", "a: step 2 of 4", "a: step 4 of 4", "c: step 1 of 2"]
    assert all(words in notes.text for words in ["Notice", "def taught", "middle"])
    assert not any(words in notes.text for words in ["import", "def view", "Try"])


def test_each_player_tagged_readme_gets_a_gif(folder):
    assert run("figures", folder, "--headers") == 0
    gifs = {path.name for path in (folder / "figures").glob("*.gif")}
    assert gifs == {f"counting.{cell.id}.gif" for cell in CELLS if "readme" in cell.metadata.tags}


def test_a_link_that_leads_nowhere_stops_the_build(tmp_path, capsys):
    (tmp_path / "lessons").mkdir()
    cells = [tagged(SET_UP), tagged(VIEW), tagged("md [show me](#show:k=2&frame=3)")]
    nbformat.write(new_notebook(cells=cells), tmp_path / "lessons/a.ipynb")
    assert run("slides", tmp_path, "--quick") == 1
    error = capsys.readouterr().err
    assert "In cell 3 of a.ipynb" in error and "no frame 3. Choose 0 to 2" in error
