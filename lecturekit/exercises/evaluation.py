"""Exercises for lesson 10."""

import numpy as np

from lecturekit.exercises import exercise
from lecturekit.exercises._checker.deferred import deferred

_precision = deferred("lecturekit.metrics:precision")
_precision_recall_curve = deferred("lecturekit.metrics:precision_recall_curve")
_recall = deferred("lecturekit.metrics:recall")


def _labels(*texts: str) -> tuple[np.ndarray, ...]:
    return tuple(np.array([int(digit) for digit in text]) for text in texts)


@exercise(
    cases=[_labels("11100", "10010"), _labels("1100000", "1111100"), _labels("10111", "00100")],
    hints=[
        "Count TP first. Precision divides it by the number of predicted 1s, and recall by the "
        "number of true 1s.",
        "`np.sum((y_true == 1) & (y_predicted == 1))` is TP. Return both ratios, with a comma "
        "between them.",
    ],
    slips={
        "The two are swapped. Precision divides by the predicted positives, recall by the true.": (
            lambda y, guess: (_recall(y, guess), _precision(y, guess))
        ),
        "You count every correct answer. TP counts only those where both labels are 1.": (
            lambda y, guess: (np.sum(y == guess) / guess.sum(), np.sum(y == guess) / y.sum())
        ),
        "These are the scores of class 0. The positive class is 1.": (
            lambda y, guess: (_precision(1 - y, 1 - guess), _recall(1 - y, 1 - guess))
        ),
    },
)
def precision_and_recall(y_true: np.ndarray, y_predicted: np.ndarray) -> tuple[float, float]:
    tp = np.sum((y_true == 1) & (y_predicted == 1))
    return tp / np.sum(y_predicted == 1), tp / np.sum(y_true == 1)


def _f_of_means(matrix: np.ndarray) -> float:
    p, r = (np.mean(matrix.diagonal() / matrix.sum(axis=axis)) for axis in (0, 1))
    return float(2 * p * r / (p + r))


def _each_f(matrix: np.ndarray) -> np.ndarray:
    return 2 * matrix.diagonal() / (matrix.sum(axis=0) + matrix.sum(axis=1))


@exercise(
    cases=[
        (np.array([[8, 2], [1, 1]]),),
        (np.array([[10, 2, 0], [3, 12, 7], [4, 8, 7]]),),
        (np.array([[50, 0, 1, 0], [4, 2, 0, 0], [3, 1, 5, 0], [2, 0, 2, 1]]),),
    ],
    hints=[
        "Work out one F-score for each class, then take their mean. TP is on the diagonal.",
        "A class's row sums to TP + FN and its column to TP + FP. Together they are the "
        "denominator, 2TP + FP + FN. Use `matrix.diagonal()` and `matrix.sum(axis=…)`.",
    ],
    slips={
        "That is the micro average, which equals the accuracy. Score each class by itself first.": (
            lambda matrix: matrix.trace() / matrix.sum()
        ),
        "You average precision and recall first, then combine. Average the F-scores instead.": (
            _f_of_means
        ),
        "You weight the classes by their sizes. In a macro average each counts the same.": (
            lambda matrix: np.average(_each_f(matrix), weights=matrix.sum(axis=1))
        ),
        "The factor 2 is missing from the top of the fraction.": (
            lambda matrix: _each_f(matrix).mean() / 2
        ),
        "Those are the F-scores of the classes. Now return their mean.": _each_f,
    },
)
def macro_f(matrix: np.ndarray) -> float:
    tp = matrix.diagonal()
    fp, fn = matrix.sum(axis=0) - tp, matrix.sum(axis=1) - tp
    return np.mean(2 * tp / (2 * tp + fp + fn))


def _before_first_dip(y: np.ndarray, scores: np.ndarray, wanted: float) -> float:
    precision, _, thresholds = _precision_recall_curve(y, scores)
    return float(thresholds[np.minimum.accumulate(precision) >= wanted].min())


@exercise(
    cases=[
        (*_labels("1100"), np.array([0.9, 0.7, 0.4, 0.2]), 0.9),
        (*_labels("011010"), np.array([0.8, 0.6, 0.9, 0.1, 0.7, 0.3]), 0.7),
        (*_labels("11001"), np.array([0.9, 0.5, 0.5, 0.5, 0.8]), 0.7),
        (*_labels("0101"), np.array([0.2, 0.4, 0.6, 0.8]), 0.5),
        (*_labels("0101"), np.array([1, 5, 2, 3]) / 7, 1.0),
    ],
    hints=[
        "Try each score as the threshold `t`, lowest first. Stop at the first that is good enough.",
        "`y_true[scores >= t]` holds the labels of everything called positive, so its mean is "
        "the precision.",
    ],
    slips={
        "That is the highest such threshold. The lowest one finds more of the positives.": (
            lambda y, scores, wanted: max(t for t in scores if y[scores >= t].mean() >= wanted)
        ),
        "A score equal to the threshold counts as positive: use `>=`, not `>`.": (
            lambda y, scores, wanted: next(
                t for t in sorted(scores) if y[scores > t].mean() >= wanted
            )
        ),
        "A precision of exactly `wanted` is enough: compare with `>=`.": (
            lambda y, scores, wanted: min(t for t in scores if y[scores >= t].mean() > wanted)
        ),
        "You stop at the first dip, but precision can rise again at a lower threshold.": (
            _before_first_dip
        ),
    },
)
def lowest_threshold(y_true: np.ndarray, scores: np.ndarray, wanted: float) -> float:
    return min(t for t in scores if y_true[scores >= t].mean() >= wanted)
