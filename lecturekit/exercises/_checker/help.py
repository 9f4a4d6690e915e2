"""The hints and the solution of an exercise or a task."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from lecturekit.exercises._checker.running import Function

if TYPE_CHECKING:
    from IPython.display import Markdown


class Help:
    """`reference` is the solution as a function, and `code` is the text that students are shown."""

    def __init__(self, solution: Function, hints: Sequence[str]) -> None:
        self.reference = solution
        self.name = solution.__name__
        self.hints = hints
        self._hints_given = 0

    def hint(self) -> "Markdown":
        """Return the hints so far, with one more each time."""
        from IPython.display import Markdown

        self._hints_given = min(self._hints_given + 1, len(self.hints))
        lines = [
            f"**Hint {number} of {len(self.hints)}.** {hint}"
            for number, hint in enumerate(self.hints[: self._hints_given], start=1)
        ]
        more = self._hints_given < len(self.hints)
        lines.append("Run this again for more." if more else "`.solution()` shows an answer.")
        return Markdown("\n\n".join(lines))

    def solution(self) -> "Markdown":
        """Return the source of the answer that the check compares yours with."""
        from lecturekit._source import highlighted

        return highlighted(self.code)

    @cached_property
    def code(self) -> str:
        raise NotImplementedError

    def folded(self) -> "Markdown":
        """Return the hints and the solution for a page without a kernel, each behind a click."""
        from IPython.display import Markdown

        parts = {f"Hint {number}": hint for number, hint in enumerate(self.hints, start=1)}
        parts["Solution"] = self.solution().data
        fold = "<details><summary>{}</summary>\n\n{}\n\n</details>"
        return Markdown("\n".join(fold.format(*part) for part in parts.items()))
