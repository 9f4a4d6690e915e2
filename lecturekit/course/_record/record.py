"""A lesson's students' edition together with its outputs. This is all that a writer gets."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lecturekit.course._lesson import Cell, Edition, is_only_call, links_by_player
from lecturekit.course._record.outputs import Failure, Output, Printed, StoredPlayer


class Result(NamedTuple):
    """What came of running one cell. `help` is the Markdown of its exercises' hints."""

    outputs: list[Output]
    help: str = ""


@dataclass
class Record:
    """`pictures` are the files, by their paths, that the outputs' Markdown may show."""

    lesson: Edition
    results: dict[Cell, Result] = field(default_factory=dict)
    pictures: dict[str, bytes] = field(default_factory=dict)

    def outputs_of(self, cell: Cell) -> list[Output]:
        """Return what is published of a cell's outputs."""
        if cell not in self.results or self.needs_answer(cell):
            return []
        outputs = self.results[cell].outputs
        if cell.has("hide-stdout"):
            return [one for one in outputs if not (isinstance(one, Printed) and one.is_stream)]
        return outputs

    def help_of(self, cell: Cell) -> str:
        return self.results[cell].help if cell in self.results else ""

    def is_exercise(self, cell: Cell) -> bool:
        """Tell whether a cell holds an exercise's stub or its check."""
        questions = self.lesson.questions
        return cell.is_graded or any(cell in (q.cell, q.place.cell) for q in questions)

    def needs_answer(self, cell: Cell) -> bool:
        """Tell whether a cell's outputs speak only of answers that nobody has written yet."""
        if self.is_exercise(cell) or cell.awaits_answer or cell.has("shows-work"):
            return True
        return any(cell is failed for failed, _ in self.excused_failures())

    def excused_failures(self) -> Iterator[tuple[Cell, Failure]]:
        """Yield the errors that may be due to a missing answer, and so have not stopped the run."""
        for cell, result in self.results.items():
            for output in result.outputs:
                if isinstance(output, Failure) and not cell.has("raises-exception"):
                    yield cell, output

    def players(self) -> Iterator[tuple[Cell, StoredPlayer]]:
        for cell in self.lesson.cells:
            for output in self.outputs_of(cell):
                if isinstance(output, StoredPlayer):
                    yield cell, output

    def has_player(self, cell: Cell) -> bool:
        return any(isinstance(output, StoredPlayer) for output in self.outputs_of(cell))

    def only_calls_player(self, cell: Cell) -> bool:
        return self.has_player(cell) and is_only_call(cell, self.lesson.code)

    def check_links(self) -> None:
        """Stop at a "show me" link that its player could not follow."""
        players = dict(self.players())
        for cell, link in links_by_player(self.lesson.cells, players):
            if not players[cell].is_result:
                raise link.refusal(f"Make the player the last line of cell {cell.number}.")
            if link.address in players[cell].faults:
                raise link.refusal(players[cell].faults[link.address])

    @property
    def title_picture(self) -> bytes | None:
        """That of the last cell tagged `cover`, or else of the first that gives a player."""
        pictures = [player.title_picture for _, player in self.players() if player.title_picture]
        return pictures[-1] if pictures else None
