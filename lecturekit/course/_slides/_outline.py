"""Choose slides by rule, for a notebook whose metadata chooses none."""

import re
from collections.abc import Iterator, Sequence

from nbformat import NotebookNode, from_dict

_FOR_HOME = re.compile(r"#+ (Exercises|On your own)")
_SHORT = 30  # words that a slide can hold beside a formula, or alone
# Blank lines end a paragraph, but not inside code, a formula or a fold.
_PARAGRAPH = re.compile(
    r"(?:```.*?```|\$\$.*?\$\$|<details.*?</details>|[^\n]|\n(?![ \t]*\n|#+ ))+", re.DOTALL
)
_KINDS = {
    "heading": r"#+ ",
    "picture": r"!\[|<img",
    "predict": r"\*\*Predict",
    "question": r"\*\*\d+\. ",
    "remark": r"\*\*(Notice|Try|Further reading|Next)",
    "fold": r"<details",
    "exhibit": r"\$\$|\\begin|\||```|[-*] |\d+\. ",
}


def slide_type(cell: NotebookNode) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type") or "-"


def has_slides(cells: Sequence[NotebookNode]) -> bool:
    return any(slide_type(cell) in ("slide", "subslide") for cell in cells)


def kind_of(text: str) -> str:
    return next((kind for kind, start in _KINDS.items() if re.match(start, text)), "prose")


def paragraphs(source: str) -> Iterator[str]:
    for found in _PARAGRAPH.findall(source):
        text = found.strip("\n")
        yield from filter(str.strip, text.split("\n", 1) if kind_of(text) == "heading" else [text])


def outlined(cells: Sequence[NotebookNode]) -> list[NotebookNode]:
    """Return the cells with one paragraph in each, and a slide type for those that have none."""
    parts: list[NotebookNode] = []
    for cell in cells:
        texts = paragraphs(cell.source) if cell.cell_type == "markdown" else [cell.source]
        parts += [from_dict(cell | {"source": text}) for text in texts]
    kinds = [kind_of(p.source) if p.cell_type == "markdown" else p.cell_type for p in parts]
    for_home, last = False, ""  # `last` is the kind of the last thing put on a slide
    for part, kind, before, after in zip(parts, kinds, ["", *kinds], [*kinds[1:], ""]):
        if kind == "heading":
            for_home = bool(_FOR_HOME.match(part.source))
        if kind == "prose" and len(part.source.split()) <= _SHORT:
            if after == "exhibit" and part.source.endswith(":"):
                kind = "lead"
            elif before == "heading" and after in ("heading", ""):
                kind = "exhibit"
        if for_home or kind == "raw" or (kind == "code" and not _shows_result(part.source)):
            chosen = "skip"
        elif kind == "fold" and before == last == "question":
            chosen = "-"
        elif kind in ("prose", "remark", "fold") or (kind == "exhibit" and before == "remark"):
            chosen = "notes"
        else:
            chosen, last = _placed(kind, last), kind
        if slide_type(part) == "-":
            part.metadata.setdefault("slideshow", {})["slide_type"] = chosen
    return parts


def _placed(kind: str, last: str) -> str:
    """Return the slide type for something to be shown, given what was shown before it."""
    if kind == "heading":
        return "slide"
    if last == "heading":
        return "fragment" if kind == "predict" else "-"
    if (last, kind) == ("predict", "code"):
        return "fragment"
    return "-" if last == "lead" else "subslide"


def _shows_result(code: str) -> bool:
    """Tell a cell that shows something from an exercise, an import or an assignment."""
    starts = [line for line in code.splitlines() if re.match(r"[^\s#)\]}]", line)]
    quiet = r"(import|from|def|class) |[\w, .\[\]\"']+ = "
    return (
        bool(starts)
        and ".check(" not in code
        and ("print(" in code or not re.match(quiet, starts[-1]))
    )
