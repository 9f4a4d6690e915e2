"""Exercises for lesson 09."""

from collections.abc import Callable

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


def _faulty(slip: str) -> Callable[..., float]:
    """Return `log_joint_of_tokens` with one thing wrong."""

    def wrong(
        tokens: list[str], prior: float, counts: dict[str, int], vocabulary: set[str], alpha: float
    ) -> float:
        known = {"unknown": tokens, "unseen": counts}.get(slip, vocabulary)
        n = {"own words": len(counts), "once": 1}.get(slip, len(vocabulary))
        words = [word for word in (set(tokens) if slip == "repeats" else tokens) if word in known]
        p = np.array([counts.get(word, 0) + alpha for word in words])
        p = p / (sum(counts.values()) + alpha * n)
        logs = np.log(p.prod()) if slip == "product" else np.log(p).sum()
        return float(logs if slip == "prior" else np.log(prior) + logs)

    return wrong


_COUNTS, _VOCABULARY = {"book": 3, "good": 1}, {"book", "free", "good", "now", "win"}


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
        "The prior is missing. Start from its log.": _faulty("prior"),
        "A token outside the vocabulary is skipped, not smoothed.": _faulty("unknown"),
        "You skip words that only this class lacks. They count, with 0 + α.": _faulty("unseen"),
        "n is the size of the whole vocabulary, not of this class's words.": _faulty("own words"),
        "The total grows by α for every word in the vocabulary, not just once.": _faulty("once"),
        "A word that occurs twice counts twice. Loop over all the tokens.": _faulty("repeats"),
        "On a long text the product rounds to 0. Add logs instead.": _faulty("product"),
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


def _top_words(negative: int, positive: int) -> list[str]:
    """Return the top five by a weighted sum of the two classes' log probabilities."""
    from sklearn import naive_bayes
    from sklearn.feature_extraction import text as sklearn_text

    from lecturekit import datasets

    reviews, words = datasets.load("product_reviews"), sklearn_text.CountVectorizer()
    model = naive_bayes.MultinomialNB().fit(
        words.fit_transform(reviews["text"]), reviews["sentiment"]
    )
    order = np.argsort(np.dot([-negative, -positive], model.feature_log_prob_))
    return list(words.get_feature_names_out()[order[:5]])


@task(
    hints=[
        "A word's evidence for “negative” is its log probability there minus that in “positive”.",
        "`np.argsort(-evidence)[:5]` gives the columns of the five largest, and the vectorizer's "
        "`get_feature_names_out()` gives the word of each column.",
    ],
    slips={
        "Those are the most frequent words of the class. Subtract the other class's row.": (
            lambda: _top_words(1, 0)
        ),
        "Those speak for “positive”. Subtract the other way around.": lambda: _top_words(-1, 1),
        "Those are the right words. Put the strongest first.": lambda: _top_words(1, -1)[::-1],
    },
)
def complaints() -> list[str]:
    import numpy as np
    from sklearn import naive_bayes
    from sklearn.feature_extraction import text as sklearn_text

    from lecturekit import datasets

    reviews, words = datasets.load("product_reviews"), sklearn_text.CountVectorizer()
    model = naive_bayes.MultinomialNB().fit(
        words.fit_transform(reviews["text"]), reviews["sentiment"]
    )
    negative, positive = model.feature_log_prob_
    strongest = np.argsort(positive - negative)[:5]
    return list(words.get_feature_names_out()[strongest])
