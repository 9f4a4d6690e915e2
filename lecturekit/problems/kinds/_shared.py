"""What the kinds of several lessons use."""

import numpy as np

TOPICS = np.array(["art", "health", "sport", "travel"])
WORDS = ["book", "cheap", "free", "meeting", "now", "today"]
NATURAL_LOG = "Use the natural logarithm, ln."


def labels_of(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return true and predicted labels that have this confusion matrix."""
    cells = np.repeat(np.arange(matrix.size), matrix.ravel())
    true, predicted = np.divmod(cells, len(matrix))
    return true, predicted
