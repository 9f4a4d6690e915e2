"""An exam's problems as Moodle XML, and as QTI 1.2 for Canvas."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from hashlib import sha256
from pathlib import Path

from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader

from lecturekit.course._markup import fragment
from lecturekit.course._material import CourseError
from lecturekit.problems import digits
from lecturekit.problems.page.data import Data, as_html

_CANVAS_PLACES = 4  # It rounds what is typed to so many decimals.
# Neither system takes a stylesheet, and their themes give a bare table no rules or padding.
_STYLES = {
    "table": "border-collapse: collapse; margin: 0.5em 0 1em",
    "th, td": "border: 1px solid #999; padding: 0.25em 0.75em",
}


def moodle_xml(exam: Data) -> bytes:
    """A problem is one question of the type "embedded answers", with a gap for each part."""
    return _render("moodle.xml", exam)


def canvas_zip(exam: Data) -> bytes:
    """Canvas takes one number to a question, so each part is a group from which it picks one."""
    _check_for_canvas(exam)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in ("imsmanifest.xml", "quiz.xml"):
            archive.writestr(zipfile.ZipInfo(name), _render(name, exam), zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _check_for_canvas(exam: Data) -> None:
    """Refuse an exam that Canvas would show or mark otherwise than the paper."""
    if _has_picture(fragment(exam["instructions"])):
        raise CourseError("Canvas would drop the picture in the instructions. Link to it instead.")
    for number, question in enumerate(exam["questions"], 1):
        problems = [as_html(problem, fragment) for problem in question.get("problems", [])]
        texts = [text for problem in problems for text in _texts_of(problem)]
        if any(map(_has_picture, [fragment(question.get("written", "")), *texts])):
            raise CourseError(
                f"Canvas would drop the picture in question {number}. Put it among the course's "
                "files there, and give its address."
            )
        for part in (part for problem in problems for part in problem["answers"]):
            if "value" in part and round(part["value"], _CANVAS_PLACES) != part["value"]:
                raise CourseError(
                    f"Canvas keeps {_CANVAS_PLACES} decimals of what is typed, and question "
                    f"{number} has the answer {_plain(part['value'])}. Ask for its logarithm, "
                    "or for a multiple of it."
                )


def _texts_of(problem: Data) -> Iterator[str]:
    yield problem["statement"]
    yield from problem["steps"]
    for part in problem["answers"]:
        yield part["question"]
        yield from part.get("options", [])
        yield from (advice for _, advice in part["slips"])


def _has_picture(html: str) -> bool:
    """Tell whether there is a picture in the text itself, and not at an address."""
    return bool(re.search(r'<svg|<img [^>]*src="data:', _portable(html)))


def _render(template: str, exam: Data) -> bytes:
    folder = Path(__file__).parent / "templates"
    templates = Environment(loader=FileSystemLoader(folder), autoescape=True, trim_blocks=True)
    templates.filters |= {
        "as_html": partial(as_html, convert=fragment),
        "markdown": fragment,
        "portable": _portable,
        "cdata": _cdata,
        "cloze": partial(_cloze, exam["instructions"]),
        "working": _working,
        "digits": digits,
        "plain": _plain,
    }
    # Canvas replaces what it has imported under the same name, so each exam has its own.
    name = "exam" + sha256(repr(exam["questions"]).encode()).hexdigest()[:16]
    return templates.get_template(template).render(exam=exam, name=name).encode()


def _portable(html: str) -> str:
    """Return HTML that needs no stylesheet of ours: formulas as MathML alone, and ruled tables."""
    if "<math" not in html and "<table" not in html:
        return html
    page = BeautifulSoup(html, "html.parser")
    for formula in page.select(".math, .formula"):
        formula.replace_with(*formula.select("math"))
    for selector, style in _STYLES.items():
        for element in page.select(selector):
            alignment = f"; text-align: {element['align']}" if element.has_attr("align") else ""
            element["style"] = f"{style}{alignment}; {element.get('style', '')}".rstrip("; ")
    return str(page)


def _working(problem: Data) -> str:
    return f"<ol>{''.join(f'<li>{step}</li>' for step in problem['steps'])}</ol>"


def _cdata(html: str) -> str:
    """In escaped text, Moodle's reader drops a space that stands between two tags."""
    return "<![CDATA[" + html.replace("]]>", "]]]]><![CDATA[>") + "]]>"


def _plain(number: float) -> str:
    return digits(number, 9).replace("−", "-")


def _cloze(instructions: str, problem: Data) -> str:
    """Return a question's whole text, with Moodle's code for each gap."""

    def prose(html: str) -> str:  # A brace might begin a gap.
        return _portable(html).replace("{", "&#123;")

    parts = [
        f"<div>{prose(part['question'])} {part['hint']} {_gap(part)}</div>"
        for part in problem["answers"]
    ]
    advice = prose(fragment(instructions))
    if any("value" in part for part in problem["answers"]):
        advice += (
            "<p>Type a number in digits, with a decimal point and your keyboard's hyphen, such as "
            "<code>-0.25</code>. A comma, a fraction, a percent sign or a copied − is misread.</p>"
        )
    return f"{prose(problem['statement'])}{''.join(parts)}<hr>{advice}"


def _gap(part: Data) -> str:
    """Return Moodle's code for one answer: the right one, and each slip with its advice."""

    def text(html: str) -> str:  # Moodle decodes these after it has split the code at them.
        signs = r"[{}~\\]|(?<!&)#|^[=%]"
        return re.sub(signs, lambda sign: f"&#{ord(sign[0])};", _portable(html))

    if "options" in part:
        advice = dict(part["slips"])
        options = [
            f"%0%{text(one)}#{text(advice[one])}" if one in advice else f"={text(one)}#Right."
            for one in part["options"]
        ]
        return f"{{1:MULTICHOICE_V:{'~'.join(options)}}}"
    margin = _plain(part["tolerance"])
    slips = "".join(f"~%0%{_plain(v)}:{margin}#{text(advice)}" for v, advice in part["slips"])
    return f"{{1:NUMERICAL:={_plain(part['value'])}:{margin}#Right.{slips}}}"
