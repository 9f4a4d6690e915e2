"""Problems on paper, practiced on the site with real keys, and with no server."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from lecturekit.course.command import main
from tests.browser.axe import serious_violations
from tests.browser.lab import jupyterlab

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


FORMULAS = r'''
from lecturekit import practice
from lecturekit.problems import Choice, Number, Problem, kind

@kind()
def bigram(rng):
    """A bigram."""
    n = rng.randint(3, 99)
    return Problem(
        rf"Of {n} texts, one begins <s> the. $$P(w \mid \text{{<s>}}) = \frac{{c}}{{{n}}}$$",
        [
            Number(r"What is $\sqrt{c}$?", 1, {r"That is $2^c$.": 2}),
            Choice("Which is smoothed?", r"$\frac{c + 1}{n + V}$", {r"$\frac{c}{n}$": "No."}),
        ],
        [r"$$\begin{aligned} c &= 1 \\ \sqrt{c} &= \sum_{i=1}^{1} 1 \end{aligned}$$"],
    )

practice(bigram)
'''


def test_formulas_show_in_jupyterlab_also_after_a_click(tmp_path, open_page):
    with jupyterlab(tmp_path) as lab:
        lab.write("own.ipynb", FORMULAS)
        page = open_page()
        lab.open(page, "own.ipynb").run(0)
        box = page.locator(".lk-practice")
        for _ in range(2):
            expect(box.locator(".lk-statement mfrac")).to_be_visible()
            box.locator("input[type=text]").fill("2")
            box.locator("label:has(mfrac)", has_text="V").click()
            box.get_by_role("button", name="Check").click()
            expect(box.locator(".lk-verdict msup")).to_be_visible()
            expect(box.locator(".lk-verdict").last).to_have_text("✓ Right.")
            box.get_by_role("button", name="Show a step").click()
            expect(box.locator(".lk-steps mtr")).to_have_count(2)
            assert "<s> the" in box.inner_text() and "$" not in box.inner_text()
            box.get_by_role("button", name="New numbers").click()
