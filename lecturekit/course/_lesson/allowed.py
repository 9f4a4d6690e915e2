"""All that a published cell may carry besides its text. Whatever is not listed here is dropped."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any
from urllib.parse import unquote

from lecturekit.course._lesson.cells import Cell
from lecturekit.course._lesson.markdown import addresses_in, without_comments

NOTEBOOK_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
_TAGS_WITH_VALUES = {"cover", "frame", "lecture", "points", "still"}
_TAGS = {
    *("public", "practice", "given", "written"),
    *("predict", "try", "optional", "summary", "glossary", "readme"),
    *("setup", "shared", "notice", "hands-on", "no-homework"),
    *("needs-jupyter", "jupyter-only", "hide-input", "show-input", "hide-stdout"),
    *("shows-work", "raises-exception", "skip-execution"),
}
_NBGRADER = ("schema_version", "grade_id", "grade", "solution", "locked", "task", "points")
_KEYS = {
    "jupyter": ("source_hidden", "outputs_hidden"),
    "nbgrader": _NBGRADER,
    "slideshow": ("slide_type", "heading", "controls"),
}
_KEYS_OF_A_STUB = {"nbgrader": _NBGRADER, "slideshow": ("slide_type",)}


def node_for(cell: Cell, source: str, slide_text: str) -> dict[str, Any]:
    """Return a new cell with these texts, and with what is allowed of the author's cell."""
    node: dict[str, Any] = {
        "cell_type": cell.node["cell_type"],
        "id": cell.id,
        "metadata": _metadata(cell),
        "source": source,
    }
    if cell.is_code:
        node |= {"execution_count": None, "outputs": []}
    if slide_text.strip():
        node["metadata"]["slideshow"]["text"] = slide_text
    if cell.is_markdown and (attachments := _attachments(cell, [source, slide_text])):
        node["attachments"] = attachments
    return deepcopy(node)


def _metadata(cell: Cell) -> dict[str, Any]:
    metadata: dict[str, Any] = {}
    for name, keys in (_KEYS_OF_A_STUB if cell.is_private else _KEYS).items():
        table = cell.metadata.get(name)
        if isinstance(table, Mapping):
            metadata[name] = {key: value for key, value in table.items() if key in keys}
    if not cell.is_private and cell.declared:
        metadata["lecturekit"] = cell.declared
    if heading := metadata.get("slideshow", {}).get("heading"):
        metadata["slideshow"]["heading"] = without_comments(str(heading))
    if tags := list(dict.fromkeys(_tags(cell))):
        metadata["tags"] = tags
    return metadata


def _tags(cell: Cell) -> Iterator[str]:
    for tag in cell.tags:
        name = tag.partition(":")[0].strip().lower()
        if name in _TAGS_WITH_VALUES:
            yield tag
        elif name in _TAGS:
            yield name


def _attachments(cell: Cell, texts: list[str]) -> dict[str, dict[str, str]]:
    """Return the pasted pictures that the texts still show."""
    shown = {unquote(address) for text in texts for address in addresses_in(text)}
    return {
        name: {kind: data for kind, data in forms.items() if kind.startswith("image/")}
        for name, forms in cell.node.get("attachments", {}).items()
        if f"attachment:{unquote(name)}" in shown
    }
