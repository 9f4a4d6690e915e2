"""The projector's window and the speaker's view, under real keys and a real mouse."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from lecturekit.course.command import main
from tests.browser.serving import served

RUN = """
from lecturekit import Handle, explore
from lecturekit.scene import Axis, Panel, PerFrame, Points, Question, Scene
def run(k=1, kind="owl", on=False):
    dot = Points(PerFrame([(i / 40, k / 4) for i in range(40)]), size=20)
    panel = Panel(Axis(0, 1), Axis(0, 1), [dot], probe=lambda _, x, y: f"left: {x < 0.5}")
    return Scene([panel], [f"Step {i}, {k} {kind} {on}" for i in range(40)], seconds=0.1)
explore(run, k=(0, 3), kind=["owl", "tit"], on=False)
"""
QUIZ = """
def quiz(spot):
    question = Question("Which?", {"this": "No.", "that": "Yes."}, "that")
    captions = [f"Asked, right: {spot[0] > 0.5}", "Shown"]
    return Scene([Panel(Axis(0, 1), Axis(0, 1), [])], captions, questions={0: [question]})
explore(quiz, spot=Handle(0.2, 0.5, along="x"))
"""
CELLS = [
    (new_markdown_cell, "# A lesson", "slide"),
    (new_markdown_cell, "## A run", "slide"),
    (new_code_cell, RUN, "-"),
    (new_markdown_cell, "**Notice** the dot, at $\\frac{k}{4}$.", "notes"),
    (new_markdown_cell, "## A quiz", "slide"),
    (new_code_cell, QUIZ, "-"),
    (new_markdown_cell, "## The end", "slide"),
]
PICTURE = "canvas => canvas.toDataURL()"


@pytest.fixture(scope="module")
def slides(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lesson")
    cells = [make(text, metadata={"slideshow": {"slide_type": how}}) for make, text, how in CELLS]
    cells[2].metadata.tags = [f"frame:{frame}" for frame in (5, 10, 15)]
    nbformat.write(new_notebook(cells=cells), folder / "01_run.ipynb")
    assert main(["slides", str(folder / "slides"), "--lessons", str(folder), "--quick"]) == 0
    return folder / "slides"


class Windows:
    """The `hall`'s page, and the `speaker`'s with its copy of the `slide`."""

    def __init__(self, hall):
        self.hall = hall

    def open_view(self):
        with self.hall.expect_popup() as opening:
            self.hall.keyboard.press("s")
        self.speaker = opening.value
        self.slide = self.speaker.frame_locator("#current iframe")

    def show(self, selector, text):
        for window in (self.hall, self.slide):
            expect(window.locator(f".present {selector}")).to_contain_text(text)

    def show_the_same_picture(self):
        hall, copy = (w.locator(".present .lk-panel canvas") for w in (self.hall, self.slide))
        for _ in range(100):
            if hall.evaluate(PICTURE) == copy.evaluate(PICTURE):
                return
            self.hall.wait_for_timeout(100)
        pytest.fail("The pictures differ.")


@pytest.fixture(params=["from a disk", "served"])
def windows(request, slides, open_page):
    hall = open_page(viewport={"width": 1024, "height": 768})
    with served(slides) as address:
        folder = address if request.param == "served" else f"{slides.as_uri()}/"
        hall.goto(f"{folder}01_run.html")
        expect(hall.locator(".reveal.ready")).to_be_attached()
        hall.keyboard.press("PageDown")
        expect(hall.locator(".lk-caption")).to_have_text("Step 0, 1 owl False")
        yield Windows(hall)


def test_the_view_opens_where_the_deck_is_and_either_window_steps_and_plays(windows):
    hall = windows.hall
    hall.keyboard.press("PageDown")
    expect(hall.locator(".lk-caption")).to_contain_text("Step 5,")
    hall.locator(".lk-panel").click()
    for _ in range(4):
        hall.keyboard.press("ArrowRight")
    windows.open_view()
    speaker, slide = windows.speaker, windows.slide
    expect(speaker.locator("#notes")).to_contain_text("Notice the dot")
    expect(speaker.frame_locator("#upcoming iframe").locator(".lk-prompt")).to_have_text("Which?")
    windows.show(".lk-caption", "Step 9,")
    for window, key, step in [
        (speaker, "PageDown", 10),
        (hall, "PageDown", 15),
        (speaker, "ArrowLeft", 10),
    ]:
        window.keyboard.press(key)
        windows.show(".lk-caption", f"Step {step},")
    slide.get_by_role("button", name="Play").click()
    windows.show(".lk-caption", "Step 39,")
    speaker.keyboard.press("ArrowLeft")
    windows.show(".lk-caption", "Step 38,")
    windows.show_the_same_picture()
    speaker.keyboard.press("b")
    for window in (hall, slide):
        expect(window.locator(".reveal.paused")).to_be_attached()

    speaker.close()
    hall.keyboard.press("b")
    windows.open_view()
    windows.show(".lk-caption", "Step 38,")
    with windows.speaker.expect_event("close"):
        hall.reload()


def test_the_hall_sees_the_speakers_controls_probe_handle_and_quiz(windows):
    windows.open_view()
    hall, speaker, slide = windows.hall, windows.speaker, windows.slide
    slide.locator(".lk-panel").click(position={"x": 70, "y": 70})
    windows.show(".lk-readout", "left: True")
    slide.get_by_role("slider", name="k", exact=True).press("Home")
    windows.show(".lk-caption", "Step 0, 0 owl False")
    slide.get_by_role("checkbox").click()
    windows.show(".lk-caption", "True")
    slide.get_by_role("combobox", name="kind").press("t")
    windows.show(".lk-caption", "tit")
    hall.get_by_role("combobox", name="kind").select_option("owl")
    expect(slide.get_by_role("combobox", name="kind")).to_have_value("owl")
    slide.get_by_role("slider", name="k", exact=True).click()
    speaker.keyboard.press("ArrowRight")  # as some clickers send
    windows.show(".lk-caption", "Step 5, 1 owl False")

    for key in ["g", "3", "Enter"]:
        speaker.keyboard.press(key)
        speaker.wait_for_timeout(300)  # for the box to take the focus
    windows.show("h2", "A quiz")
    slide.locator(".lk-handle").hover()
    speaker.mouse.down()
    picture = slide.locator(".lk-panel").bounding_box()
    speaker.mouse.move(picture["x"] + 0.8 * picture["width"], picture["y"] + 50, steps=5)
    speaker.mouse.up()
    windows.show(".lk-caption", "Asked, right: True")
    slide.get_by_role("button", name="this").click()
    windows.show(".lk-feedback", "Not that one")
    hall.get_by_role("button", name="that").click()
    windows.show(".lk-feedback", "Right.")
    slide.get_by_role("button", name="Show the step").press("Enter")
    windows.show(".lk-caption", "Shown")


def test_a_run_plays_while_the_speakers_view_covers_the_deck(windows):
    windows.open_view()
    # A browser without a screen never finds a window covered, so do what it would then do.
    windows.hall.evaluate("""() => {
        Object.defineProperty(document, 'hidden', {value: true});
        window.requestAnimationFrame = () => 1;
    }""")
    windows.speaker.keyboard.press("PageDown")
    windows.show(".lk-caption", "Step 5,")
    windows.slide.get_by_role("button", name="Play").click()
    windows.show(".lk-caption", "Step 39,")
