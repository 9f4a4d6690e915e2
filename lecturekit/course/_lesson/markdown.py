"""What Markdown holds besides its text: comments, folds, a title and the addresses of files.

JupyterLab reads Markdown with marked, and this module with markdown-it, which needs no JavaScript.
The two differ in corners. So a comment or a fold is taken out unless it is plainly an example, in
a fenced block or between backticks.
"""

import re
from collections.abc import Iterator
from typing import Any

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from markdown_it.token import Token

_PARSER = MarkdownIt("commonmark", {"store_labels": True}).enable("table")
_COMMENT = re.compile(r"<!--")
# HTML has other forms of comment. The malformed ones count only within HTML.
_DECLARATION = re.compile(r"<\?(?=.*\?>)|<!\[CDATA\[|<![a-zA-Z]+(?=[^>]*>)", re.DOTALL)
_MALFORMED = re.compile(r"<\?|<!|</(?![a-zA-Z>])")
_FOLD = re.compile(r"<details\b", re.IGNORECASE)
_END_OF_FOLD = re.compile(r"</details(?=\s*>)", re.IGNORECASE)
_FORMULA = re.compile(r"\$|\\begin|\\end|\\[][()]")
_TAKES_BACKTICKS = re.compile(r"(://|www\.|~)\S*\Z")  # for marked: an address, or a strikethrough
# The parser gives no columns. So each match gets a number, by which it is found in the tokens.
_NUMBER = "lk{}lk"


def without_comments(markdown: str) -> str:
    """Take out HTML comments, and definitions that no link uses, as in `[//]: # (a note)`."""
    text = re.sub(r"\r\n?", "\n", markdown)
    while comment := _first_comment(text):  # What follows a comment may read otherwise without it.
        text = text[: comment.start] + text[comment.stop :]
    return text


def without_folds(markdown: str) -> str:
    """Take out each <details>, and the comments."""
    text = without_comments(markdown)
    while folds := _folds(text):
        text = without_comments(text[: folds[0].start] + text[folds[0].stop :])
    return text


def folds_in(markdown: str) -> list[str]:
    """Return each outermost <details> as it is written. One that is not closed runs to the end."""
    return [markdown[fold] for fold in _folds(markdown)]


def title_in(markdown: str) -> str:
    """Return the Markdown of the first top-level heading, or "" if there is none."""
    tokens = _PARSER.parse(markdown)
    for token, following in zip(tokens, tokens[1:]):
        if token.type == "heading_open" and token.markup == "#" and token.level == 0:
            return following.content
    return ""


def addresses_in(markdown: str) -> list[str]:
    """Return the address of each picture, sound and film that the text shows."""
    if "![" not in markdown and "src" not in markdown.lower():  # Most cells need no parsing.
        return []
    return [str(tag["src"]) for tag in as_page(markdown).select("[src]")]


def as_page(markdown: str) -> BeautifulSoup:
    return BeautifulSoup(_PARSER.render(markdown), "html.parser")


def _first_comment(text: str) -> slice | None:
    if starts := _outside_examples(_COMMENT, text):
        return slice(starts[0], _after("-->", text, starts[0] + len("<!--")))
    if starts := _outside_examples(_DECLARATION, text) or _within_html(_MALFORMED, text):
        return slice(starts[0], _after(">", text, starts[0]))
    return _first_unused_definition(text)


def _first_unused_definition(text: str) -> slice | None:
    if "]:" not in text:
        return None
    found: dict[str, Any] = {}
    tokens = _PARSER.parse(text, found)
    used = {child.meta.get("label") for token in tokens for child in token.children or []}
    unused = [one for label, one in found.get("references", {}).items() if label not in used]
    unused += found.get("duplicate_refs", [])
    if not unused:
        return None
    first, end = unused[0]["map"]
    lines = [f"{line}\n" for line in text.split("\n")]
    return slice(len("".join(lines[:first])), len("".join(lines[:end])))


def _folds(text: str) -> list[slice]:
    openings = _outside_examples(_FOLD, text)
    folds = []
    waiting = []
    for place in sorted([*openings, *_within_html(_END_OF_FOLD, text)]):
        if place in openings:
            waiting.append(place)
        elif waiting:
            start = waiting.pop()
            if not waiting:
                folds.append(slice(start, _after(">", text, place)))
    if waiting:
        folds.append(slice(waiting[0], len(text)))
    return folds


def _after(end: str, text: str, start: int) -> int:
    place = text.find(end, start)
    return len(text) if place == -1 else place + len(end)


def _outside_examples(mark: re.Pattern[str], text: str) -> list[int]:
    places, tokens = _numbered(mark, text)
    blocks = "".join(_fenced_blocks(tokens))
    spans = "".join(span for token in tokens for span in _code_spans(token.children or []))

    def is_example(place: int) -> bool:
        number = _NUMBER.format(place)
        before = text[:place].rpartition("\n")[2]
        after = text[place:].partition("\n")[0]
        return number in blocks or (number in spans and "`" in before and "`" in after)

    return [place for place in places if not is_example(place)]


def _within_html(mark: re.Pattern[str], text: str) -> list[int]:
    places, tokens = _numbered(mark, text)
    tokens += [child for token in tokens for child in token.children or []]
    html = "".join(t.content for t in tokens if t.type in ("html_block", "html_inline"))
    return [place for place in places if _NUMBER.format(place) in html]


def _numbered(mark: re.Pattern[str], text: str) -> tuple[list[int], list[Token]]:
    """Return where a mark stands, and the tokens of the text with that place after each mark."""
    places = [match.start() for match in mark.finditer(text)]
    if not places:
        return [], []
    numbered = mark.sub(lambda match: _with_number(match[0], match.start()), text)
    return places, _PARSER.parse(f"{numbered}\n")


def _with_number(mark: str, place: int) -> str:
    """Return a mark with its number, in a form that the parser takes for the same kind of HTML."""
    if mark.lower() == "</details":  # A closing tag cannot have attributes.
        return f"{mark}-{_NUMBER.format(place)}"
    return f"{mark} {_NUMBER.format(place)}"


def _fenced_blocks(tokens: list[Token]) -> Iterator[str]:
    """Yield the code of each closed fence, unless a formula just above may run on into it."""
    end_of_formula = None
    for token in tokens:
        first, end = token.map or (0, 0)
        has_formula = _FORMULA.search(token.content)
        if token.type == "fence":
            is_closed = end - first == token.content.count("\n") + 2
            if is_closed and not (has_formula and first == end_of_formula):
                yield token.content
        elif has_formula:
            end_of_formula = end


def _code_spans(paragraph: list[Token]) -> Iterator[str]:
    """Yield the code in a paragraph, up to a backtick that may belong to a formula or an address.

    JupyterLab takes those first, and the other backticks then pair up differently.
    """
    prose = ""
    for token in paragraph:
        if token.type != "code_inline":
            prose += token.content or "\n"
            continue
        may_end_formula = _FORMULA.search(prose) and _FORMULA.search(token.content)
        if may_end_formula or _TAKES_BACKTICKS.search(prose):
            return
        yield token.content
