"""A deck as a PDF. Typst sets the pages from a tree of plain data, so no text is read as markup."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.request import urlopen

import matplotlib
import typst
import ziamath
from bs4 import BeautifulSoup, Comment, Tag

from lecturekit.course._material import CourseError
from lecturekit.course._slides._deck import Block, Slide

_TEMPLATE = Path(__file__).with_name("handout.typ")
_BLOCKS = ["p", "ul", "ol", "table", "pre"]
_MATH_SIZE = 11  # points, for letters as tall as those of the text


def write_handout(title: str, slides: Sequence[Slide], path: Path) -> None:
    """Write what the slides show, with a still for each key frame, but no notes or answers."""
    parts = [
        {
            "heading": _tree(slide.heading),
            "is_title": slide.is_title,
            "blocks": [part for block in slide.blocks for part in _parts(block)],
        }
        for slide in slides
    ]
    try:
        typst.compile(
            str(_TEMPLATE),
            output=str(path),
            font_paths=[str(Path(matplotlib.get_data_path(), "fonts/ttf"))],
            sys_inputs={"deck": json.dumps({"title": title, "slides": parts})},
        )
    except typst.TypstError as error:
        raise CourseError(f"{path.name} cannot be typeset: {error}. Leave out --pdf.") from None


def _parts(block: Block) -> list[Any]:
    stops = [stop for stop in block.player.get("stops", []) if stop["still"]]
    stills = [{"tag": "still", "svg": stop["still"], "label": stop["label"]} for stop in stops]
    return stills or [_tree(block.html)]


def _tree(html: str) -> Any:
    return _node(BeautifulSoup(html, "html.parser"))


def _node(node: Any) -> Any:
    """Return text as a string, and an element as a dictionary that `handout.typ` can set."""
    if not isinstance(node, Tag):
        return "" if isinstance(node, Comment) else re.sub(r"\s+", " ", node)
    classes = node.get_attribute_list("class")
    if node.name in ("style", "script") or "answer" in classes:
        return ""
    if node.name == "math":
        formula = ziamath.Math(str(node), size=_MATH_SIZE)
        is_block = node.get("display") == "block"
        return {"tag": "formula" if is_block else "math", "svg": formula.svg()} | _box(formula)
    if node.name in ("pre", "code"):
        return {"tag": node.name, "text": node.get_text(), "python": "highlight" in classes}
    if node.name == "img":
        source = str(node.get("src"))
        is_embedded = source.startswith("data:")
        return {"tag": "img", "bytes": list(urlopen(source).read())} if is_embedded else ""
    if node.name == "table":
        rows = [[_node(cell) for cell in row.find_all(["th", "td"])] for row in node.find_all("tr")]
        # pandas spans an outer label over its rows, so a short row lacks its first cells.
        width = max(map(len, rows), default=1)
        cells = [cell for row in rows for cell in [""] * (width - len(row)) + row]
        return {"tag": "table", "columns": _shares(node, width), "children": cells}
    children = node.find_all("li", recursive=False) if node.name in ("ul", "ol") else node.children
    tag = "options" if "options" in classes else node.name
    parts = [_node(child) for child in children]
    if node.name in ("[document]", "div", "blockquote"):  # Space between blocks is no paragraph.
        parts = [part for part in parts if part != " "] if node.find(_BLOCKS) else parts
    return {"tag": tag, "children": parts}


def _shares(table: Tag, width: int) -> list[int]:
    """Return a width for each column, in letters, such that one of long texts gets more."""
    rows = [row.find_all(["th", "td"]) for row in table.find_all("tr")]
    texts = zip(*([cell.get_text() for cell in row] for row in rows if len(row) == width))
    return [min(36, max(4, *map(len, column))) + 4 for column in texts] or [1]


def _box(formula: ziamath.Math) -> dict[str, float]:
    """Return a formula's width, and how far it hangs below the line."""
    _, top, width, height = map(float, formula.svgxml().attrib["viewBox"].split())
    return {"width": width, "depth": top + height}
