"""A problem's Markdown as HTML. A student's kernel runs this, so it needs no JavaScript engine."""

import re
from base64 import b64encode
from functools import lru_cache
from html import escape, unescape
from mimetypes import guess_type
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import tostring

import mistune

_CODE = r"(?P<ticks>`+|~{3,}).*?(?P=ticks)"
_FORMULA = r"""
    \$\$ (?P<block>.+?) \$\$
    | \\\\\[ (?P<bracketed>.+?) \\\\\]
    | (?P<environment> \\begin\{(?P<name>[a-z]+\*?)\} .*? \\end\{(?P=name)\} )
    | \$ (?P<inline> (?: \\. | (?!\n\s*\n)[^$\\] )+ ) \$
    | \\\\\( (?P<parenthesized>.+?) \\\\\)
"""
_TAG = r"</? (?P<tag>[A-Za-z][\w-]*) (?:\s[^<>]*)? /?>"
_PIECE = re.compile(rf"{_FORMULA} | \\. | {_CODE} | {_TAG}", re.VERBOSE | re.DOTALL)
_PICTURE = re.compile(r"""(<img [^>]*?src=(["']))(.*?)(?=\2)""")
# Any other tag is a token of some language model, as are <s> and <UNK>.
_HTML_TAGS = """a abbr b blockquote br caption center code dd del details div dl dt em figcaption
    figure font h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre samp small span strike strong
    sub summary sup table tbody td tfoot th thead tr tt u ul var""".split()  # noqa: SIM905
_MATH_FONTS = "Cambria Math, STIX Two Math, Latin Modern Math, DejaVu Math TeX Gyre, math"
_MISTUNE = mistune.create_markdown(escape=False, plugins=["table", "strikethrough", "url"])


def with_tokens_as_text(source: str) -> str:
    """Return Markdown in which no browser will take a token for a tag.

    >>> with_tokens_as_text("<s> x<sup>2</sup> `<s>` $<s>$")
    '&lt;s&gt; x<sup>2</sup> `<s>` $<s>$'
    """

    def shown(piece: re.Match[str]) -> str:
        is_token = piece["tag"] and piece["tag"] not in _HTML_TAGS
        return escape(piece[0], quote=False) if is_token else piece[0]

    return _PIECE.sub(shown, source)


def plain_html(source: str) -> str:
    """Return HTML with formulas as MathML, which a browser shows by itself, and pictures inside."""
    return _PICTURE.sub(_embedded, _converted(source))


@lru_cache(maxsize=10_000)  # The variants of a kind share most of their texts.
def _converted(source: str) -> str:
    formulas: list[str] = []

    def lifted(piece: re.Match[str]) -> str:
        """A formula waits outside the Markdown, so that its _, * and | stay TeX."""
        block = piece["block"] or piece["bracketed"] or piece["environment"]
        inline = piece["inline"] or piece["parenthesized"]
        if not (block or inline):
            return piece[0]
        formulas.append(_mathml(block, "block") if block else _mathml(inline, "inline"))
        return f"@@formula{len(formulas) - 1}@@"

    html = str(_MISTUNE(_PIECE.sub(lifted, source)))
    return re.sub(r"@@formula(\d+)@@", lambda mark: formulas[int(mark[1])], html)


def _mathml(tex: str, display: str) -> str:
    from latex2mathml.converter import convert_to_element  # Our own kinds have no formulas.

    try:
        math = convert_to_element(tex.replace("{aligned}", "{align*}"), display=display)
    except Exception:  # The library's errors have no common base, and no message.
        raise ValueError(
            f"The formula ${tex}$ cannot be shown. Mend its LaTeX. For a dollar sign, write \\$."
        ) from None
    for part in math.iter():  # It writes signs as entities, but leaves the < of a \text as it is.
        part.text = unescape(part.text or "")
    for cell in math.iterfind(".//mtd[@columnalign]"):  # Chromium would center each column.
        cell.set("style", f"text-align: -webkit-{cell.get('columnalign')}")
    math.set("style", f"font-family: {_MATH_FONTS}")
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _embedded(picture: re.Match[str]) -> str:
    start, _, address = picture.groups()
    if address.startswith(("http:", "https:", "data:", "//")):
        return picture[0]
    path = Path(unquote(unescape(address)))
    form = guess_type(path)[0] or ""
    if not (path.is_file() and form.startswith("image/")):
        raise ValueError(f"There is no picture at {path}. Put it there, or mend its name.")
    return f"{start}data:{form};base64,{b64encode(path.read_bytes()).decode()}"
