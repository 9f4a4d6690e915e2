import numpy as np


def _swapped(y_true, y_predicted):
    both = (y_true * y_predicted).sum()
    return both / y_true.sum(), both / y_predicted.sum()


def _all_correct(y_true, y_predicted):
    right = sum(a == b for a, b in zip(y_true, y_predicted))
    return [right / sum(y_predicted), right / sum(y_true)]


def _combined_means(matrix):
    p = np.mean([matrix[c, c] / matrix[:, c].sum() for c in range(len(matrix))])
    r = np.mean([matrix[c, c] / matrix[c].sum() for c in range(len(matrix))])
    return 2 / (1 / p + 1 / r)


def _gives_up(y_true, scores, wanted):
    best = None
    for t in sorted(scores, reverse=True):
        if y_true[scores >= t].mean() < wanted:
            break
        best = t
    return best


WRONG = {
    "precision_and_recall": [(_swapped, "swapped"), (_all_correct, "every correct answer")],
    "macro_f": [
        (_combined_means, "Average the F-scores"),
        (lambda matrix: np.diag(matrix).sum() / matrix.sum(), "micro"),
    ],
    "lowest_threshold": [
        (_gives_up, "rise again"),
        (lambda y_true, scores, wanted: scores.max(), "highest"),
    ],
}

EQUIVALENT = {
    "macro_f": dict.fromkeys(
        [
            "fn, fp = (matrix.sum(axis=0) - tp, matrix.sum(axis=1) - tp)",
            "fp, fn = (matrix.sum(axis=1) - tp, matrix.sum(axis=0) - tp)",
        ],
        "Only the sum FP + FN is used.",
    )
}
