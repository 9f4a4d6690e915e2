"""What `practice` does in a student's kernel."""

import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image

from lecturekit import practice
from lecturekit.course._markup import fragment
from lecturekit.problems import KINDS, Number, Problem, kind
from lecturekit.problems.page.data import as_data, as_html
from lecturekit.problems.page.markdown import plain_html, with_tokens_as_text


@pytest.mark.subprocess
def test_after_practice_a_kernel_still_starts_processes_and_holds_no_build_tool():
    sources = [
        'from lecturekit import practice\npractice("25")',
        "!echo x",
        "%pip --version",
        "from multiprocessing import Pool\nwith Pool(1) as pool: print(pool.map(abs, [-3]))",
        "import sys\nprint([m for m in sys.modules if 'racer' in m or 'kit.course' in m])",
    ]
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    NotebookClient(notebook, timeout=180).execute()
    problems, echo, pip, pool, modules = (cell.outputs for cell in notebook.cells)
    assert "label_words" in problems[-1].data["text/html"]
    assert echo[0].text.strip() == "x"
    assert "pip" in pip[0].text
    assert pool[-1].text == "[3]\n"
    assert modules[0].text == "[]\n"


def parsed(source):
    return BeautifulSoup(plain_html(with_tokens_as_text(source)), "html.parser")


def outline(html):
    page = BeautifulSoup(html, "html.parser")
    return [tag.name for tag in page.select("*")], page.text.split()


@pytest.mark.parametrize("name", KINDS)
def test_the_kernel_shows_our_problems_as_jupyterlabs_own_markdown_does(name):
    problem = as_data(KINDS[name].draw(0))
    ours, theirs = as_html(problem), as_html(problem, fragment)
    assert outline(ours["statement"]) == outline(theirs["statement"])
    assert outline(" ".join(ours["steps"])) == outline(" ".join(theirs["steps"]))


@pytest.mark.parametrize(
    ("source", "text", "formulas"),
    [
        ("<s> a <UNK> </s> <mask>", "<s> a <UNK> </s> <mask>", 0),
        ("`<s> $x$` and x<sup>2</sup>", "<s> $x$ and x2", 0),
        (r"\$5 or \$10", "$5 or $10", 0),
        (r"$a_1 * b$ and $c_2 * d$", "a1*b and c2*d", 2),
        (r"$\text{<s>} < 1$", "<s><1", 1),
        ("| p |\n|---|\n| $P(c|x)$ |", "p P(c|x)", 1),
        (r"$$\begin{aligned} a &= b \\ c &= d \end{aligned}$$", "a=bc=d", 1),
        (r"\\(x\\) \begin{align*} y \end{align*}", "x y", 2),
    ],
)
def test_tokens_stay_text_and_formulas_become_mathml(source, text, formulas):
    page = parsed(source)
    assert " ".join(page.text.split()) == text
    assert len(page.select("math")) == formulas


def test_a_picture_travels_with_its_problem(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (2, 2)).save("a tree.png")
    pictures = parsed("![tree](a%20tree.png) <img width=9 src='a tree.png'>").select("img")
    assert [picture["src"][:15] for picture in pictures] == ["data:image/png;"] * 2


@pytest.mark.parametrize(("statement", "words"), [("$x^$", "formula"), ("![](no.png)", "no.png")])
def test_what_cannot_be_shown_is_named(statement, words):
    @kind()
    def faulty(rng):
        return Problem(statement, [Number("?", 1)], ["Look."])

    with pytest.raises(ValueError, match=words):
        practice(faulty)
