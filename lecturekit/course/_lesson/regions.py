"""Model answers and hidden tests, as nbgrader marks them."""

import re

from lecturekit.course._lesson.cells import Cell

_REGION = re.compile(
    r"^(?P<indent>[ \t]*)[^\n]*BEGIN (?P<kind>SOLUTION|HIDDEN TESTS|MARK SCHEME)"
    r".*?(?:END (?P=kind)[^\n]*|\Z)",
    re.DOTALL | re.MULTILINE,
)


def has_answer(cell: Cell) -> bool:
    return bool(cell.nbgrader.get("solution") or _REGION.search(cell.source))


def without_answer(cell: Cell) -> str:
    blank = "..." if cell.is_code else "*Your answer here.*"
    if cell.nbgrader.get("solution") and "BEGIN SOLUTION" not in cell.source:
        return blank
    return without_regions(cell.source, blank)


def without_regions(text: str, blank: str) -> str:
    """Put `blank` in the place of each solution, and nothing in that of the other regions."""

    def replacement(region: re.Match[str]) -> str:
        return region["indent"] + blank if region["kind"] == "SOLUTION" else ""

    return _REGION.sub(replacement, text)
