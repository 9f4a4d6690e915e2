"""An exam's problems as Moodle XML, and as QTI 1.2 for Canvas."""

import io
import re
import zipfile
from hashlib import sha256
from pathlib import Path

from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader

from lecturekit.course._markup import fragment
from lecturekit.problems import digits
from lecturekit.problems.page.data import Data, as_html


def moodle_xml(exam: Data) -> bytes:
    """A problem is one question of the type "embedded answers", with a gap for each part."""
    return _render("moodle.xml", exam)


def canvas_zip(exam: Data) -> bytes:
    """Canvas takes one number to a question, so each part is a group from which it picks one."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in ("imsmanifest.xml", "quiz.xml"):
            archive.writestr(zipfile.ZipInfo(name), _render(name, exam), zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _render(template: str, exam: Data) -> bytes:
    folder = Path(__file__).parent / "templates"
    templates = Environment(loader=FileSystemLoader(folder), autoescape=True, trim_blocks=True)
    templates.filters |= {"html": _without_pictures, "markdown": fragment, "digits": digits}
    templates.filters |= {"gap": _gap, "plain": _plain, "as_html": as_html}
    # Canvas replaces what it has imported under the same name, so each exam has its own.
    name = "exam" + sha256(repr(exam["questions"]).encode()).hexdigest()[:16]
    return templates.get_template(template).render(exam=exam, name=name).encode()


def _without_pictures(html: str) -> str:
    """Return HTML whose formulas are MathML alone. Both systems drop an inline SVG's styles."""
    if "<math" not in html:
        return html
    page = BeautifulSoup(html, "html.parser")
    for picture in page.select("svg"):
        picture.extract()
    return str(page)


def _plain(number: float) -> str:
    return digits(number, 9).replace("−", "-")


def _gap(part: Data) -> str:
    """Return Moodle's code for one answer: the right one, and each slip with its advice."""

    def text(html: str) -> str:  # Moodle decodes these after it has split the code at them.
        signs = r"[{}~\\]|(?<!&)#|^[=%]"
        return re.sub(signs, lambda sign: f"&#{ord(sign[0])};", _without_pictures(html))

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
