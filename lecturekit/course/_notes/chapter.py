"""A lesson's record, laid out as the HTML from which its notes are set."""

from dataclasses import replace
from html import escape
from itertools import groupby

from bs4 import BeautifulSoup, Tag

from lecturekit.course._lesson import Cell
from lecturekit.course._markup import Markup
from lecturekit.course._record.outputs import (
    STRIP_WIDTH,
    Failure,
    Html,
    Note,
    Output,
    Picture,
    Printed,
    Problems,
    Prose,
    StoredPlayer,
)
from lecturekit.course._record.record import Record


def chapter_of(record: Record) -> BeautifulSoup:
    """Return a lesson with one <h1>, and with the text of its folds at the end."""
    lesson = record.lesson
    markup = Markup(record)
    cells = [cell for cell in lesson.cells if not cell.has("jupyter-only", "setup", "hands-on")]
    html = ""
    for is_optional, section in groupby(cells, lambda cell: cell.is_optional):
        body = "".join(_cell(cell, record, markup) for cell in section)
        html += f'<div class="optional">{body}</div>' if is_optional else body
    page = BeautifulSoup(html, "html.parser")
    if not page.h1:
        page.insert(0, BeautifulSoup(f"<h1>{escape(lesson.stem)}</h1>", "html.parser"))
    page.insert(0, page.select("h1")[0].extract())
    _move_answers(page)
    page.smooth()  # Two gaps side by side would make an empty paragraph.
    levels = [0]  # A tagged PDF may skip no level, and a book's chapter has one title.
    for number, heading in enumerate(page.select("h1, h2, h3, h4, h5, h6")):
        level = int(heading.name[1]) if number else 0
        levels = [above for above in levels if above < level] + [level]
        heading.name = f"h{min(len(levels), 6)}"
    return page


def _cell(cell: Cell, record: Record, markup: Markup) -> str:
    if cell.is_markdown:
        kinds = " ".join(tag for tag in ("summary", "glossary", "predict") if cell.has(tag))
        return f'<div class="{kinds}">{markup.html(cell.source, cell)}</div>'
    if not (cell.is_code and cell.source.strip()):
        return ""
    results = "".join(_output(output, cell, markup) for output in record.outputs_of(cell))
    if cell.has("hide-input") or record.only_calls_player(cell):
        return results
    code = f'<code class="language-python">{escape(cell.source)}</code>'
    return f'<pre class="input">{code}</pre>{results}'


def _output(output: Output, cell: Cell, markup: Markup) -> str:
    match output:
        case StoredPlayer():
            return "".join(map(_strip, _rows(output.stills)))
        case Problems():
            return _output(output.on_paper, cell, markup)
        case Html():
            if output.on_paper:
                return _output(output.on_paper, cell, markup)
            return f"<div>{output.html}</div>"
        case Picture():
            return f"<figure>{output.html}</figure>"
        case Prose():
            return f"<div>{markup.html(output.markdown, cell)}</div>"
        case Note():
            return f"<p><em>{output.text}</em></p>"
        case Printed() | Failure():
            return f'<pre class="printed">{escape(output.text)}</pre>'


def _rows(stills: list[Picture]) -> list[list[Picture]]:
    """Return a player's stills in rows, each with as many as can be read side by side."""
    rows: list[list[Picture]] = []
    for still in stills:
        if rows and sum(one.width or 0 for one in [*rows[-1], still]) <= STRIP_WIDTH:
            rows[-1].append(still)
        else:
            rows.append([still])
    return rows


def _strip(stills: list[Picture]) -> str:
    figures = []
    for still in stills:
        picture = replace(still, width=None).html  # Typst fits it into its share of the line.
        caption = "<br>".join(escape(still.alt).splitlines())
        figures.append(f"<figure>{picture}<figcaption>{caption}</figcaption></figure>")
    return f'<div class="strip">{"".join(figures)}</div>'


def _move_answers(page: BeautifulSoup) -> None:
    """Number the folds, and move their text to the end. Those of a quiz share a number."""
    answers: list[Tag] = []
    while fold := page.select_one("details"):
        number = str(len(answers) + 1)
        answer = page.new_tag("div", attrs={"class": "answer", "data-number": number})
        pointer = page.new_tag("div", attrs={"class": "pointer", "data-number": number})
        folds = [fold, *fold.find_next_siblings("details")]
        is_quiz = len(folds) > 1 and any("✓" in one.text for one in folds)
        if is_quiz:
            options = page.new_tag("ol", type="A")
            reasons = page.new_tag("ol", type="A")
            fold.insert_before(options, pointer)
            for one in folds:
                options.append(_take_summary(one, page, "li"))
                reasons.append(_opened(one, "li"))
            answer.append(reasons)
        else:
            fold.insert_before(pointer)
            pointer.append(_take_summary(fold, page, "span"))
            answer.append(_opened(fold, "div"))
        answers.append(answer)
    if answers:
        page.extend([BeautifulSoup("<h2>Answers</h2>", "html.parser"), *answers])


def _take_summary(fold: Tag, page: BeautifulSoup, name: str) -> Tag:
    """Take a fold's summary out of it, as an element with another name."""
    summary = fold.summary.extract() if fold.summary else page.new_tag(name)
    summary.name = name
    return summary


def _opened(fold: Tag, name: str) -> Tag:
    """Take a fold out of its page, as an element with another name and no folds or headings."""
    for quote in fold.find_all("blockquote", recursive=False):
        quote.unwrap()
    for inner in fold.select("details, summary, h1, h2, h3, h4, h5, h6"):
        inner.name = "div"
    fold.name = name
    return fold.extract()
