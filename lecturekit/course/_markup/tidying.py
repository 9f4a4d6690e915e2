"""What JupyterLab does to Markdown's HTML before it typesets the formulas."""

from base64 import b64encode
from collections.abc import Callable, Collection, Mapping
from mimetypes import guess_type
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from bs4.element import PreformattedString
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from lecturekit.course._material import CourseError

Attachments = Mapping[str, Mapping[str, str]]

# JupyterLab drops any other tag, such as <UNK> or <iframe>, and keeps the text inside it.
_SHOWN = """a abbr acronym address area article aside audio b bdi bdo big blockquote br button
    canvas caption center cite code col colgroup data datalist dd del details dfn dir div dl dt em
    fieldset figcaption figure font footer form h1 h2 h3 h4 h5 h6 header hgroup hr i img input ins
    kbd label legend li map mark menu meter nav nobr ol optgroup option output p pre progress q s
    samp section select small source span strike strong sub summary sup table tbody td textarea
    tfoot th thead time tr track tt u ul var video wbr""".split()  # noqa: SIM905


def tidied(
    html: str,
    read: Callable[[str], bytes | None],
    attachments: Attachments,
    lessons: Collection[str],
) -> str:
    """Return HTML with closed tags, embedded pictures, colored code, and no scripts or comments.

    `read` gives the content of the picture at a path, or None if there is none.
    """
    page = BeautifulSoup(html, "html.parser")
    comments = page.find_all(string=lambda text: isinstance(text, PreformattedString))
    for hidden in [*comments, *page.select("script, style")]:
        hidden.extract()
    for tag in page.select("*"):
        tag.attrs = {name: value for name, value in tag.attrs.items() if not name.startswith("on")}
        if tag.name not in _SHOWN:
            tag.unwrap()
    for heading in page.select("h1, h2, h3, h4, h5, h6"):
        heading.attrs.setdefault("id", heading.get_text().replace(" ", "-"))
    for tag in page.select("[src]"):
        tag["src"] = _embedded(str(tag["src"]), read, attachments)
    for picture in page.select("img:not([alt])"):
        picture["alt"] = ""
    for link in page.select("a[href]"):
        _redirect(link, lessons)
    for code in page.select("pre > code[class^=language-]"):
        _color(code)
    return scrollable(page)


def scrollable(page: BeautifulSoup) -> str:
    """Return a page's HTML, in which the keyboard reaches whatever may be wider than the screen."""
    for wide in page.select("table, pre"):
        wide["tabindex"] = "0"
    return str(page)


def _embedded(address: str, read: Callable[[str], bytes | None], attachments: Attachments) -> str:
    if address.startswith("attachment:"):
        name = address.removeprefix("attachment:")
        for kind, data in (attachments.get(name) or attachments.get(unquote(name), {})).items():
            is_text = data.lstrip().startswith("<")  # An SVG may be stored as it is.
            return f"data:{kind};base64,{b64encode(data.encode()).decode() if is_text else data}"
        raise CourseError(f"the pasted picture {unquote(name)} is gone. Paste it again.")
    if address.startswith(("http:", "https:", "data:", "//")):
        return address
    path = unquote(urlsplit(address).path)
    kind = guess_type(path)[0] or ""
    content = read(path) if kind.startswith(("image/", "audio/", "video/")) else None
    if content is None:
        raise CourseError(f"there is no picture at {path}. Put it there, or mend its name.")
    return f"data:{kind};base64,{b64encode(content).decode()}"


def _redirect(link: Tag, lessons: Collection[str]) -> None:
    address, mark, anchor = str(link["href"]).partition("#")
    is_script = address.strip().lower().startswith("javascript:")
    sets_player = not address and anchor.startswith("show:")
    if is_script or (sets_player and not lessons):  # Only a page of the site follows such a link.
        link.unwrap()
    elif address.endswith(".ipynb") and "://" not in address:
        stem = Path(unquote(address)).stem
        link["href"] = f"{quote(stem)}.html{mark}{anchor}"
        if stem not in lessons:
            link.unwrap()


def _color(code: Tag) -> None:
    language = code["class"][0].removeprefix("language-")
    if language == "mermaid":
        raise CourseError("a Mermaid diagram needs a browser. Save it as a picture, and show that.")
    try:
        colored = highlight(code.text, get_lexer_by_name(language), HtmlFormatter(nowrap=True))
    except ClassNotFound:
        return
    block = (
        f'<pre class="highlight"><code class="language-{quote(language)}">{colored}</code></pre>'
    )
    code.find_parents("pre")[0].replace_with(BeautifulSoup(block, "html.parser"))
