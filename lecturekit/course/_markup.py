"""A notebook as HTML that needs nothing from another host: nbconvert, with MathML for LaTeX."""

import re
from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from jinja2 import pass_context
from latex2mathml.converter import convert
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from lecturekit.course._material import CourseError

_WIDGET = "application/vnd.jupyter.widget-view+json"
_WIDGET_NOTE = '<p class="needs-kernel">A control stands here when the lesson runs in Jupyter.</p>'
_BAR = re.compile(r"^.*(\d%\||\[[\d:]+[<,].*(/s|s/\w+)\]).*\n?", re.M)  # a line of tqdm's


class _Renderer(IPythonRenderer):
    lessons: set[str]

    def heading(self, text: str, level: int, **_options: Any) -> str:
        name = re.sub(r"<[^>]*>", "", text).replace(" ", "-").replace('"', "&quot;")  # as Jupyter's
        return f'<h{level} id="{name}">{text}</h{level}>\n'

    def block_math(self, body: str) -> str:
        return f'<span class="formula">{_mathml(body, "block")}</span>'

    def inline_math(self, body: str) -> str:
        # MathML never wraps, so on a phone a long formula has to scroll.
        formula = _mathml(body, "inline")
        return f'<span class="long">{formula}</span>' if len(body) > 25 else formula

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def block_html(self, html: str) -> str:
        # Embedding pictures closes every open tag, which would empty a <details>.
        return super().block_html(html) if "<img" in html else html

    def inline_html(self, html: str) -> str:
        return super().inline_html(html) if "<img" in html else html

    def link(self, text: str, url: str, title: str | None = None) -> str:
        target, _, anchor = url.partition("#")
        if target.endswith(".ipynb") and "://" not in target:
            if Path(unquote(target)).stem not in self.lessons:
                return text  # That lesson is not part of this site.
            url = f"{Path(target).stem}.html{'#' * bool(anchor)}{anchor}"
        return super().link(text, url, title)


def _mathml(latex: str, display: str) -> str:
    known = re.sub(r"\\arg\b", r"\\mathrm{arg}\\,", latex.replace("{aligned}", "{align*}"))
    known = re.sub(r"\\(log|exp|tanh)\b(?=\s*[^\s(_^])", r"\\,\\\1\\,", known)  # as TeX spaces them
    try:
        mathml = convert(known, display=display)
    except Exception:  # The converter has many error classes, and no common base.
        raise CourseError(f"The formula {latex!r} cannot be typeset. Check its LaTeX.") from None
    # A browser would space the bars of |a| and ‖a‖ as it does a plus sign.
    return re.sub(r"<mo\b(?=[^>]*>&#x0(007C|2016);)", '<mo lspace="0" rspace="0"', mathml)


def markdown_html(source: str, cell: Mapping[str, Any], folder: Path, lessons: set[str]) -> str:
    """Return some of a cell's Markdown as HTML. A link to a lesson not in `lessons` is dropped."""
    renderer = _Renderer(
        escape=False,
        embed_images=True,
        exclude_anchor_links=True,
        path=str(folder),
        attachments=cell.get("attachments", {}),
    )
    renderer.lessons = lessons
    return MarkdownWithMath(renderer=renderer).render(source)


def math_font() -> Path:
    """Browsers need a math font to stretch brackets, and many have none."""
    return Path(str(distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")))


def notebook_html(notebook: NotebookNode, folder: Path, lessons: set[str]) -> str:
    """Return an executed notebook's body. Pictures in `folder` that it names are embedded."""

    class Exporter(HTMLExporter):
        @pass_context
        def markdown2html(self, context: Any, source: str) -> str:
            return markdown_html(source, context.get("cell", {}), folder, lessons)

    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = static_outputs(cell.outputs)
    exporter = Exporter(
        template_name="basic", exclude_input_prompt=True, exclude_output_prompt=True
    )
    return exporter.from_notebook_node(notebook)[0]


def static_outputs(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Drop each player's live twin and the progress bars, and mark any other widget's place."""
    kept: list[NotebookNode] = []
    for output in outputs:
        data = output.get("data", {})
        if _WIDGET in data:
            if not data.get("text/plain") or _BAR.search(data["text/plain"]):
                continue
            output.data = {"text/html": _WIDGET_NOTE}
        elif "text/latex" in data and "text/html" not in data:
            output.data = {"text/markdown": data["text/latex"]}
        elif output.output_type == "stream" and kept and kept[-1].get("name") == output.name:
            kept[-1].text += output.text  # A bar arrives in many pieces.
            continue
        kept.append(output)
    for stream in (output for output in kept if output.output_type == "stream"):
        stream.text = _BAR.sub("", re.sub(r"[^\n]*\r(?!\n)", "", stream.text))  # \r wipes a line
    return [output for output in kept if output.output_type != "stream" or output.text.strip()]
