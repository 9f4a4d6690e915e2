"""What the notes show of a lesson that has run, as HTML."""

from base64 import b64encode
from collections.abc import Iterator
from html import escape
from itertools import groupby

from bs4 import BeautifulSoup, Tag
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode

from lecturekit.course._lesson import Cell, Lesson
from lecturekit.course._markup import Markup, static_outputs
from lecturekit.course._notes.stills import STILLS


def chapter_of(lesson: Lesson, markup: Markup) -> BeautifulSoup:
    """Return a students' lesson with one <h1>, and with the text of its folds at the end."""
    # What an empty stub prints is of no use on paper.
    stubs = {cell.number for q in lesson.questions for cell in (q.cell, q.place.cell)}
    cells = [cell for cell in lesson.cells if not cell.has("jupyter-only")]
    html = ""
    for is_optional, section in groupby(cells, lambda cell: cell.is_optional):
        body = "".join(_cell(cell, markup, cell.number not in stubs) for cell in section)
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


def _cell(cell: Cell, markup: Markup, has_results: bool) -> str:
    if cell.is_markdown:
        kinds = " ".join(tag for tag in ("summary", "glossary", "predict") if cell.has(tag))
        return f'<div class="{kinds}">{markup.html(cell.source, cell)}</div>'
    if not (cell.is_code and cell.source.strip()):
        return ""
    code = f'<pre class="input"><code class="language-python">{escape(cell.source)}</code></pre>'
    results = _results(cell, markup) if has_results and not cell.has("shows-work") else ()
    return code * (not cell.has("hide-input")) + "".join(results)


def _results(cell: Cell, markup: Markup) -> Iterator[str]:
    outputs = static_outputs(cell.outputs)
    extras = {k: v for out in cell.extra_outputs for k, v in out.get("data", {}).items()}
    players = [output for output in outputs if _html_in(output).startswith('<div class="lk-static')]
    for output in outputs:
        if STILLS in extras and players and output is players[-1]:
            for still in extras[STILLS]["stills"]:
                yield _figure("image/svg+xml", still["svg"], still["caption"])
        elif output in players:  # Only a cell's result has stills. Any other has its poster.
            poster = BeautifulSoup(_html_in(output), "html.parser").select("img")[0]
            yield f"<figure>{poster}<figcaption>{escape(str(poster['alt']))}</figcaption></figure>"
        elif output.output_type == "error":
            yield _printed(f"{output.ename}: {output.evalue}")
        elif output.output_type != "stream":
            yield _display(output, cell, markup)
        elif output.name == "stdout" and not cell.has("hide-stdout"):
            yield _printed(output.text)


def _html_in(output: NotebookNode) -> str:
    return str(output.get("data", {}).get("text/html", ""))


def _display(output: NotebookNode, cell: Cell, markup: Markup) -> str:
    data, html = output.data, _html_in(output)
    for kind in ("image/svg+xml", "image/png", "image/jpeg", "image/gif"):
        if kind in data:
            alt = output.metadata.get(kind, {}).get("alt") or data.get("text/plain", "")
            return _figure(kind, data[kind], "", alt)
    if html and "<script" not in html and "<input" not in html:  # Those need a browser.
        return f"<div>{BeautifulSoup(html, 'html.parser')}</div>"
    if "text/markdown" in data:
        return f"<div>{markup.html(data['text/markdown'], cell)}</div>"
    return _printed(data.get("text/plain", ""))


def _figure(kind: str, data: str, caption: str, alt: str = "") -> str:
    data = b64encode(data.encode()).decode() if kind == "image/svg+xml" else data
    picture = f'<img alt="{escape(alt or caption)}" src="data:{kind};base64,{data}">'
    return f"<figure>{picture}<figcaption>{escape(caption)}</figcaption></figure>"


def _printed(text: str) -> str:
    return f'<pre class="printed">{escape(strip_ansi(text))}</pre>' * bool(text.strip())


def _move_answers(page: BeautifulSoup) -> None:
    """Number the folds, and move their text to the end. Those of a quiz share a number."""
    answers: list[Tag] = []
    while fold := page.find("details"):
        assert isinstance(fold, Tag)
        folds = [fold, *fold.find_next_siblings("details")]
        is_quiz = len(folds) > 1 and any("✓" in one.text for one in folds)
        answer, pointer = (
            page.new_tag("div", attrs={"class": kind, "data-number": str(len(answers) + 1)})
            for kind in ("answer", "pointer")
        )
        options, reasons = (page.new_tag("ol", type="A") for _ in range(2))
        fold.insert_before(*([options, pointer] if is_quiz else [pointer]))
        for one in folds if is_quiz else [fold]:
            summary = one.summary.extract() if one.summary else page.new_tag("span")
            for quote in one.find_all("blockquote", recursive=False):
                quote.unwrap()
            for inner in one.select("details, summary, h1, h2, h3, h4, h5, h6"):
                inner.name = "div"
            summary.name, one.name = ("li", "li") if is_quiz else ("span", "div")
            (options if is_quiz else pointer).append(summary)
            (reasons if is_quiz else answer).append(one.extract())
        answer.extend([reasons] * is_quiz)
        answers.append(answer)
    if answers:
        page.extend([BeautifulSoup("<h2>Answers</h2>", "html.parser"), *answers])
