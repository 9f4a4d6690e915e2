"""Each student's page: the marked notebook, in one file that needs no script and no network."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from html import escape
from pathlib import Path
from urllib.parse import unquote

from bs4 import BeautifulSoup
from jinja2 import Template
from nbformat import NotebookNode
from nbgrader.api import Grade, Gradebook, SubmittedNotebook
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from lecturekit._files import replacing
from lecturekit.course._marking.assignment import Assignment, digest, notebooks_in
from lecturekit.course._marking.hidden_tests import declared_in, is_test
from lecturekit.course._marking.notebooks import label
from lecturekit.course._markup import STYLESHEET, fragment

_PICTURE = re.compile(r"""(!\[[^]]*\]\(|<img\b[^>]*?\bsrc=["'])([^)"']+)""")
_MACRO = re.compile(r"\\(def|let|(re)?newcommand|DeclareMathOperator)\b")


@dataclass
class _Block:
    """A cell. If it earns points, it has a `title` and a `grade`."""

    parts: list[str] = field(default_factory=list)  # HTML
    title: str = ""
    grade: Grade | None = None
    comment: str = ""  # HTML


def write_feedback(assignment: Assignment, book: Gradebook, students: list[str]) -> None:
    """Keep each page in step with the gradebook, and remove one whose mark no longer holds."""
    for student in students:
        standing = assignment.standing(student, book)
        record = assignment.record(student)
        folder = assignment.folder(assignment.course.feedback_directory, student)
        if not standing.submission:
            if folder.exists():
                shutil.rmtree(folder)
            continue
        if not (record and record.output):  # Only the gradebook is left of an earlier marking.
            continue
        shown = digest(standing.reason, *map(_remarks, standing.submission.notebooks))
        if record.page == shown and any(folder.glob("*.html")):
            continue
        folder.mkdir(parents=True, exist_ok=True)
        marked = notebooks_in(assignment.marked_folder(student))
        for graded in standing.submission.notebooks:
            if graded.name in marked:
                page = _page(marked[graded.name], graded, standing.reason)
                with replacing(folder / f"{graded.name}.html") as draft:
                    draft.write_text(page, "utf-8", errors="replace")
        assignment.save(student, replace(record, page=shown))


def _remarks(graded: SubmittedNotebook) -> list[object]:
    scores = {grade.name: [grade.score, grade.manual_score] for grade in graded.grades}
    comments = {comment.name: comment.comment for comment in graded.comments}
    return [scores, comments, graded.late_submission_penalty]


def _page(notebook: NotebookNode, graded: SubmittedNotebook, reason: str) -> str:
    penalty = graded.late_submission_penalty or 0
    return _template().render(
        name=graded.name,
        score=max(0.0, graded.score - penalty),
        most=graded.max_score,
        penalty=penalty,
        reason=reason,
        blocks=list(_blocks(notebook, graded)),
        styles=STYLESHEET + HtmlFormatter().get_style_defs(".highlight"),
    )


@cache
def _template() -> Template:
    return Template(Path(__file__).with_name("feedback.html").read_text("utf-8"), autoescape=True)


def _blocks(notebook: NotebookNode, graded: SubmittedNotebook) -> Iterator[_Block]:
    grades = {grade.name: grade for grade in graded.grades}
    comments = {comment.name: comment.comment for comment in graded.comments}
    macros = ""
    written = 0
    for cell in notebook.cells:
        name = str(label(cell))
        block = _Block(grade=grades.get(name))
        if cell.cell_type == "markdown":
            block.parts.append(_markdown(_with_pictures(cell), macros))
            if _MACRO.search(cell.source):
                macros += f"{cell.source}\n\n"
        elif not is_test(cell):  # A test's code may be hidden.
            block.parts.append(_code(cell.source))
        block.parts += filter(None, map(_output, cell.get("outputs", [])))
        if block.grade and re.fullmatch(r"written-\d+", name):
            written += 1
            block.title = f"Written answer {written}"
        elif block.grade:
            block.title = _title(name, cell)
        if comments.get(name):
            block.comment = _markdown(comments[name], macros)
        yield block


def _title(name: str, cell: NotebookNode) -> str:
    """A label has only ASCII letters, so the exercise's own name is preferred."""
    test = declared_in(cell)
    return re.split("[./]", test.exercise)[-1] if test else name


def _with_pictures(cell: NotebookNode) -> str:
    """Return the text with each pasted picture in it. Any other picture gets no data."""

    def address(path: str) -> str:
        if path.startswith("data:"):
            return path
        name = unquote(path.removeprefix("attachment:"))
        for kind, content in cell.get("attachments", {}).get(name, {}).items():
            return f"data:{kind};base64,{''.join(str(content).split())}"
        return "data:,"

    return _PICTURE.sub(lambda found: found[1] + address(found[2]), cell.source)


@lru_cache(maxsize=1000)
def _markdown(text: str, macros: str) -> str:
    """`macros` is earlier text that defines some. Text that cannot be typeset is shown as typed."""
    try:
        html = fragment(f'{macros}<hr id="macros-end">\n\n{text}')
    except Exception:  # A student's text can fail in the typesetter, the parser or a picture.
        return f"<pre>{escape(text)}</pre>"
    page = BeautifulSoup(html, "html.parser")
    for end in page.select("#macros-end")[:1]:
        for earlier in [*end.previous_siblings, end]:
            earlier.extract()
    for media in page.select("[src]"):
        address = str(media["src"])
        if not (address.startswith("data:image/") and address in text):  # never the marker's own
            media.replace_with(f"[{media.get('alt') or 'picture'}]")
    return str(page)


@lru_cache(maxsize=1000)
def _code(source: str) -> str:
    return str(highlight(source, PythonLexer(), HtmlFormatter()))


def _output(output: NotebookNode) -> str:
    data = output.get("data", {})
    if output.get("ename") == "NoPoints":  # The points stand beside the title.
        return ""
    if "text/html" in data:  # Only a verdict has any.
        return str(data["text/html"])
    if "image/png" in data:
        return f'<img alt="A plot" src="data:image/png;base64,{data["image/png"]}">'
    if output.output_type == "error":
        return '<pre class="error">{}</pre>'.format(escape("\n".join(output.traceback)))
    return f"<pre>{escape(output.get('text') or data.get('text/plain', ''))}</pre>"
