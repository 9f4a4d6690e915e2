"""A panel that holds a short text on each frame."""

import textwrap
from collections.abc import Sequence

from lecturekit.scene import Axis, Panel, Text
from lecturekit.views.kit.frames import moving

_LETTERS = 52


def page_panel(texts: Sequence[str], title: str, lines: int) -> Panel:
    """Return each text, wrapped. Of one that needs more lines than there are, the end is shown."""
    pages = [
        [line for part in text.splitlines() for line in textwrap.wrap(part, _LETTERS) or [""]]
        for text in texts
    ]
    pages = [page if len(page) <= lines else ["…", *page[1 - lines :]] for page in pages]
    filled = moving(page + [""] * (lines - len(page)) for page in pages)
    rows = Text([(0.02, row) for row in range(lines)], filled, size=16, align="left", numbers=True)
    return Panel(Axis(0, 1), Axis(lines, -0.8), [rows], title=title, width=500, axes=False)
