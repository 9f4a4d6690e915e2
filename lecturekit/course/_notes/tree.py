"""HTML as a tree of plain data for `notes.typ`, so that Typst reads no text as its own markup."""

import re
from hashlib import sha256
from typing import Any
from urllib.request import urlopen

from bs4 import Tag
from bs4.element import PreformattedString

from lecturekit.course._markup import STYLESHEET

_BLOCKS = """p div ul ol table pre blockquote figure center hr h1 h2 h3 h4 h5 h6 dl dt dd section
    li""".split()  # noqa: SIM905
_ROLES = ["optional", "summary", "glossary", "predict", "alert", "answer", "pointer"]
_ROLES += ["whole", "room", "blank"]  # of an exam
_COLUMN = 90  # The width of the text, in a formula's ex.
_EX = 8  # in MathJax's pixels


def tree_of(node: Any, files: dict[str, bytes]) -> Any:
    """Return text as a string, and an element as a dictionary. Its pictures go into `files`."""
    if not isinstance(node, Tag):
        return "" if isinstance(node, PreformattedString) else re.sub(r"[ \t\r\n]+", " ", node)
    classes = node.get_attribute_list("class")
    if node.name in ("style", "script"):
        return ""
    if node.name == "span" and {"math", "formula"} & {*classes} and node.svg and node.math:
        return _formula(node, node.svg, node.math, files)
    if node.name == "pre":
        language = re.search(r'<code class="language-([^" ]+)', str(node))
        text = node.text.strip("\n")
        return {"tag": "pre", "text": text, "lang": language and language[1], "kinds": classes}
    if node.name in ("code", "tt", "kbd", "samp"):
        return {"tag": "code", "text": node.text}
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
        "tag": [*roles, node.name][0],
        "children": [tree_of(part, files) for part in shown],
        "color": _style(node, "color") or node.get("color", ""),
        "align": _style(node, "text-align") or node.get("align", ""),
        **{name: node.get(name, "") for name in ("href", "type", "start", "data-number")},
    }


def _is_gap(text: Any) -> bool:
    sides = (text.previous_sibling, text.next_sibling)
    return not text.strip() and any(side and side.name in _BLOCKS for side in sides)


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
    def size(value: Any) -> float:
        return float(str(value).removesuffix("ex") or 0)

    # A numbered formula fills the line.
    least = _style(svg, "min-width")
    width = max(size(least), _COLUMN) if least else size(svg["width"])
    height = size(svg["height"])
    svg.attrs |= {"width": str(width * _EX), "height": str(height * _EX), "style": ""}
    rules = STYLESHEET[STYLESHEET.index("/* SVG") : STYLESHEET.index("/* The colored")]
    picture = _xml(svg).replace(">", f"><style>svg {{ overflow: visible }} {rules}</style>", 1)
    return {
        "tag": "formula" if mathml.get("display") == "block" else "math",
        "file": _kept(picture.encode(), files),
        "alt": mathml["alttext"],
        "width": width,
        "depth": -size(_style(node, "vertical-align")) / (height or 1),
    }


def _picture(node: Tag, files: dict[str, bytes]) -> dict[str, Any]:
    source, alt = str(node.get("src", "")), str(node.get("alt") or node.get("title") or "Image")
    if not source.startswith("data:image/"):  # A build fetches nothing, and paper plays nothing.
        label = f"[{node.get('alt') or node.name}]"
        return {"tag": "a", "href": source, "children": [label]}
    width = re.fullmatch(r"([\d.]+)(px|%)?", _style(node, "width") or str(node.get("width", "")))
    share = width and float(width[1]) / (100 if width[2] == "%" else 800)  # of a notebook's column
    is_alone = bool(node.parent and not node.parent.text.strip() and not node.find_parent("td"))
    file = _kept(urlopen(source).read(), files)
    return {"tag": "img", "file": file, "alt": alt, "share": share, "is_alone": is_alone}


def _table(table: Tag, files: dict[str, bytes]) -> dict[str, Any]:
    def span(cell: Tag, name: str) -> int:
        return max(1, int(value)) if (value := str(cell.get(name))).isdigit() else 1

    rows = [row for row in table.select("tr") if row.find_parent("table") is table]
    cells, taken = [], set[tuple[int, int]]()
    for y, row in enumerate(rows):
        x = 0
        for cell in row.find_all(["th", "td"], recursive=False):
            while (x, y) in taken:
                x += 1
            across, down = span(cell, "colspan"), min(span(cell, "rowspan"), len(rows) - y)
            across = next((i for i in range(across) if (x + i, y) in taken), across)
            taken |= {(x + i, y + j) for i in range(across) for j in range(down)}
            place = {"x": x, "y": y, "colspan": across, "rowspan": down}
            cells.append({"place": place, "body": tree_of(cell, files)})
    return {
        "tag": "table",
        "cells": cells,
        "columns": max((x + 1 for x, _ in taken), default=1),
        "header": sum(bool(row.find_parent("thead")) for row in rows),
        "children": [tree_of(caption, files) for caption in table.select(":scope > caption")],
    }
