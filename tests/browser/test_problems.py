"""Problems on paper, practiced on the site with real keys, and with no server."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from lecturekit.course.command import main
from tests.browser.axe import serious_violations

OWN = '''
from lecturekit import practice
from lecturekit.problems import Number, Problem, kind

@kind()
def quarter(rng):
    """A quarter."""
    answers = [Number("What is it?", 0.2543, {"That is a half.": 0.5, "Mixed.": 1.5, "Low.": -3.5})]
    return Problem(f"Find $1/4$, for luck {rng.randint(99)}.", answers, ["Halve.", "Halve again."])

practice(quarter)
'''
KEY = "lecturekit-problems"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    course, folder = tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("site")
    ours = 'from lecturekit import practice\npractice("04", "07", "10b")'
    for name, code in {"a": OWN, "b": ours}.items():
        cells = [new_markdown_cell(f"# Lesson {name}"), new_code_cell(code)]
        nbformat.write(new_notebook(cells=cells), course / f"{name}.ipynb")
    assert main(["site", str(folder), "--lessons", str(course)]) == 0
    return folder


@pytest.fixture
def page(site, open_page):
    page = open_page()
    page.goto((site / "lessons/a.html").as_uri())
    return page


def answer(page, text):
    page.get_by_label("What is it?").click()
    page.keyboard.press("Control+a")
    page.keyboard.type(text)
    page.keyboard.press("Enter")
    return page.locator(".lk-verdict")


def test_a_number_is_read_however_it_is_written(page):
    for text in ["0.25", "0,25", "1/4", "25%", " .25 ", "25 %", "−1 / −4", "2.5e-1", "¼", "0,250"]:
        expect(answer(page, text)).to_have_text("✓ Right.")
    for text, words in {
        "1/2": "That is a half",
        "0.24": "Right",  # The band is around the printed 0.25, not around 0.2543.
        "0.26": "Right",
        "0.263": "Try again",
        "0.3": "keep more digits",
        "0.30": "Try again",
        "0.28": "Try again",
        "2/9": "Try again",
        "1½": "Mixed",
        "1 1/2": "Mixed",
        "1¹⁄₂": "Mixed",
        "-3½": "Low",
        "2²": "Write a number",
        "-0.25": "Try again",
        "25": "Try again",
        "1/0": "Write a number",
        "<b>x": "Write a number",
        "0.2.5": "Write a number",
    }.items():
        expect(answer(page, text)).to_contain_text(words)


def test_the_keyboard_opens_a_step_at_a_time_and_then_another_problem(page):
    before = page.locator(".lk-statement").inner_text()
    page.get_by_label("What is it?").click()
    for key in ["Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".lk-steps li")).to_have_text(["Halve."])
    for key in ["Space", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".lk-steps li").last).to_have_text("What is it? 0.25")
    page.keyboard.press("Enter")
    assert page.locator(".lk-statement").inner_text() != before
    expect(page.locator(".lk-tally")).to_contain_text("0 of 1")


def test_progress_outlasts_the_page_and_another_format_is_left_alone(page):
    answer(page, "1/4")
    page.reload()
    expect(page.locator(".lk-tally")).to_contain_text("1 of 1")
    assert json.loads(page.evaluate(f"localStorage['{KEY}']"))["format"] == 1
    page.evaluate(f"""localStorage['{KEY}'] = '{{"format":2}}'""")
    page.reload()
    expect(answer(page, "1/4")).to_have_text("✓ Right.")
    assert page.evaluate(f"localStorage['{KEY}']") == '{"format":2}'


def solve(page):
    """Answer the problem in view rightly, by its stored answers."""
    pool = json.loads(page.locator(".lk-practice").get_attribute("data-pool"))
    shown = page.locator(".lk-statement").inner_html()
    (problem,) = (p for k in pool for p in k["problems"] if p["statement"] == shown)
    for row, part in zip(page.locator(".lk-part").all(), problem["answers"]):
        if "options" in part:
            row.get_by_label(part["right"]).tap()
        else:
            row.locator("input").tap()
            page.keyboard.type(part["right"])
    page.get_by_role("button", name="Check").tap()
    expect(page.locator(".lk-verdict")).to_have_text(["✓ Right."] * len(problem["answers"]))


def test_on_a_phone_the_review_mixes_the_chosen_lessons_and_brings_a_miss_back(site, open_page):
    page = open_page(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    page.goto((site / "index.html").as_uri())
    page.get_by_role("link", name="Review").tap()
    page.get_by_label("Lesson b").tap()
    page.get_by_label("Lesson a").tap()
    titles = []
    for turn in range(7):
        titles.append(page.locator(".lk-title").inner_text())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        if turn:
            solve(page)
        else:
            page.get_by_role("button", name="Show a step").tap()
        page.get_by_role("button", name="Another problem").tap()
    assert titles[3] == titles[0]
    assert len(set(titles[:6])) == 5 and "A quarter" not in titles
    page.reload()
    expect(page.get_by_label("Lesson a")).not_to_be_checked()
    assert not serious_violations(page)
