"""How long a lesson takes, by the count that docs/teaching.md states."""

WORDS_A_MINUTE = 150
MINUTES_FOR_CODE = 1
MINUTES_FOR_PROMPT = 2
MINUTES_FOR_PROGRAM = 7


def minutes(lesson, optional):
    """Return the time for the optional sections or for the rest, to the nearest five minutes."""
    cells = [cell for cell in lesson.cells if cell.is_optional == optional]
    cells = [cell for cell in cells if not cell.has("glossary")]  # It is looked up, not read.
    programs = [question for question in lesson.questions if question.cell in cells]
    written_in = {cell for one in programs for cell in (one.cell, one.place.cell)}
    total = (
        sum(len(cell.source.split()) for cell in cells if cell.is_markdown) / WORDS_A_MINUTE
        + MINUTES_FOR_CODE * sum(cell.is_code and cell not in written_in for cell in cells)
        + MINUTES_FOR_PROMPT * sum(cell.has("predict", "try") for cell in cells)
        + MINUTES_FOR_PROGRAM * len(programs)
    )
    return 5 * round(total / 5)
