"""How far two sets of labels agree."""

from typing import Any

from lecturekit.metrics._scores import confusion_matrix, share


def cohen_kappa(a: Any, b: Any) -> float:
    """Return the agreement beyond chance: 1 if it is perfect, and 0 if chance would give as much.

    It is NaN if both give one and the same label to everything.

    >>> cohen_kappa([1, 1, 0, 0], [1, 0, 0, 0])
    0.5
    """
    counts = confusion_matrix(a, b).to_numpy()
    shares = counts / counts.sum()
    observed = shares.trace()
    by_chance = shares.sum(axis=1) @ shares.sum(axis=0)  # if each labeled blindly, at their rates
    return float(share(observed - by_chance, 1 - by_chance))
