"""What a lesson asks its reader to try, and which of that a page without a kernel cannot do."""

import re
from collections.abc import Sequence
from itertools import takewhile

from nbformat import NotebookNode

_PARAGRAPH = re.compile(r"```.*?```|<details.*?</details>|\S(?:[^\n]|\n(?![\n<`]|- ))*", re.DOTALL)
_TRY = re.compile(r"\*\*Try\b[^*]*\*\*")
_RUNS_A_CELL = re.compile(
    r"Run All|Shift\+Enter|\bnew cell\b"
    r"|(?<!how to )\brun (it:|(the|this|both|that) (next )?cells?\b)"
    r"|\b(set|replace) [^.?]*(`\w+ = [^`]*`|next cell)|\bcell is the only one|\b(or drag|type) a\b",
    re.I,
)
_CHANGES_CODE = re.compile(
    r"\bin the code\b|`[^`\s]+ ?=[^`]*`|`, (change|replace)\b"
    r"|\b(change|replace|add|run|use|remove|swap|delete|load|call)\b[^.?`]*`",
    re.I,
)
_CHANGES_POINTS = re.compile(
    r"\b(relabel|remove (a|any|the)|add (a|one)|draw a)\b|\bdrag (?!the (handle|query))", re.I
)
_HELP = re.compile(r"For help, run `[^`]*` or `[^`]*` in a new cell[^.]*\.")
_FOLDED_HELP = "Hints and a solution are folded beneath each exercise."
_LINK = ' <a class="needs-jupyter" href="#in-jupyter">Needs Jupyter</a>'


def prompts_for(cell: NotebookNode, cells: Sequence[NotebookNode]) -> str:
    """Return the Predict question before a code cell, and the Try prompts after it."""
    position = next(index for index, other in enumerate(cells) if other is cell)

    def paragraphs(near: Sequence[NotebookNode]) -> list[str]:
        prose = takewhile(lambda other: other.cell_type != "code", near)
        return [text for other in prose for text in _PARAGRAPH.findall(other.source)]

    before = [text for text in paragraphs(cells[:position][::-1]) if text.startswith("**Predict")]
    after = [_TRY.sub("", text) for text in paragraphs(cells[position + 1 :]) if _TRY.match(text)]
    return "\n".join(before + after)


def mark_prompts(cells: Sequence[NotebookNode]) -> None:
    """Put a link to the way into Jupyter after each paragraph that asks for a kernel.

    An exercise says for itself whether the page can check it.
    """
    in_exercises = False

    def marked(found: re.Match[str]) -> str:
        nonlocal in_exercises
        text = _HELP.sub(_FOLDED_HELP, found[0])
        if text.startswith("## "):
            in_exercises = bool(re.match("## (Exercises|On your own|Step)", text))
        is_own_advice = in_exercises and "new cell" not in text
        return text + _LINK * (needs_kernel(text) and not is_own_advice)

    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = _PARAGRAPH.sub(marked, cell.source)


def needs_kernel(paragraph: str) -> bool:
    """Tell whether a paragraph asks to run a cell or, in a Try prompt, to change code or points."""
    if paragraph.startswith(("```", "<", "|", "#")):
        return False
    asks = (
        [_RUNS_A_CELL, _CHANGES_CODE, _CHANGES_POINTS] if _TRY.match(paragraph) else [_RUNS_A_CELL]
    )
    return any(pattern.search(paragraph) for pattern in asks)
