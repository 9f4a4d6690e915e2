"""Exercises for lessons 10 and 10b."""

from typing import Any

import numpy as np

from lecturekit.exercises import exercise, task


def _labels(*texts: str) -> tuple[np.ndarray, ...]:
    return tuple(np.array([int(digit) for digit in text]) for text in texts)


@exercise(
    cases=[
        _labels("11100", "10010"),
        _labels("1100000", "1111100"),
        _labels("10111", "00100"),
        _labels("110000", "101100"),
    ],
    hints=[
        "Count TP first. Precision divides it by the number of predicted 1s, and recall by the "
        "number of true 1s.",
        "`np.sum((y_true == 1) & (y_predicted == 1))` is TP. Return both ratios, with a comma "
        "between them.",
    ],
    slips={
        "The two are swapped. Precision divides by the predicted positives, recall by the true.": (
            "    tp =",
            "    y_true, y_predicted = y_predicted, y_true\n    tp =",
        ),
        "You count every correct answer. TP counts only those where both labels are 1.": (
            lambda y, guess: (np.sum(y == guess) / guess.sum(), np.sum(y == guess) / y.sum())
        ),
        "These are the scores of class 0. The positive class is 1.": (
            "    tp =",
            "    y_true, y_predicted = 1 - y_true, 1 - y_predicted\n    tp =",
        ),
    },
)
def precision_and_recall(y_true: np.ndarray, y_predicted: np.ndarray) -> tuple[float, float]:
    tp = np.sum((y_true == 1) & (y_predicted == 1))
    return tp / np.sum(y_predicted == 1), tp / np.sum(y_true == 1)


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
            "np.mean(2 * tp / (2 * tp + fp + fn))",
            "2 / (1 / np.mean(tp / (tp + fp)) + 1 / np.mean(tp / (tp + fn)))",
        ),
        "You weight the classes by their sizes. In a macro average each counts the same.": [
            ("np.mean", "np.average"),
            ("fn))", "fn), weights=tp + fn)"),
        ],
        "The factor 2 is missing from the top of the fraction.": ("2 * tp /", "tp /"),
        "Those are the F-scores of the classes. Now return their mean.": ("np.mean", ""),
    },
)
def macro_f(matrix: np.ndarray) -> float:
    tp = matrix.diagonal()
    fp, fn = matrix.sum(axis=0) - tp, matrix.sum(axis=1) - tp
    return np.mean(2 * tp / (2 * tp + fp + fn))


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
            "y_true[scores >= t].mean()",
            "min(y_true[scores >= u].mean() for u in scores[scores >= t])",
        ),
    },
)
def lowest_threshold(y_true: np.ndarray, scores: np.ndarray, wanted: float) -> float:
    return min(t for t in scores if y_true[scores >= t].mean() >= wanted)


@exercise(
    cases=[
        (*_labels("110100"), 2),
        (*_labels("110100100"), 3),
        (*_labels("1101101001"), 4),
        (*_labels("1011010"), 3),
        (*_labels("11101010100"), 2),
    ],
    hints=[
        "In each round, mark the held-out rows. Choose the label from all the others, and "
        "compare it with the held-out labels.",
        "`held_out = np.arange(len(y)) % folds == fold` marks them, and `y[~held_out]` holds the "
        "training labels. Their mean is above 0.5 when 1 is more common.",
    ],
    slips={
        "You choose the label from the held-out rows. Learn it from the other folds.": (
            "y[~held_out]",
            "y[held_out]",
        ),
        "You choose the label from all rows, so the held-out fold leaks into training.": (
            "y[~held_out]",
            "y",
        ),
        "In a tie the baseline predicts 0.": ("> 0.5", ">= 0.5"),
        "You cut the rows into blocks. Deal them out: row `i` goes to fold `i % folds`.": (
            "np.arange(len(y)) % folds",
            "np.sort(np.arange(len(y)) % folds)",
        ),
    },
)
def baseline_by_fold(y: np.ndarray, folds: int) -> list[float]:
    accuracies = []
    for fold in range(folds):
        held_out = np.arange(len(y)) % folds == fold
        guess = 1 if y[~held_out].mean() > 0.5 else 0
        accuracies.append(np.mean(y[held_out] == guess))
    return accuracies


_RANKED = (*_labels("10110100"), np.array([9, 8, 7, 6, 5, 4, 3, 2]) / 11)


@exercise(
    cases=[
        (*_labels("10110"), np.array([0.9, 0.8, 0.6, 0.4, 0.1]), 5),
        (*_RANKED, 1),
        (*_RANKED, 1.5),
        (*_RANKED, 2.5),
        (*_labels("010011"), np.array([0.5, 0.2, 0.4, 0.1, 0.9, 0.5]), 0.25),
        (*_labels("0110"), np.array([0.5, 0.5, 0.8, 0.2]), 3),
    ],
    hints=[
        "Try each score as the threshold `t`. Count its false alarms and its misses.",
        "The false alarms are `np.sum((scores >= t) & (y_true == 0))`. Collect the costs of "
        "`sorted(scores)` in a list: `np.argmin` gives the position of the first smallest.",
    ],
    slips={
        "Both mistakes cost the same in yours. Multiply the false alarms by `alarm_cost`.": (
            "alarm_cost * ",
            "",
        ),
        "The costs are swapped. A false alarm is a 0 that is called positive.": (
            "alarm_cost * false_alarms + ",
            "false_alarms + alarm_cost * ",
        ),
        "Among equally cheap thresholds, take the lowest.": (
            "sorted(scores)",
            "sorted(scores)[::-1]",
        ),
    },
)
def cheapest_threshold(y_true: np.ndarray, scores: np.ndarray, alarm_cost: float) -> float:
    thresholds = sorted(scores)
    costs = []
    for t in thresholds:
        false_alarms = np.sum((scores >= t) & (y_true == 0))
        misses = np.sum((scores < t) & (y_true == 1))
        costs.append(alarm_cost * false_alarms + misses)
    return thresholds[np.argmin(costs)]


@exercise(
    cases=[
        (*_labels("10110"), np.array([0.9, 0.8, 0.6, 0.4, 0.1])),
        (*_labels("0110"), np.array([0.5, 0.5, 0.8, 0.2])),
        (*_labels("010011"), np.array([0.5, 0.2, 0.5, 0.7, 0.9, 0.5])),
        (*_labels("1100"), np.array([0.7, 0.7, 0.4, 0.9])),
    ],
    hints=[
        "`scores[y_true == 1]` holds the positives' scores. Compare each with every negative's.",
        "Use one loop inside another, and three counts. They add up to positives × negatives.",
    ],
    slips={
        "Higher and lower are swapped. First count the pairs that the positive wins.": (
            "(a, b) for",
            "(b, a) for",
        ),
        "You pair each positive with only one negative. Compare it with all of them.": (
            "a in scores[y_true == 1] for b in scores[y_true == 0]",
            "a, b in zip(scores[y_true == 1], scores[y_true == 0])",
        ),
        "You pair examples of the same class too. Take one positive and one negative.": (
            "scores[y_true == 0]",
            "scores",
        ),
    },
)
def count_pairs(y_true: np.ndarray, scores: np.ndarray) -> tuple[int, int, int]:
    pairs = [(a, b) for a in scores[y_true == 1] for b in scores[y_true == 0]]
    higher = sum(a > b for a, b in pairs)
    lower = sum(a < b for a, b in pairs)
    return higher, len(pairs) - higher - lower, lower


@exercise(
    cases=[
        (np.array([3, 0, 4, 1, 5, 2]), 0, 3),
        (np.array([2, 4, 0, 6, 1, 5, 3]), 1, 2),
        (np.array([7, 2, 5, 0, 3, 6, 1, 4]), 2, 4),
    ],
    hints=[
        "No row may be both held out and trained on. Does `np.delete` take values, or positions?",
        "`np.isin(rows, held_out)` marks the held-out rows, and `~` turns the marks around.",
    ],
    slips={
        "The bug is still there: `np.delete` takes positions, and `held_out` holds row numbers.": (
            "rows[~np.isin(rows, held_out)]",
            "np.delete(rows, held_out)",
        ),
        "You train on the held-out rows alone. Train on all the others.": ("~np.isin", "np.isin"),
        "You train on every row, so the held-out ones leak into training.": (
            "rows[~np.isin(rows, held_out)]",
            "rows",
        ),
    },
)
def mended_split(rows: np.ndarray, fold: int, folds: int) -> tuple[np.ndarray, np.ndarray]:
    held_out = rows[fold::folds]
    training = rows[~np.isin(rows, held_out)]
    return np.sort(training), np.sort(held_out)


@exercise(
    cases=[
        (*_labels("10110"), np.array([0.9, 0.8, 0.6, 0.4, 0.1]), 0.6),
        (*_RANKED, 0.5),
        (*_RANKED, 0),
        (*_labels("0100010"), np.array([0.5, 0.2, 0.4, 0.1, 0.9, 0.5, 0.3]), 0.5),
    ],
    hints=[
        "Each rate of the ROC curve is a share of one true class. Which class for false alarms?",
        "Recall divides by `np.sum(y_true == 1)`. Do the same for the other class.",
    ],
    slips={
        "The bug is still there: you divide the false alarms by all that is flagged.": (
            "fp / np.sum(y_true == 0)",
            "fp / np.sum(called)",
        ),
        "You divide the false alarms by all the examples. Divide by the negative ones.": (
            "fp / np.sum(y_true == 0)",
            "fp / len(y_true)",
        ),
    },
)
def mended_point(y_true: np.ndarray, scores: np.ndarray, threshold: float) -> tuple[float, float]:
    called = scores >= threshold
    tp = np.sum(called & (y_true == 1))
    fp = np.sum(called & (y_true == 0))
    return fp / np.sum(y_true == 0), tp / np.sum(y_true == 1)


@task(
    hints=[
        "Make two pipelines that differ only in `ngram_range`, and give both the same `cv=folds`.",
        "`cross_val_score` measures accuracy if you leave out `scoring`. Subtract its two arrays, "
        "and pass the result to `ax.bar`.",
    ],
    slips={
        "The sign is flipped. Subtract the accuracy without bigrams from that with them.": (
            "[2] - accuracy[1]",
            "[1] - accuracy[2]",
        ),
        "Those are bigrams alone. `ngram_range=(1, 2)` keeps the single words too.": (
            "(1, n)",
            "(n, n)",
        ),
    },
    tolerance=1e-4,
)
def bigram_gains() -> Any:
    import matplotlib.pyplot as plt
    from sklearn import naive_bayes
    from sklearn.feature_extraction import text as sklearn_text
    from sklearn.model_selection import StratifiedKFold, cross_val_score
    from sklearn.pipeline import make_pipeline

    from lecturekit import datasets

    reviews = datasets.load("product_reviews")
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    accuracy = {}
    for n in [1, 2]:
        model = make_pipeline(
            sklearn_text.CountVectorizer(ngram_range=(1, n)), naive_bayes.MultinomialNB()
        )
        accuracy[n] = cross_val_score(model, reviews["text"], reviews["sentiment"], cv=folds)
    _, ax = plt.subplots()
    ax.bar([1, 2, 3, 4, 5], accuracy[2] - accuracy[1])
    ax.set(xlabel="fold", ylabel="gain in accuracy from bigrams")
    return ax


@task(
    hints=[
        'The scores are column 1 of `predict_proba`, and `is_positive` is `… == "positive"`.',
        "Pass the first two results of `roc_curve` to `ax.plot`, in that order.",
    ],
    slips={
        "That is the curve of the training part. Use the held-out part.": (
            "    scores =",
            "    held_out = learn\n    scores =",
        ),
        "Column 0 is the probability of “negative”. Use column 1.": ("[:, 1]", "[:, 0]"),
        "Predicted labels give only one corner. Use the probabilities.": ("[:, 1]", "[:, 1] > 0.5"),
    },
)
def film_roc() -> Any:
    import matplotlib.pyplot as plt
    from sklearn import naive_bayes
    from sklearn.feature_extraction import text as sklearn_text
    from sklearn.metrics import roc_curve
    from sklearn.model_selection import train_test_split
    from sklearn.pipeline import make_pipeline

    from lecturekit import datasets

    learn, held_out = train_test_split(datasets.load("film_reviews"), random_state=0)
    model = make_pipeline(sklearn_text.CountVectorizer(), naive_bayes.MultinomialNB()).fit(
        learn["text"], learn["sentiment"]
    )
    scores = model.predict_proba(held_out["text"])[:, 1]
    false_positive_rate, recall, _ = roc_curve(held_out["sentiment"] == "positive", scores)
    _, ax = plt.subplots()
    ax.plot(false_positive_rate, recall)
    ax.set(xlabel="false positive rate", ylabel="recall")
    return ax
