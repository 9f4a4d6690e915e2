"""A panel that holds a confusion matrix."""

from collections.abc import Sequence

import numpy as np

from lecturekit.scene import Axis, Panel, Text
from lecturekit.views import kit
from lecturekit.views.kit.frames import moving
from lecturekit.views.words import shortened

_MOST_CLASSES = 30
_MOST_LETTERS = 18


def matrix_panel(
    frames: Sequence[np.ndarray] | np.ndarray,
    names: Sequence[str],
    cell_names: Sequence[str] = (),
    *,
    width: float,
    height: float,
    title: str = "",
) -> Panel:
    """Return a matrix of counts for each frame, each cell shaded by its share of its row."""
    K = len(names)
    if K > _MOST_CLASSES:
        raise ValueError(
            f"A picture has room for {_MOST_CLASSES} classes, not {K}. "
            "Use metrics.confusion_matrix or metrics.report for a table."
        )
    shares = [counts / counts.sum(axis=1, keepdims=True).clip(1) for counts in frames]
    down, across = _tick_names(names, width)
    digits = max(len(f"{counts.max():,}") for counts in frames)
    size = min(17, (width - 60 - 8 * max(map(len, down))) / K / (0.7 * max(digits, 2)))
    texts = [[[f"{count:,}" for count in row] for row in counts] for counts in frames]
    colors = np.where(np.eye(K), "good", "bad")
    lift = -9 if cell_names else 0
    marks = kit.table(texts, np.sqrt(shares), color=colors, size=size, bold=True, offset=(0, lift))
    marks[-1].numbers = {
        "true class": np.repeat(names, K),
        "predicted class": np.tile(names, K),
        "count": moving(frames),
    }
    if cell_names:
        centers = [(column, row) for row in range(K) for column in range(K)]
        marks.append(Text(centers, list(cell_names), size=13, offset=(0, 12)))

    def probe(frame: int, x: float, y: float) -> str:
        column, row = np.clip(np.round([x, y]), 0, K - 1).astype(int)
        counts = frames[frame]
        return (
            f"True {names[row]}, predicted {names[column]}: {counts[row, column]:,} of the "
            f"{counts[row].sum():,} in this row, and of the {counts[:, column].sum():,} in this "
            "column."
        )

    x = Axis(-0.5, K - 0.5, "predicted class", ticks=dict(enumerate(across)))
    y = Axis(K - 0.5, -0.5, "true class", ticks=dict(enumerate(down)))
    return Panel(x, y, marks, title=title, width=width, height=height, probe=probe)


def _tick_names(names: Sequence[str], width: float) -> tuple[list[str], list[str]]:
    """Return labels for the rows and the columns. Columns too narrow for names get numbers."""
    short = [shortened(name, _MOST_LETTERS) for name in names]
    longest = max(map(len, short))
    if 7.5 * longest <= (width - 60 - 8 * longest) / len(names) and len(set(short)) == len(names):
        return short, short
    numbers = [str(c + 1) for c in range(len(names))]
    return [f"{name} ({number})" for name, number in zip(short, numbers)], numbers
