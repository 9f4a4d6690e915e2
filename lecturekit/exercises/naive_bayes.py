"""Exercises for lesson 09."""

import numpy as np

from lecturekit.exercises import exercise, task


@exercise(
    cases=[
        (np.array([0.4, 0.6]), np.array([0.5, 0.25])),
        (np.array([0.01, 0.99]), np.array([0.9, 0.1])),
        (np.array([0.2, 0.3, 0.5]), np.array([0.1, 0.0, 0.3])),
    ],
    hints=[
        "First get the joint probability of each class: prior times likelihood.",
        "P(x) is the sum of the joint probabilities. Divide each of them by it.",
    ],
    slips={
        "These are the joint probabilities. Divide by their sum, P(x), so that they sum to 1.": (
            lambda priors, likelihoods: priors * likelihoods
        ),
        "The priors are missing. Multiply each likelihood by its class's prior first.": (
            lambda priors, likelihoods: likelihoods / likelihoods.sum()
        ),
        "P(x) is the sum of prior × likelihood, not of the likelihoods alone.": (
            lambda priors, likelihoods: priors * likelihoods / likelihoods.sum()
        ),
    },
)
def posterior(priors: np.ndarray, likelihoods: np.ndarray) -> np.ndarray:
    joint = priors * likelihoods
    return joint / joint.sum()


_COUNTS = {"book": 3, "good": 1}
_VOCABULARY = {"book", "free", "good", "now", "win"}


@exercise(
    cases=[
        (["book"], 0.4, _COUNTS, _VOCABULARY, 1),
        (["free", "book", "book"], 0.25, _COUNTS, _VOCABULARY, 0.5),
        (["tulip", "now"], 0.6, {"now": 2, "free": 5}, {"book", "free", "now"}, 2),
        (["free", "win"] * 200, 0.5, _COUNTS, _VOCABULARY, 0.1),
    ],
    hints=[
        "Start from the log of the prior. For each token in the vocabulary, add the log of its "
        "smoothed probability.",
        "`counts.get(token, 0)` is 0 for a word that the class never saw. The denominator is "
        "`sum(counts.values()) + alpha * len(vocabulary)`.",
    ],
    slips={
        "The prior is missing. Start from its log.": ("np.log(prior)", "0"),
        "A token outside the vocabulary is skipped, not smoothed.": ("token in vocabulary", "True"),
        "You skip words that only this class lacks. They count, with 0 + α.": (
            "in vocabulary",
            "in counts",
        ),
        "n is the size of the whole vocabulary, not of this class's words.": (
            "len(vocabulary)",
            "len(counts)",
        ),
        "The total grows by α for every word in the vocabulary, not just once.": (
            " * len(vocabulary)",
            "",
        ),
        "A word that occurs twice counts twice. Loop over all the tokens.": (
            "in tokens",
            "in set(tokens)",
        ),
        "On a long text the product rounds to 0. Add logs instead.": (
            "return result",
            "return np.log(np.exp(result))",
        ),
    },
)
def log_joint_of_tokens(
    tokens: list[str], prior: float, counts: dict[str, int], vocabulary: set[str], alpha: float
) -> float:
    total = sum(counts.values()) + alpha * len(vocabulary)
    result = np.log(prior)
    for token in tokens:
        if token in vocabulary:
            result += np.log((counts.get(token, 0) + alpha) / total)
    return result


@exercise(
    cases=[
        (np.array([1, 0]), np.array([0.5, 0.2])),
        (np.array([0, 3, 1]), np.array([0.1, 0.6, 0.7])),
        (np.array([0, 0, 0]), np.array([1, 2, 4]) / 7),
    ],
    hints=[
        "Every word of the vocabulary gives one factor. What is the chance that it is absent?",
        "`np.where(x > 0, p, 1 - p)` holds the factors, and `np.prod` multiplies them.",
    ],
    slips={
        "The absent words are missing. Each gives the factor 1 − p.": (
            lambda x, p: np.prod(p[x > 0])
        ),
        "That is the multinomial product. Use p once if a word is present, and 1 − p if not.": (
            lambda x, p: np.prod(p**x)
        ),
        "A count can be above 1, and Bernoulli ignores repeats. Use `x > 0`.": (
            lambda x, p: np.prod(p**x * (1 - p) ** (1 - x))
        ),
        "That is the log. Return the probability itself here.": (
            lambda x, p: np.log(np.where(x > 0, p, 1 - p)).sum()
        ),
    },
)
def bernoulli_likelihood(x: np.ndarray, p: np.ndarray) -> float:
    factors = np.where(x > 0, p, 1 - p)
    return float(np.prod(factors))


@exercise(
    cases=[
        (np.array([[2.0, 0], [1, 5]]),),
        (np.array([[1.0, 2, 0], [1, 1, 6]]),),
        (np.array([[0.0, 3], [4, 1], [2, 2]]),),
    ],
    hints=[
        "Which should sum to 1: a word's probabilities over the classes, or a class's over the "
        "words?",
        "Divide each row by its own sum. `sum(axis=1, keepdims=True)` is a column of those sums.",
    ],
    slips={
        "The bug is still there: each word's column sums to 1, but each class's row must.": (
            "axis=1",
            "axis=0",
        ),
        "The row sums are laid across the columns. Add `keepdims=True` to keep them upright.": (
            ", keepdims=True",
            "",
        ),
        "The totals lack the added counts. Sum `padded`, not `counts`.": (
            "padded.sum",
            "counts.sum",
        ),
    },
)
def mended(counts: np.ndarray) -> np.ndarray:
    padded = counts + 1
    return np.log(padded / padded.sum(axis=1, keepdims=True))


@task(
    hints=[
        "A word's evidence for “negative” is its log probability there minus that in “positive”.",
        "`np.argsort(-evidence)[:5]` gives the columns of the five largest, and the vectorizer's "
        "`get_feature_names_out()` gives the word of each column.",
    ],
    slips={
        "Those are the most frequent words of the class. Subtract the other class's row.": (
            "positive - negative",
            "-negative",
        ),
        "Those speak for “positive”. Subtract the other way around.": (
            "positive - negative",
            "negative - positive",
        ),
        "Those are the right words. Put the strongest first.": ("[:5]", "[4::-1]"),
    },
)
def complaints() -> list[str]:
    import numpy as np
    from sklearn import naive_bayes
    from sklearn.feature_extraction import text as sklearn_text

    from lecturekit import datasets

    reviews = datasets.load("product_reviews")
    words = sklearn_text.CountVectorizer()
    model = naive_bayes.MultinomialNB().fit(
        words.fit_transform(reviews["text"]), reviews["sentiment"]
    )
    negative, positive = model.feature_log_prob_
    strongest = np.argsort(positive - negative)[:5]
    return list(words.get_feature_names_out()[strongest])
