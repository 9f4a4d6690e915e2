"""A notebook's file, read and written as plain JSON. Importing nbformat takes seconds."""

import json
import re
from pathlib import Path
from typing import Any

from lecturekit.course._lesson.cells import Cell
from lecturekit.course._material import CourseError

Notebook = dict[str, Any]


def read_cells(path: Path) -> list[Cell]:
    """Return the cells without their outputs, each with an id of its own."""
    try:
        notebook = json.loads(path.read_bytes())
        if notebook["nbformat"] < 4:
            import nbformat

            notebook = nbformat.read(path, as_version=4)
        nodes = [_node(stored) for stored in notebook["cells"]]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise CourseError(f"{path} is not a valid notebook. Repair it, or move it away.") from None
    taken = set()
    for number, node in enumerate(nodes, 1):
        if node["id"] in taken or not re.fullmatch(r"[\w-]{1,64}", node["id"], re.ASCII):
            node["id"] = f"unnamed-cell-{number}"
        taken.add(node["id"])
    return [Cell(node, number, path.name) for number, node in enumerate(nodes, 1)]


def file_of(notebook: Notebook) -> bytes:
    text = json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True)
    return f"{text}\n".encode(errors="backslashreplace")  # A cell may hold half of an emoji.


def _node(stored: dict[str, Any]) -> dict[str, Any]:
    """A file may hold each text as a list of lines."""
    metadata = dict(stored.get("metadata", {}))
    tags = metadata.get("tags", [])
    if not (isinstance(tags, list) and all(isinstance(tag, str) for tag in tags)):
        raise ValueError  # To read past it could make a private cell public.
    attachments = {
        name: {kind: "".join(data) for kind, data in forms.items()}
        for name, forms in stored.get("attachments", {}).items()
    }
    return {
        "cell_type": stored["cell_type"],
        "id": str(stored.get("id", "")),
        "metadata": metadata,
        "source": "".join(stored["source"]).replace("\r\n", "\n"),
        "attachments": attachments,
    }
