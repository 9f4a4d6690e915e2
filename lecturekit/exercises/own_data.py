"""Exercises for lesson 18."""

import numpy as np

from lecturekit.exercises import exercise, task


@exercise(
    cases=[
        (["a", "a", "b"], ["a", "b", "b", "b"]),
        (["x", "z", "z", "y", "z"], ["z", "z", "x", "y", "z", "x", "z", "z"]),
        (["ham", "spam", "spam"], ["ham", "ham"]),
        (["b", "a", "c", "d", "e", "d", "f"], ["d", "b", "d"]),
    ],
    hints=[
        "Find the most common label in `y_train`. Then count how often it occurs in `y_test`.",
        "`max(y_train, key=y_train.count)` is the most common label. Divide its count in `y_test` "
        "by `len(y_test)`.",
    ],
    slips={
        "You chose the label by looking at the test set. Choose it from `y_train`.": (
            "y_train, key=y_train",
            "y_test, key=y_test",
        ),
        "That is the accuracy on the training set. Score the guess on `y_test`.": (
            "y_test.count(guess) / len(y_test)",
            "y_train.count(guess) / len(y_train)",
        ),
        "That is a count. Divide it by the number of test labels.": (" / len(y_test)", ""),
        "`max` alone gives the last label in the alphabet, not the most common one.": (
            lambda y_train, y_test: y_test.count(max(y_train)) / len(y_test)
        ),
    },
)
def baseline_accuracy(y_train: list[str], y_test: list[str]) -> float:
    guess = max(y_train, key=y_train.count)
    return y_test.count(guess) / len(y_test)


@exercise(
    cases=[
        (np.array([1.0, 2, 9]), np.array([np.nan, 20])),
        (np.array([4.0, np.nan, 10, 6, 100]), np.array([1, np.nan, 3, np.nan])),
        (np.array([-3.0, 5]), np.array([7.0, 8])),
        (np.array([1.0, 2, 4]) / 7, np.array([np.nan, 0.5])),
        (np.array([1.0, 1, 1, 5, 9]), np.array([0, np.nan])),
    ],
    hints=[
        "The value to fill in comes from `train` alone, which may have gaps of its own.",
        "`np.where(np.isnan(test), value, test)` puts `value` in the gaps, in a new array.",
    ],
    slips={
        "That is the median of the test rows. Learn it from `train`, as a model would.": (
            "(train)",
            "(test)",
        ),
        "The test rows went into the median, which is a leak. Use `train` alone.": (
            "(train)",
            "([*train, *test])",
        ),
        "That is the mean, which one extreme value can drag far. Use the median.": (
            "nanmedian",
            "nanmean",
        ),
        "`train` has gaps too, and `np.median` then gives nan. Use `np.nanmedian`.": (
            "nanmedian",
            "median",
        ),
        "The gaps are still there. Nothing equals nan, not even nan: use `np.isnan`.": (
            lambda train, test: test
        ),
    },
    keeps=["test"],
)
def fill_gaps(train: np.ndarray, test: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(test), np.nanmedian(train), test)


@exercise(
    cases=[
        (["emma", "emma", "moby"], ["emma", "ball", "emma", "emma"]),
        (["a", "b", "c", "c", "d"], ["c", "e", "e", "f", "a"]),
        (["a"], ["b", "c"]),
        (["a", "b"], ["b", "c", "ab"]),
    ],
    hints=[
        "Go through the test rows, and count those whose group is also among the training rows.",
        "`group in train_groups` is True or False, and `sum` counts each True as 1.",
    ],
    slips={
        "You count each group once. Count rows: a large group weighs more.": (
            lambda train, test: len(set(train) & set(test)) / len(set(test))
        ),
        "You count each shared group once. Count every test row that belongs to one.": (
            lambda train, test: len(set(train) & set(test)) / len(test)
        ),
        "That is the share of the training rows. Go through the test rows.": (
            lambda train, test: np.mean([group in test for group in train])
        ),
        "That is the share of test rows from new groups. Count the others.": (
            lambda train, test: np.mean([group not in train for group in test])
        ),
    },
)
def overlap(train_groups: list[str], test_groups: list[str]) -> float:
    seen = set(train_groups)
    return sum(group in seen for group in test_groups) / len(test_groups)


@task(
    hints=[
        "With steps named `words` and `model`, the grid has the keys `words__lowercase` and "
        "`model__alpha`.",
        'Give the search `cv=GroupKFold(6)`, and its `fit` `groups=books["work"]`. The means are '
        'in `cv_results_["mean_test_score"]`.',
    ],
    slips={
        "Those folds mix the books. Use `cv=GroupKFold(6)`, and give `fit` the groups.": [
            ("GroupKFold(6)", "6"),
            (', groups=books["work"]', ""),
        ],
        "Only `alpha` was tuned. Put the vectorizer's `lowercase` in the grid too.": (
            "False, True",
            "True",
        ),
    },
)
def new_book_accuracy() -> tuple[float, float]:
    from sklearn import naive_bayes
    from sklearn.feature_extraction import text as sklearn_text
    from sklearn.model_selection import GridSearchCV, GroupKFold
    from sklearn.pipeline import Pipeline

    from lecturekit import datasets

    books = datasets.load("authors").query("author in ['Austen', 'Chesterton']")
    reader = Pipeline(
        [("words", sklearn_text.CountVectorizer()), ("model", naive_bayes.MultinomialNB())]
    )
    grid = {"words__lowercase": [False, True], "model__alpha": [0.1, 1]}
    search = GridSearchCV(reader, grid, cv=GroupKFold(6))
    search.fit(books["text"], books["author"], groups=books["work"])
    means = search.cv_results_["mean_test_score"]
    return means.min(), means.max()
