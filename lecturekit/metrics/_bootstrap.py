"""Could the difference between two models be the luck of one test set?"""

from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from lecturekit._arguments import check_count
from lecturekit._labels import UnnamedPositiveError, aligned, encoded
from lecturekit._progress import progress
from lecturekit.metrics._scores import accuracy

Metric = Callable[[Any, Any], float]  # of the true labels and a model's answers

_MOST_UNDEFINED = 0.01  # of the resamples: too few to move either end of the interval far


class Comparison(NamedTuple):
    difference: float
    interval: tuple[float, float]
    p_value: float


def paired_bootstrap(
    y: Any, a: Any, b: Any, *, metric: Metric = accuracy, rounds: int = 2000, seed: int | None = 0
) -> Comparison:
    """Return metric(y, a) − metric(y, b), its 95% interval, and a two-sided p-value."""
    check_count("rounds", rounds, least=100, most=1_000_000)
    lead, m = _lead_of(metric, y, a, b)  # lead(rows) is that difference on some of the m rows
    difference = lead(np.arange(m))

    rng = np.random.default_rng(seed)
    resamples = (rng.integers(m, size=m) for _ in progress(range(rounds), "Resampling", "round"))
    leads = _defined([lead(rows) for rows in resamples])
    low, high = np.percentile(leads, [2.5, 97.5]).tolist()

    by_luck = leads - difference  # the same pile, moved to where neither model is better
    as_large = _at_least(np.abs(by_luck), abs(difference))
    p_value = (as_large.sum() + 1) / (len(leads) + 1)  # the real test set counts as one more
    return Comparison(difference, (low, high), float(p_value))


def _lead_of(metric: Metric, y: Any, a: Any, b: Any) -> tuple[Callable[[np.ndarray], float], int]:
    """Return the difference in the metric as a function of row numbers, and how many rows exist."""
    y, a, b = aligned(y=y, a=a, b=b)
    _check_metric(metric, y, a=a, b=b)
    if metric is accuracy:  # a mean over examples, so each one's part is worked out only once
        gains = _is_right(y, a).astype(float) - _is_right(y, b)
        return lambda rows: float(gains[rows].mean()), len(y)

    def lead(rows: np.ndarray) -> float:
        true = y[rows]
        try:
            return float(metric(true, a[rows]) - metric(true, b[rows]))
        except ValueError:  # It worked on all the rows, so this resample lacks a class.
            return np.nan

    return lead, len(y)


def _is_right(y: Any, answers: Any) -> np.ndarray:
    _, true, predicted = encoded(y, answers)
    return true == predicted


def _check_metric(metric: Metric, y: Any, **systems: Any) -> None:
    example = 'metric=lambda y, a: f_score(y, a, positive="spam")'
    if not callable(metric):
        raise ValueError(f"metric must be a function, not {metric!r}. Write, say, {example}.")
    for name, answers in systems.items():
        try:
            value = metric(y, answers)
        except UnnamedPositiveError as error:
            raise ValueError(f"{error} Here, that goes inside the metric: {example}.") from None
        if not isinstance(value, Real):
            raise ValueError(f"metric must return one number, as it does in {example}.")
        if not np.isfinite(float(value)):
            raise ValueError(
                f"The metric is undefined for {name} on this test set, as precision is when "
                "nothing is called positive. Use another, such as f_score or accuracy."
            )


def _at_least(values: np.ndarray, bound: float) -> np.ndarray:
    return values >= bound - 1e-12  # Rounding must not break a tie.


def _defined(leads: list[float]) -> np.ndarray:
    """Return the leads without the few that are undefined, and refuse if they are many."""
    known = np.isfinite(leads)
    lost = np.count_nonzero(~known)
    if lost > _MOST_UNDEFINED * len(leads):
        raise ValueError(
            f"The metric is undefined in {lost:,} of {len(leads):,} resamples, since a class is "
            "rare or is rarely predicted. Test on more examples of it, or use accuracy."
        )
    return np.array(leads)[known]
