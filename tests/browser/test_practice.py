"""A reader writes, checks, keeps and downloads answers, on a served site and on a phone."""

import json
import re

import nbformat
import pytest
from playwright.sync_api import expect

from lecturekit.course.command import main
from tests.browser.serving import need_the_downloads, served
from tests.lessons.running import cells_of, path_of

LESSON = "lessons/02_perceptron.html"
KEY = "lecturekit:02_perceptron:predict"
PREDICT = "def predict(X, w):\n    return np.where(X @ w > 0, 1, -1)  # </textarea><b>é"
LAST_MISTAKE_FIRST = """def train(X, y, w, eta):
    while len(wrong := np.flatnonzero(predict(X, w) != y)):
        w = w + eta * y[wrong[-1]] * X[wrong[-1]]
        yield w"""
SLOW = {"timeout": 120_000}  # Python starts


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Lesson 02's exercises without its animations, which take most of a build's time."""
    notebook, folder = nbformat.read(path_of("02"), 4), tmp_path_factory.mktemp("course")
    notebook.cells = [cell for cell in notebook.cells if re.match("imports|stub", cell.id)]
    nbformat.write(notebook, folder / "02_perceptron.ipynb")
    return folder


@pytest.fixture(scope="module")
def site(browser, course, tmp_path_factory):
    need_the_downloads()
    folder = tmp_path_factory.mktemp("site")
    assert main(["site", str(folder), "--lessons", str(course)]) == 0
    return folder


@pytest.fixture(scope="module")
def address(site):
    with served(site) as address:
        yield address


@pytest.fixture
def page(open_page):
    page, refused = open_page(viewport={"width": 375, "height": 800}), []
    page.on("console", lambda line: line.type == "error" and refused.append(line.text))
    yield page
    assert not [line for line in refused if "Content Security Policy" in line]


def exercise(page, name):
    root = page.locator(f"#exercise-{name}")
    root.scroll_into_view_if_needed()
    expect(root.locator(".CodeMirror")).to_be_visible()
    return root


def write(page, name, code):
    root = exercise(page, name)
    root.locator(".CodeMirror").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(code)
    return root


def code_in(page, name):
    return exercise(page, name).locator(".CodeMirror").evaluate("n => n.CodeMirror.getValue()")


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    assert download.value.suggested_filename == "02_perceptron.ipynb"
    notebook = nbformat.read(download.value.path(), as_version=4)
    nbformat.validate(notebook)
    return {cell.id: cell.source for cell in notebook.cells}


def test_answers_are_checked_kept_counted_and_downloaded(page, address, course):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(address + LESSON)
    root = write(page, "predict", "def predict(X, w):\n    print('<b>big</b>')")
    assert not [url for url in asked if "worker" in url or "pyodide" in url]
    root.get_by_role("button", name="Check").click()
    expect(root.locator(".verdict")).to_contain_text("returned nothing", **SLOW)
    expect(root.locator(".verdict")).to_contain_text("<b>big</b>")

    write(page, "predict", PREDICT).page.keyboard.press("Shift+Enter")
    expect(root.locator(".verdict")).to_contain_text("Right.")

    loop = write(page, "train", LAST_MISTAKE_FIRST)
    for _ in range(2):
        loop.get_by_role("button", name="Check").click()
        expect(loop.locator(".status")).to_be_empty(**SLOW)
        expect(loop.locator(".verdict")).to_contain_text("The runs part at step 1")
        expect(loop.locator(".lk-player")).to_have_count(1)
    loop.locator(".lk-player").press("ArrowRight")
    expect(loop.locator(".lk-caption")).to_contain_text(re.compile(r"Step 2. Yours: .*Ours", re.S))
    assert page.evaluate("document.documentElement.scrollWidth") <= 375

    page.reload()
    assert code_in(page, "predict") == PREDICT
    expect(root.locator(".solved")).to_be_visible()
    expect(loop.locator(".solved")).to_be_hidden()
    original = {cell.id: cell.source for cell in cells_of(course / "02_perceptron.ipynb")}
    expect(page.locator(".bar .passed")).to_have_text("1 of 4 exercises passed")
    page.get_by_text("Go to", exact=True).click()
    assert downloaded(page, page.locator(".bar .notebook")) == original | {
        "stub-predict": f"{PREDICT}\n\n\nexercises.predict.check(predict)",
        "stub-train": f"{LAST_MISTAKE_FIRST}\n\n\nexercises.train.check(train)",
    }

    page.goto(address)
    expect(page.locator(".tally")).to_have_text("1 of 4 solved")
    expect(page.locator("#progress")).to_contain_text("1 of 4")
    assert all(url.startswith((address, "data:", "blob:")) for url in asked)


def test_tab_passes_a_solved_exercise_and_an_edit_takes_the_verdict_away(page, address):
    page.goto(address + LESSON)
    root = write(page, "predict", PREDICT)
    expect(root.locator(".keys")).to_be_visible()
    page.keyboard.press("Shift+Enter")
    expect(root.locator(".verdict")).to_contain_text("Right.", **SLOW)
    page.locator(".bar summary").first.focus()
    visited = []
    for _ in range(30):
        page.keyboard.press("Tab")
        visited.append(page.evaluate("document.activeElement.closest('.exercise')?.id"))
    assert visited.index("exercise-predict") < visited.index("exercise-train")
    for _ in range(30):
        page.keyboard.press("Shift+Tab")
    assert code_in(page, "predict") == PREDICT
    expect(root).to_have_attribute("data-outcome", "right")

    root.locator(".CodeMirror").click()
    page.keyboard.press("Tab")
    assert code_in(page, "predict") != PREDICT
    expect(root.locator(".verdict")).to_be_empty()
    expect(root.locator(".solved")).to_be_hidden()


def test_an_endless_call_into_c_ends_with_the_worker(page, address):
    page.clock.install()
    page.goto(address + LESSON)
    root = write(page, "predict", "import itertools\nsum(itertools.repeat(0))")
    root.get_by_role("button", name="Check").click()
    root.get_by_role("button", name="Stop").click()
    expect(root.locator(".status")).to_have_text("Stopped.")
    root.get_by_role("button", name="Check").click()
    expect(root.locator(".status")).to_have_text("Checking…", **SLOW)
    page.clock.fast_forward(31_000)
    expect(root.locator(".status")).to_contain_text("seemed to run for ever")
    expect(root.get_by_role("button", name="Check")).to_be_enabled()


def test_a_runtime_that_does_not_load_is_named(page, address, site):
    page.goto(address + LESSON)
    root = exercise(page, "predict")
    hidden = (site / "python/numpy.zip").rename(site / "hidden")
    try:
        root.get_by_role("button", name="Check").click()
        expect(root.locator(".status")).to_contain_text("Python did not start", **SLOW)
    finally:
        hidden.rename(site / "python/numpy.zip")


@pytest.mark.parametrize("foreign", ["{broken", "null", '{"format": 2, "code": "newer"}'])
def test_an_entry_in_another_format_is_left_alone(page, address, foreign):
    page.goto(address)
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [KEY, foreign])
    page.goto(address + LESSON)
    assert code_in(page, "predict").endswith("...")
    write(page, "predict", PREDICT)
    page.reload()
    assert code_in(page, "predict") == PREDICT
    stored = page.evaluate("({...localStorage})")
    assert stored[KEY] == foreign
    assert json.loads(stored[f"{KEY}:2"]) == {"format": 1, "code": PREDICT}


def test_a_second_tab_follows_and_starting_over_asks_first(browser, address):
    with browser.new_context() as context:
        first, second = context.new_page(), context.new_page()
        for tab in (first, second):
            tab.goto(address + LESSON)
        root = write(first, "predict", PREDICT)
        expect(exercise(second, "predict")).to_contain_text("np.where(X @ w > 0, 1, -1)  # <")
        root.get_by_role("button", name="Start over").click()  # Playwright dismisses the question.
        assert code_in(first, "predict") == PREDICT
        first.on("dialog", lambda dialog: dialog.accept())
        root.get_by_role("button", name="Start over").click()
        first.reload()
        assert code_in(first, "predict").endswith("...")


def test_a_verdict_goes_when_another_tab_changes_the_code(browser, address):
    with browser.new_context() as context:
        first, second = context.new_page(), context.new_page()
        for tab in (first, second):
            tab.goto(address + LESSON)
        root = write(first, "predict", PREDICT)
        first.keyboard.press("Shift+Enter")
        expect(root.locator(".verdict")).to_contain_text("Right.", **SLOW)
        write(second, "update", "another_exercise")
        expect(exercise(first, "update")).to_contain_text("another_exercise")
        expect(root.locator(".verdict")).to_contain_text("Right.")
        write(second, "predict", "def predict(X, w): return 0")
        expect(root.locator(".CodeMirror")).to_contain_text("return 0")
        expect(root.locator(".verdict")).to_be_empty()
        expect(root.locator(".solved")).to_be_hidden()


def test_a_browser_that_keeps_nothing_says_so(page, address):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    page.goto(address + LESSON)
    expect(write(page, "predict", PREDICT).locator(".unsaved")).to_be_visible()


def test_from_a_file_code_is_written_and_downloaded_but_not_checked(page, site):
    page.goto((site / LESSON).as_uri())
    root = write(page, "update", "def update(w, x, y, eta):")
    page.keyboard.press("Enter")
    page.keyboard.type("return w")
    page.keyboard.press("Escape")
    expect(root.locator("button:focus")).to_have_count(1)
    expect(root.locator(".obstacle")).to_contain_text("python3 -m http.server")
    expect(root.locator(".obstacle")).to_be_visible()
    expect(root.get_by_role("button", name="Check")).to_be_disabled()
    cells = downloaded(page, root.get_by_role("button", name="Download answers"))
    assert cells["stub-update"].startswith("def update(w, x, y, eta):\n    return w\n")


def test_without_the_downloads_the_site_builds_and_says_what_is_missing(
    page, course, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("LECTUREKIT_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["site", str(tmp_path / "site"), "--lessons", str(course)]) == 0
    assert re.search("Exercises cannot be checked .* Install Node.js", capsys.readouterr().err)
    with served(tmp_path / "site") as address:
        page.goto(address + LESSON)
        root = page.locator("#exercise-predict")
        expect(root.locator(".obstacle")).to_contain_text("built without Pyodide")
        expect(root.get_by_role("button", name="Check")).to_be_disabled()
        root.locator("textarea").press("ControlOrMeta+a")
        page.keyboard.type(PREDICT)
        page.reload()
        expect(root.locator("textarea")).to_have_value(PREDICT)
        page.goto(address)
        expect(page.locator(".notes")).to_contain_text("built without Pyodide")
