"""Exercises for lessons 19 and 19b."""

import numpy as np

from lecturekit.exercises import exercise, task


def _arrays(*words: str) -> tuple[np.ndarray, ...]:
    return tuple(np.array(list(word)) for word in words)


@exercise(
    cases=[
        (np.array([1, 1, 0, 0]), np.array([1, 1, 0, 1]), np.array([0, 0, 0, 0])),
        (np.array([0, 1, 1, 0, 1]), np.array([1, 0, 0, 0, 1]), np.array([0, 1, 0, 0, 1])),
        _arrays("abcabcab", "abbcbaab", "bcacbcca"),
        _arrays("abab", "abba", "abba"),
    ],
    hints=[
        "`a == y` says for each example whether `a` is right. A win needs one model right and "
        "the other wrong.",
        "`np.sum((a == y) & (b != y))` counts the wins of `a`. Return two such counts.",
    ],
    slips={
        "Those are all the right answers. Leave out the examples that both get right.": (
            lambda y, a, b: (np.sum(a == y), np.sum(b == y))
        ),
        "The order is swapped: the wins of `a` come first.": (
            lambda y, a, b: (np.sum((a != y) & (b == y)), np.sum((a == y) & (b != y)))
        ),
        "With three classes, two models can disagree and both be wrong. That is no loss.": (
            lambda y, a, b: (np.sum((a != b) & (a == y)), np.sum((a != b) & (a != y)))
        ),
    },
)
def wins_and_losses(y: np.ndarray, a: np.ndarray, b: np.ndarray) -> tuple[int, int]:
    wins = np.sum((a == y) & (b != y))
    losses = np.sum((a != y) & (b == y))
    return wins, losses


@exercise(
    cases=[(3, 0), (4, 1), (2, 7), (3, 3), (0, 0), (12, 5), (np.int64(159), np.int64(132))],
    hints=[
        "Go through every possible number of heads k, from 0 to n. The lead is then k − (n − k).",
        "Add `comb(n, k) / 2**n` to a total whenever `abs(k - (n - k)) >= abs(wins - losses)`.",
    ],
    slips={
        "That is the chance of exactly this result. Add those that are more uneven, too.": (
            "abs(heads - tails) >= abs(wins - losses)",
            "heads == wins",
        ),
        "You count a lead for one side only. A lead for the other is just as uneven.": (
            "abs(heads - tails) >= abs(wins - losses)",
            "heads >= wins",
        ),
        "A lead of exactly the same size counts too. Compare with `>=`.": (">=", ">"),
        "These counts are numpy's integers, as `np.sum` gives them, and `2**n` overflows those. "
        "Start with `n = int(wins + losses)`.": ("int(wins + losses)", "wins + losses"),
    },
)
def sign_test(wins: int, losses: int) -> float:
    from math import comb

    n = int(wins + losses)  # Python's own integers have room for 2**n, but numpy's do not.
    p_value = 0.0
    for heads in range(n + 1):
        tails = n - heads
        if abs(heads - tails) >= abs(wins - losses):
            p_value += comb(n, heads) / 2**n
    return p_value


_GUESSES = np.random.default_rng(0).integers(3, size=(3, 60))


@exercise(
    cases=[
        (np.array([1, 1, 0, 0, 1]), np.array([1, 1, 0, 1, 1]), np.array([0, 1, 0, 0, 0]), 4, 0),
        (*_arrays("abcabcab", "abbcbaab", "bcacbcca"), 10, 1),
        (*_GUESSES, 3, 7),
        (*_GUESSES, 30, 2),
    ],
    hints=[
        "Make `rng` once. In each round, draw the rows, and note the accuracy of `a` on them minus "
        "that of `b`. The interval comes from the list of these differences.",
        "With `rows = rng.integers(m, size=m)`, the accuracy of `a` is "
        "`np.mean(a[rows] == y[rows])`. End with `np.percentile(differences, [2.5, 97.5])`.",
    ],
    slips={
        "Every round draws the same rows. Make `rng` once, before the loop.": (
            "rng.integers",
            "np.random.default_rng(seed).integers",
        ),
        "Without replacement, a resample is the test set in another order. Use `rng.integers`.": (
            "rng.integers(m, size=m)",
            "rng.permutation(m)",
        ),
        "Each model gets its own rows, which breaks the pairs. Score both on the same rows.": (
            "b[rows] == y[rows]",
            "(b == y)[rng.integers(m, size=m)]",
        ),
        "That is the middle 90%. Cut off 2.5% at each end.": ("2.5, 97.5", "5, 95"),
        "`np.percentile` counts from 0 to 100: use 2.5 and 97.5.": ("2.5, 97.5", "0.025, 0.975"),
        "That is the lead of `b`. Subtract its accuracy from that of `a`.": (
            "accuracy_a - accuracy_b",
            "accuracy_b - accuracy_a",
        ),
    },
)
def bootstrap_interval(
    y: np.ndarray, a: np.ndarray, b: np.ndarray, rounds: int, seed: int
) -> np.ndarray:
    rng = np.random.default_rng(seed)
    m = len(y)
    differences = []
    for _ in range(rounds):
        rows = rng.integers(m, size=m)
        accuracy_a = np.mean(a[rows] == y[rows])
        accuracy_b = np.mean(b[rows] == y[rows])
        differences.append(accuracy_a - accuracy_b)
    return np.percentile(differences, [2.5, 97.5])


@exercise(
    cases=[
        (np.array([0, 1, 1, 0]), np.array([0.1, 0.8, 0.9, 0.7]), 2),
        (np.array([1, 0, 0, 1, 0]), np.array([0.05, 0.15, 0.92, 0.96, 0.85]), 5),
        (np.array([0, 1, 0, 1, 1, 0, 1]), np.array([0.21, 0.3, 0.41, 0.62, 0.7, 0.99, 0.57]), 3),
        (np.array([1, 0, 1, 0, 0, 1]), np.array([0.113, 0.27, 0.36, 0.444, 0.68, 0.81]), 4),
    ],
    hints=[
        "`(p * bins).astype(int)` gives each example's bin. Go through the bins that occur.",
        "With `rows = bin_of == number`, the gap is `abs(y[rows].mean() - p[rows].mean())`, and "
        "`rows.mean()` is the bin's share of the examples. Add up their products.",
    ],
    slips={
        "Every bin counts alike in yours. Weight each by its share of the examples.": (
            "rows.mean() *",
            "1 / len(set(bin_of)) *",
        ),
        "Gaps above and below the diagonal cancel in yours. Take `abs` of each bin's gap.": (
            lambda y, p, bins: abs(np.mean(y - p))
        ),
        "That compares single examples. Take the means within each bin first, then their gap.": (
            lambda y, p, bins: np.abs(y - p).mean()
        ),
    },
)
def calibration_error(y: np.ndarray, p: np.ndarray, bins: int) -> float:
    bin_of = (p * bins).astype(int)
    error = 0.0
    for number in np.unique(bin_of):
        rows = bin_of == number
        error += rows.mean() * abs(y[rows].mean() - p[rows].mean())
    return error


@exercise(
    cases=[
        (np.array([0.9]), 0, 0.5),
        (np.array([0.1, 0.5, 0.99]), 0, 1),
        (np.array([0.2, 0.5, 0.7, 0.999]), -1, 0.25),
        (np.array([0.03, 0.6]), 0.4, 2),
    ],
    hints=[
        "There are three steps: from p to the score z, from z to a new score, and from that back "
        "to a probability. `np.log` and `np.exp` work on whole arrays.",
        "`z = np.log(p / (1 - p))`, and the sigmoid of a score `s` is `1 / (1 + np.exp(-s))`.",
    ],
    slips={
        "You scale the probability itself. Turn it into log odds first.": (
            "np.log(p / (1 - p))",
            "p",
        ),
        "That is the log of p. The score is the log of the odds, p / (1 − p).": (
            "np.log(p / (1 - p))",
            "np.log(p)",
        ),
        "The bias `w0` is missing from the new score.": ("w0 + w1 * z", "w1 * z"),
        "Those are the new scores. Put them through the sigmoid.": (
            "1 / (1 + np.exp(-score))",
            "score",
        ),
    },
)
def platt_scaled(p: np.ndarray, w0: float, w1: float) -> np.ndarray:
    z = np.log(p / (1 - p))
    score = w0 + w1 * z
    return 1 / (1 + np.exp(-score))


@task(
    hints=[
        "`make_pipeline(CountVectorizer(ngram_range=(1, 2)), MultinomialNB())` takes raw text. "
        "Fit it on the training reviews and predict the test reviews, then do so without bigrams.",
        "`metrics.paired_bootstrap(y, a, b).interval` is the interval for the lead of `a`.",
    ],
    slips={
        "That is the lead of the single words. Give the answers with bigrams first.": (
            "bigrams, words).interval",
            "words, bigrams).interval",
        ),
        "Your model has bigrams alone. Keep the single words too: `ngram_range=(1, 2)`.": (
            "(1, 2)",
            "(2, 2)",
        ),
    },
)
def bigram_lead() -> tuple[float, float]:
    from sklearn import naive_bayes
    from sklearn.feature_extraction import text as sklearn_text
    from sklearn.model_selection import train_test_split
    from sklearn.pipeline import make_pipeline

    from lecturekit import datasets, metrics

    train, test = train_test_split(datasets.load("product_reviews"), random_state=0)
    answers = []
    for lengths in [(1, 2), (1, 1)]:
        counter = sklearn_text.CountVectorizer(ngram_range=lengths)
        model = make_pipeline(counter, naive_bayes.MultinomialNB())
        answers.append(model.fit(train["text"], train["sentiment"]).predict(test["text"]))
    bigrams, words = answers
    return metrics.paired_bootstrap(test["sentiment"], bigrams, words).interval


@task(
    hints=[
        "`predict_proba(X).max(axis=1)` is the probability of each predicted class.",
        "`sure = confidence > 0.9` is a mask. Take the mean of `confidence[sure]`, and that of "
        "`(predicted == y)[sure]`.",
    ],
    slips={
        "Those are the sure positives only. Take the larger of each review's two probabilities.": (
            ".max(axis=1)",
            "[:, 1]",
        ),
        "Those are the means over all reviews. Keep only those above 0.9.": ("> 0.9", "> 0"),
        "You count the words. Use presence features: `binary=True`.": (
            "binary=True",
            "binary=False",
        ),
    },
)
def sure_answers() -> list[float]:
    from sklearn import naive_bayes
    from sklearn.feature_extraction import text as sklearn_text
    from sklearn.model_selection import train_test_split
    from sklearn.pipeline import make_pipeline

    from lecturekit import datasets

    train, test = train_test_split(datasets.load("product_reviews"), random_state=0)
    model = make_pipeline(sklearn_text.CountVectorizer(binary=True), naive_bayes.MultinomialNB())
    model.fit(train["text"], train["sentiment"])
    confidence = model.predict_proba(test["text"]).max(axis=1)
    right = model.predict(test["text"]) == test["sentiment"]
    sure = confidence > 0.9
    return [confidence[sure].mean(), right[sure].mean()]
