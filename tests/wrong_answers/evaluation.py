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


def _leaks(y, folds):
    return [np.mean(y[fold::folds] == np.bincount(y).argmax()) for fold in range(folds)]


def _peeks(y, folds):
    return [np.bincount(y[fold::folds]).max() / len(y[fold::folds]) for fold in range(folds)]


def _cheapest(y_true, candidates, scores, alarm_cost):
    return min(
        candidates,
        key=lambda t: alarm_cost * (1 - y_true)[scores >= t].sum() + y_true[scores < t].sum(),
    )


def _pairs(firsts, seconds):
    signs = [np.sign(a - b) for a in firsts for b in seconds]
    return signs.count(1), signs.count(0), signs.count(-1)


WRONG = {
    "baseline_by_fold": [(_leaks, "leaks"), (_peeks, "from the held-out rows")],
    "cheapest_threshold": [
        (lambda y, scores, cost: _cheapest(y, sorted(scores), scores, 1), "cost the same"),
        (lambda y, scores, cost: _cheapest(y, sorted(scores)[::-1], scores, cost), "the lowest"),
    ],
    "count_pairs": [
        (lambda y, scores: _pairs(scores[y == 0], scores[y == 1]), "swapped"),
        (lambda y, scores: _pairs(scores[y == 1], scores), "same class"),
    ],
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
