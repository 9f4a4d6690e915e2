"""The confusion matrix of any classifier's predictions."""

from typing import Any

import numpy as np

from lecturekit.metrics import confusion_matrix
from lecturekit.scene import Scene
from lecturekit.views._parts.matrix import matrix_panel
from lecturekit.views.words import counted


def confusion_scene(y_true: Any, y_predicted: Any, *, classes: Any = None) -> Scene:
    """Show the counts, true classes in rows. A click gives a cell's share of its row and column."""
    matrix = confusion_matrix(y_true, y_predicted, classes=classes)
    counts = matrix.to_numpy()
    names = [str(name) for name in matrix.index]
    right = counts.trace()
    total = counts.sum()
    caption = f"{right:,} of {total:,} are on the diagonal: accuracy {right / total:.3f}."
    mistakes = counts - np.diag(counts.diagonal())
    if mistakes.any():
        row, column = np.unravel_index(mistakes.argmax(), counts.shape)
        times = counted(mistakes.max(), "time")
        caption += f" Most frequent mistake: {names[row]} called {names[column]}, {times}."
    width, height = min(880, 260 + 75 * len(names)), min(760, 220 + 35 * len(names))
    return Scene([matrix_panel([counts], names, width=width, height=height)], [caption])
