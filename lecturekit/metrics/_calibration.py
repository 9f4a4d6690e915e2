"""Does a probability of 0.9 come true nine times in ten?"""

from typing import Any, NamedTuple

import numpy as np

from lecturekit._arguments import check_count
from lecturekit._labels import checked_probabilities


class Calibration(NamedTuple):
    share_positive: np.ndarray
    mean_probability: np.ndarray
    counts: np.ndarray


def calibration_curve(
    y_true: Any, probabilities: Any, *, bins: int = 10, positive: Any = None
) -> Calibration:
    """Return the share of positives, the mean probability and the size of each bin in use."""
    check_count("bins", bins, most=1000)
    is_positive, p = checked_probabilities(y_true, probabilities, positive)
    edges = np.linspace(0, 1, bins + 1)
    bin_of = np.searchsorted(edges[1:-1], p)  # a p on an edge goes to the lower bin
    members = [bin_of == number for number in np.unique(bin_of)]
    return Calibration(
        share_positive=np.array([is_positive[rows].mean() for rows in members]),
        mean_probability=np.array([p[rows].mean() for rows in members]),
        counts=np.array([rows.sum() for rows in members]),
    )
