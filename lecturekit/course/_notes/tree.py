"""HTML as a tree of plain data for `notes.typ`, so that Typst reads no text as its own markup."""

import re
from hashlib import sha256
from typing import Any
from urllib.request import urlopen

from bs4 import Tag
from bs4.element import PageElement, PreformattedString

from lecturekit.course._markup import ARRAY_STYLE

_BLOCKS = """p div ul ol table pre blockquote figure center hr h1 h2 h3 h4 h5 h6 dl dt dd section
    li""".split()  # noqa: SIM905
_ROLES = ["optional", "summary", "glossary", "predict", "alert", "answer", "pointer", "strip"]
_ROLES += ["whole", "room", "blank"]  # of an exam
_COLUMN = 90  # The width of the text, in a formula's ex.
_EX = 8  # in MathJax's pixels
# Typst breaks no line within a word, and would let a long one run off the page.
_FULL_LINE = re.compile(r"\S{98}(?=\S)")  # of code
_LONG_WORD = re.compile(r"[!-~À-ɏΑ-я]{40,}")


Tree = str | dict[str, Any]


def tree_of(node: PageElement, files: dict[str, bytes]) -> Tree:
    """Return text as a string, and an element as a dictionary. Its pictures go into `files`."""
    if not isinstance(node, Tag):
        return "" if isinstance(node, PreformattedString) else _breakable(str(node))
    classes = node.get_attribute_list("class")
    if node.name in ("style", "script"):
        return ""
    if node.name == "span" and {"math", "formula"} & {*classes} and node.svg and node.math:
        return _formula(node, node.svg, node.math, files)
    if node.name == "pre":
        language = re.search(r'<code class="language-([^" ]+)', str(node))
        text = _FULL_LINE.sub("\\g<0>\n", node.text.strip("\n"))
        return {"tag": "pre", "text": text, "lang": language and language[1], "kinds": classes}
    if node.name in ("code", "tt", "kbd", "samp"):
        return {"tag": "code", "text": _LONG_WORD.sub(_with_breaks, node.text)}
    if node.name == "input":
        return "☑" if node.has_attr("checked") else "☐"
    if node.name == "svg":
        return {
            "tag": "img",
            "file": _kept(_xml(node).encode(), files),
            "alt": node.text or "Image",
        }
    if node.name in ("img", "video", "audio"):
        return _picture(node, files)
    if node.name == "table":
        return _table(node, files)
    roles = [role for role in _ROLES if role in classes] if node.name in ("div", "span") else []
    parts = node.find_all("li", recursive=False) if node.name in ("ul", "ol") else node.children
    # Space between blocks is no paragraph.
    shown = [part for part in parts if isinstance(part, Tag) or not _is_gap(part)]
    return {
        "tag": roles[0] if roles else node.name,
        "children": [tree_of(part, files) for part in shown],
        "color": _style(node, "color") or node.get("color", ""),
        "align": _style(node, "text-align") or node.get("align", ""),
        **{name: node.get(name, "") for name in ("href", "type", "start", "data-number")},
    }


def _breakable(text: str) -> str:
    return _LONG_WORD.sub(_with_breaks, re.sub(r"[ \t\r\n]+", " ", text))


def _with_breaks(word: re.Match[str]) -> str:
    return re.sub(r"(.{5})(?=.)", "\\1\N{ZERO WIDTH SPACE}", word[0])


def _longest_word(cell: Tag) -> Tree:
    """Return what decides how narrow a table's cell can be."""
    words = re.split(r"[\s\N{ZERO WIDTH SPACE}]", _breakable(cell.get_text(" ")))
    longest = max(words, key=len)
    if cell.select("code, tt, pre"):
        return {"tag": "code", "text": longest}
    return {"tag": cell.name, "children": [longest]}


def _is_gap(text: PageElement) -> bool:
    sides = (text.previous_sibling, text.next_sibling)
    is_beside_block = any(isinstance(side, Tag) and side.name in _BLOCKS for side in sides)
    return is_beside_block and not str(text).strip()


def _style(node: Tag, name: str) -> str:
    found = re.search(rf"(?:^|;)\s*{name}\s*:\s*([^;]+)", str(node.get("style", "")))
    return found[1].strip() if found else ""


def _kept(data: bytes, files: dict[str, bytes]) -> str:
    name = sha256(data).hexdigest()
    files[name] = data
    return name


def _xml(svg: Tag) -> str:
    """Return an SVG with the capitals that an HTML parser takes from its attributes."""
    text = str(svg).replace(" viewbox=", " viewBox=")
    return text.replace(" preserveaspectratio=", " preserveAspectRatio=")


def _formula(node: Tag, svg: Tag, mathml: Tag, files: dict[str, bytes]) -> dict[str, Any]:
    def size(value: object) -> float:
        return float(str(value).removesuffix("ex") or 0)

    # A numbered formula fills the line.
    least = _style(svg, "min-width")
    width = max(size(least), _COLUMN) if least else size(svg["width"])
    height = size(svg["height"])
    svg.attrs |= {"width": str(width * _EX), "height": str(height * _EX), "style": ""}
    style = f"<style>svg {{ overflow: visible }} {ARRAY_STYLE}</style>"
    picture = _xml(svg).replace(">", f">{style}", 1)
    return {
        "tag": "formula" if mathml.get("display") == "block" else "math",
        "file": _kept(picture.encode(), files),
        "alt": mathml["alttext"],
        "width": width,
        "depth": -size(_style(node, "vertical-align")) / (height or 1),
    }


def _picture(node: Tag, files: dict[str, bytes]) -> dict[str, Any]:
    source = str(node.get("src", ""))
    alt = str(node.get("alt") or node.get("title") or "Image")
    if not source.startswith("data:image/"):  # A build fetches nothing, and paper plays nothing.
        label = f"[{node.get('alt') or node.name}]"
        return {"tag": "a", "href": source, "children": [label]}
    width = re.fullmatch(r"([\d.]+)(px|%)?", _style(node, "width") or str(node.get("width", "")))
    share = None  # of a notebook's column, which is 800 pixels wide
    if width:
        share = float(width[1]) / (100 if width[2] == "%" else 800)
    is_alone = bool(node.parent and not node.parent.text.strip() and not node.find_parent("td"))
    file = _kept(urlopen(source).read(), files)
    return {"tag": "img", "file": file, "alt": alt, "share": share, "is_alone": is_alone}


def _table(table: Tag, files: dict[str, bytes]) -> dict[str, Any]:
    def span(cell: Tag, name: str) -> int:
        value = str(cell.get(name))
        return max(1, int(value)) if value.isdigit() else 1

    rows = [row for row in table.select("tr") if row.find_parent("table") is table]
    cells = []
    taken: set[tuple[int, int]] = set()
    for y, row in enumerate(rows):
        x = 0
        for cell in row.find_all(["th", "td"], recursive=False):
            while (x, y) in taken:
                x += 1
            across = span(cell, "colspan")
            down = min(span(cell, "rowspan"), len(rows) - y)
            across = next((i for i in range(across) if (x + i, y) in taken), across)
            taken |= {(x + i, y + j) for i in range(across) for j in range(down)}
            place = {"x": x, "y": y, "colspan": across, "rowspan": down}
            body = tree_of(cell, files)
            is_formula = cell.select(".math, .formula") and len(list(cell.children)) == 1
            longest = body if is_formula else _longest_word(cell)
            cells.append({"place": place, "body": body, "longest": longest})
    return {
        "tag": "table",
        "cells": cells,
        "columns": max((x + 1 for x, _ in taken), default=1),
        "header": sum(bool(row.find_parent("thead")) for row in rows),
        "children": [tree_of(caption, files) for caption in table.select(":scope > caption")],
    }
