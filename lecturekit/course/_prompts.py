"""What a lesson asks its reader to try, and which of that a page without a kernel cannot do."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from nbformat import NotebookNode

_PROMPT = re.compile(r"^\*\*Try\b[^*]*\*\*(.*(?:\n(?!\n|<).*)*)", re.M)
_CHANGES_CODE = re.compile(
    r"\bin the code\b|\b(new|the|next|this) cell\b(?! (for|of|off|in)\b)|`[^`\s]+ ?=[^`]*`"
    r"|\b(change|replace|add|run|use|remove|swap|delete|load|call|try)\b[^.?`]*`",
    re.I,
)
_CHANGES_POINTS = re.compile(
    r"\b(relabel|remove (a|any|the)|add (a|one)|draw a)\b|\bdrag (?!the (handle|query))", re.I
)
_LINK = ' <a class="needs-jupyter" href="#in-jupyter">Needs Jupyter</a>'


def prompts_for(cell: NotebookNode, cells: Sequence[NotebookNode]) -> str:
    """Return the Try prompts between a code cell and the next."""
    later = list(dropwhile(lambda other: other is not cell, cells))[1:]
    prose = takewhile(lambda other: other.cell_type != "code", later)
    return "\n".join(prompt for other in prose for prompt in _PROMPT.findall(other.source))


def mark_prompts(cells: Sequence[NotebookNode]) -> None:
    """Put a link to the way into Jupyter after each prompt that asks for a kernel."""

    def marked(prompt: re.Match[str]) -> str:
        return prompt[0] + _LINK * bool(needs_kernel(prompt[1]))

    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = _PROMPT.sub(marked, cell.source)


def needs_kernel(prompt: str) -> bool:
    return bool(_CHANGES_CODE.search(prompt) or _CHANGES_POINTS.search(prompt))
