"""Markdown as lecturers write it."""

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook

from lecturekit.course._lesson import Lesson
from lecturekit.course._markup import Markup, text_of
from lecturekit.course._material import CourseError
from lecturekit.course._record.record import Record


@pytest.fixture
def shown(tmp_path):
    """Return the last of some cells, as a page."""

    def shown(*sources, **more):
        cells = [new_markdown_cell(source, **more) for source in sources]
        nbformat.write(new_notebook(cells=cells), tmp_path / "a.ipynb")
        lesson = Lesson(tmp_path / "a.ipynb").edition()
        html = Markup(Record(lesson)).html(sources[-1], lesson.cells[-1])
        return BeautifulSoup(html, "html.parser")

    return shown


def test_angle_brackets_in_a_formula_are_no_tags(shown):
    page = shown(r"$P(w \mid \text{<s>})$ and $\texttt{<UNK>}$ end")
    assert not page.select("s, unk")
    assert [one.text for one in page.select("math mtext")] == ["<s>", "<UNK>"]


def test_a_macro_holds_in_later_cells_and_not_in_the_next_notebook(shown):
    first = r"$\newcommand{\R}{\mathbb{R}} \DeclareMathOperator{\argmax}{argmax}$"
    assert "argmax" in text_of(str(shown(first, r"$\argmax_{x \in \R}$")))
    with pytest.raises(CourseError, match=r"cell 1 of a.ipynb, the formula .*\\R"):
        shown(r"$\R$")


def test_align_has_a_right_and_a_left_column_and_a_double_one_is_double(shown):
    page = shown("\\begin{align}\na &= 1 \\\\\nbb &= \\mathbb{1}\n\\end{align}")
    assert page.mtable["columnalign"].split() == ["right", "left"]
    assert page.select("[mathvariant=double-struck]") or "𝟙" in page.text


def test_the_keyboard_can_scroll_a_table_or_a_block_of_code(shown):
    page = shown("| a |\n|---|\n| 1 |\n\n```\nplain\n```\n\n```python\nx = 1\n```")
    assert [wide["tabindex"] for wide in page.select("table, pre")] == ["0"] * 3


def test_a_bar_in_a_formula_does_not_end_a_tables_cell(shown):
    page = shown("| a | b |\n|---|---|\n| $P(c|x)$ | 2 |")
    assert [text_of(str(cell)) for cell in page.select("td")] == ["P(c|x)", "2"]


def test_a_pasted_picture_keeps_its_width_and_a_lost_one_is_named(shown):
    source = '<img src="attachment:image.png" width="200">'
    picture = shown(source, attachments={"image.png": {"image/png": "AAAA"}}).img
    assert (picture["src"], picture["width"]) == ("data:image/png;base64,AAAA", "200")
    with pytest.raises(CourseError, match="cell 1 of a.ipynb, the pasted picture image.png"):
        shown(source)


def test_dollars_in_code_and_escaped_ones_are_text(shown):
    page = shown("`$a$` costs \\$5 or \\$10\n\n```sh\necho $HOME $PATH\n```")
    assert not page.math
    assert text_of(str(page)) == "$a$ costs $5 or $10 echo $HOME $PATH"
