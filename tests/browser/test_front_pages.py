"""The search and the review of a small site, opened from a disk."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from lecturekit.course.command import main

LESSONS = {
    "a": r"""# Naive models

## The logit

The sigmoid is $\frac{1}{1 + e^{-z}}$, and 2<sup>3</sup> is 8. Its F₁ is `<b>low</b>`.

<details><summary>Answer</summary>A folded kumquat.</details>

## Regularization

Ask the $k$-nearest neighbors (k-NN) for $F_2$.""",
    "b": "# Other things\n\n"
    + "Some words. " * 40
    + "The walrus weighs 0.25 tons. "
    + "More. " * 40,
}
PROBLEMS = {"a": "04", "b": "07"}
KEY = "lecturekit-problems"


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    course, folder = tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("site")
    for name, text in LESSONS.items():
        code = f"from lecturekit import practice\npractice('{PROBLEMS[name]}', variants=2)"
        cells = [new_markdown_cell(text), new_code_cell(code)]
        nbformat.write(new_notebook(cells=cells), course / f"{name}.ipynb")
    assert main(["site", str(folder), "--lessons", str(course)]) == 0
    return folder


@pytest.fixture
def visit(open_page, site):
    page = open_page(offline=True, viewport={"width": 1280, "height": 800})

    def visit(name):
        page.goto((site / name).as_uri())
        return page

    return visit


def search(page, query):
    page.click("#search")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(query)
    return page.locator("#results a").first


def test_a_word_is_found_however_it_is_spelled(visit):
    page = visit("index.html")
    for query, marked in {
        "F1": "F₁",
        "logits": "logit",
        "knn": "k-NN",
        "neighbours": "neighbors",
        "regularisation": "Regularization",
        "naïve": "Naive",
        "f2": "F2",
    }.items():
        expect(search(page, query).locator("mark")).to_have_text([marked])
    search(page, "kumquat")
    expect(page.locator("#found")).to_contain_text("Nothing has “kumquat”")


def test_an_excerpt_is_true_and_in_view(visit):
    page = visit("index.html")
    page.add_style_tag(content=".hero { height: 740px } main { min-height: 200vh }")
    result = search(page, "sigmoid")
    expect(result).to_be_in_viewport(ratio=1)
    expect(result).to_contain_text("2^3 is 8. Its F₁ is <b>low</b>.")
    above, below = (part.bounding_box() for part in result.locator("mfrac > *").all())
    assert above["y"] + above["height"] <= below["y"]
    result = search(page, "walrus")
    expect(result).to_contain_text("words. The walrus weighs 0.25 tons. More.")
    assert len(result.inner_text()) < 250


def test_a_missed_problem_comes_back_whatever_is_ticked(visit):
    page = visit("review.html")
    for _ in ("off", "on"):
        page.get_by_label("Naive models").click()
    visit("lessons/b.html")
    missed = page.locator(".lk-title").inner_text()
    page.get_by_role("button", name="Show a step").click()
    visit("review.html")
    expect(page.get_by_label("Other things")).not_to_be_checked()
    titles = []
    for _ in range(3):
        titles.append(page.locator(".lk-title").inner_text())
        page.get_by_role("button", name="Another problem").click()
    assert missed in titles
    page.get_by_label("Naive models").click()
    expect(page.locator(".lk-title")).to_have_text(missed)


def test_progress_of_format_1_opens_with_the_problem_first_on_a_phone(visit):
    page = visit("review.html")
    page.set_viewport_size({"width": 360, "height": 740})
    missed = json.loads(page.locator(".lk-practice").get_attribute("data-pool"))[-1]
    standing = {"tried": 3, "right": 2, "streak": 0, "due": 5, "variant": 0}
    stored = {"format": 1, "turn": 5, "kinds": {missed["name"]: standing}}
    stored["chosen"] = ["Naive models"]
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [KEY, json.dumps(stored)])
    page.reload()
    expect(page.locator(".lk-title")).to_have_text(missed["title"])
    expect(page.locator(".lk-title")).to_be_in_viewport()
    expect(page.locator(".lk-tally")).to_contain_text("2 of 3")
    boxes, problem = (page.locator(part).bounding_box() for part in (".lk-topics", "form"))
    assert problem["y"] < boxes["y"]
