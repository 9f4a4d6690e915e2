"""Lessons 10 and 10b: precision, recall, their averages and the ROC curve."""

import numpy as np

from lecturekit import metrics
from lecturekit.problems import (
    Number,
    Problem,
    Random,
    digits,
    given,
    kind,
    need,
    table,
    total,
    worked,
)
from lecturekit.problems.kinds._shared import labels_of


@kind("10", points=3)
def precision_and_recall(rng: Random) -> Problem:
    """Precision, recall and the F-score."""
    (tn, fp), (fn, tp) = matrix = rng.randint([[30, 2], [2, 5]], [[90, 25], [25, 40]])
    y, said = labels_of(matrix)
    P = metrics.precision(y, said)
    R = metrics.recall(y, said)
    accuracy = {"That is the accuracy.": metrics.accuracy(y, said)}
    return Problem(
        "A spam filter has this confusion matrix. Spam is the positive class."
        + table(["", "called not spam", "called spam"], [["not spam", tn, fp], ["spam", fn, tp]]),
        [
            Number("What is its precision?", P, {"That is the recall.": R} | accuracy),
            Number("What is its recall?", R, {"That is the precision.": P} | accuracy),
            Number(
                "What is its F-score?",
                metrics.f_score(y, said),
                {"That is the plain mean. F is 2 P R / (P + R).": (P + R) / 2},
            ),
        ],
        [
            f"Precision divides by all that was called spam: {worked(tp / (given(tp) + fp))}.",
            f"Recall divides by all that is spam: {worked(tp / (given(tp) + fn))}.",
            f"F is 2 TP / (2 TP + FP + FN): {worked(2 * given(tp) / (2 * given(tp) + fp + fn))}.",
        ],
    )


@kind("10", points=3)
def macro_and_micro(rng: Random) -> Problem:
    """Macro and micro averages."""
    matrix = rng.randint(0, 7, (3, 3)) + np.diag(rng.permutation([2, 9, 25]))
    y, said = labels_of(matrix)
    macro, micro = (metrics.recall(y, said, average=how) for how in ("macro", "micro"))
    precision = metrics.precision(y, said, average="macro")
    recalls = [worked(row[c] / total(row)) for c, row in enumerate(matrix)]
    slips = {
        "That is the micro average. Take each class's recall first.": micro,
        "That is the macro precision. Recall divides by a row's sum.": precision,
    }
    return Problem(
        "This confusion matrix has the true classes in its rows."
        + table(["", "called A", "called B", "called C"], zip("ABC", *matrix.T)),
        [
            Number("What is the macro-averaged recall?", macro, slips),
            Number("What is the micro-averaged recall?", micro, {"That is the macro one.": macro}),
        ],
        [
            *(f"The recall of {name} is {recall}." for name, recall in zip("ABC", recalls)),
            f"The macro average is their mean: {worked(total(recalls) / 3)}.",
            f"The micro average pools the counts: {worked(total(matrix.diagonal()) / len(y))}.",
        ],
    )


@kind("10b", points=3)
def roc_point(rng: Random) -> Problem:
    """A point on the ROC curve, and its area."""
    scores = np.sort(rng.choice(range(1, 20), 8, replace=False))[::-1] / 20
    y = rng.permutation([1] * 3 + [0] * 5)
    k = rng.randint(3, 7)  # how many lie above the threshold
    curve = metrics.roc_curve(y, scores)
    area = metrics.roc_auc(y, scores)
    tp = y[:k].sum()
    fp = k - y[:k].sum()
    beaten = [np.sum(y[i:] == 0) for i in np.flatnonzero(y)]  # the negatives below each positive
    need(area > 0.5)
    return Problem(
        "A model gives eight examples these scores."
        + table(["example", *"ABCDEFGH"], [["score", *scores], ["label", *y]])
        + f"The threshold is {digits(scores[k - 1 : k + 1].mean())}, and the label 1 is positive.",
        [
            Number("What is the recall?", curve.recall[k], {"That is the precision.": tp / k}),
            Number(
                "What is the false positive rate?",
                curve.false_positive_rate[k],
                {"Divide by all the negative examples.": fp / k},
            ),
            Number(
                "What is the area under the ROC curve?",
                area,
                {"That is the area above the curve.": 1 - area},
            ),
        ],
        [
            f"The first {k} examples are called positive: {tp} rightly, and {fp} wrongly.",
            f"The recall is {worked(given(tp) / 3)}.",
            f"The false positive rate is {worked(given(fp) / 5)}.",
            "The area is the share of the pairs of a positive and a negative that are in the right "
            "order. There are 3 · 5 pairs. Count the negatives below each positive: "
            f"{worked(total(beaten) / 15)}.",
        ],
    )
