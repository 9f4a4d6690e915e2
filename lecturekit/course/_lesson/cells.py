"""A cell, and what its tags and metadata declare. docs/your-course.md lists them."""

import re
from dataclasses import dataclass
from typing import Any

from lecturekit.course._material import CourseError


@dataclass(eq=False)
class Cell:
    """`number` counts from 1 in the author's notebook, whose file name is `notebook`.

    An author's cell `is_private` if it is tagged so, or if its code holds a solution. The other
    fields describe a cell of the students' edition:

    - `is_graded`: it is the stub of a graded exercise.
    - `awaits_answer`: it is a stub or needs one filled in, so its outputs are not published.
    - `code_to_run`: its code, without the statements that need an answer.
    - `may_lack_answer`: code above it was not run, so a failure here does not stop a build.
    """

    node: dict[str, Any]
    number: int
    notebook: str
    is_optional: bool = False
    is_private: bool = False
    is_graded: bool = False
    awaits_answer: bool = False
    code_to_run: str = ""
    may_lack_answer: bool = False

    def __str__(self) -> str:
        return f"cell {self.number} of {self.notebook}"

    @property
    def id(self) -> str:
        return self.node["id"]

    @property
    def metadata(self) -> dict[str, Any]:
        return self.node["metadata"]

    @property
    def source(self) -> str:
        return self.node["source"]

    @property
    def is_code(self) -> bool:
        return self.node["cell_type"] == "code"

    @property
    def is_markdown(self) -> bool:
        return self.node["cell_type"] == "markdown"

    @property
    def tags(self) -> list[str]:
        return self.metadata.get("tags", [])

    def has(self, *tags: str) -> bool:
        """Tell whether the cell has one of these tags, with or without a value after a colon."""
        return any(tag.partition(":")[0].strip().lower() in tags for tag in self.tags)

    def values(self, tag: str) -> list[str]:
        """Return what follows the colon in each such tag: ["6", "19"] for frame:6 and frame:19."""
        parts = (one.partition(":") for one in self.tags)
        return [value.strip() for name, _, value in parts if name.strip().lower() == tag and value]

    def frames(self, tag: str) -> list[int]:
        try:
            return [int(value) for value in self.values(tag)]
        except ValueError:
            raise CourseError(f"In {self}, write a frame's tag as {tag}:12.") from None

    @property
    def points(self) -> float | None:
        try:
            points = [float(value.replace(",", ".")) for value in self.values("points")]
        except ValueError:
            raise CourseError(f"In {self}, write the points as points:3 or points:0.5.") from None
        return points[0] if points else self.nbgrader.get("points")

    @property
    def declared(self) -> dict[str, Any]:
        """The `values` and `probes` that the prompts about this cell's player use."""
        declared = self.metadata.get("lecturekit", {})
        if unknown := set(declared) - {"values", "probes", "most"}:
            raise CourseError(
                f"In {self}, {min(unknown)!r} is unknown. Write values, probes or most."
            )
        return declared

    @property
    def slideshow(self) -> dict[str, Any]:
        return self.metadata.get("slideshow", {})

    @property
    def slide_type(self) -> str:
        return self.slideshow.get("slide_type") or "-"

    @property
    def slide_text(self) -> str:
        """The Markdown that a slide shows in place of the cell's prose, if there is any."""
        return str(self.slideshow.get("text") or "") if self.is_markdown else ""

    @property
    def nbgrader(self) -> dict[str, Any]:
        return self.metadata.get("nbgrader", {})

    @property
    def is_written(self) -> bool:
        """Whether a person marks this: by our tag, or as nbgrader's manual answer or task."""
        is_manual = self.nbgrader.get("grade") and self.nbgrader.get("solution")
        return bool(self.has("written") or is_manual or self.nbgrader.get("task"))

    @property
    def heading(self) -> tuple[int, str] | None:
        """The level and the Markdown of the heading that the cell starts with."""
        found = re.match(r"\s*(#{1,6}) +(.*)", self.source)
        if not (self.is_markdown and found):
            return None
        return len(found[1]), found[2].strip()
