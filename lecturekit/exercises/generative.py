"""Exercises for lesson 12."""

import numpy as np

from lecturekit.exercises import exercise, task
from lecturekit.exercises._checker.deferred import deferred

sigmoid = deferred("lecturekit.models.logistic:sigmoid")

_WORDS = {"a": 0.5, "fine": 0.3, "film": 0.2}


@exercise(
    cases=[
        (_WORDS, [0.1, 0.6, 0.9]),
        (_WORDS, [0.95, 0.25, 0.4, 0.75]),
        ({"so": 0.125, "very": 0.125, "dull": 0.75}, [0.2, 0.05, 0.7, 0.3]),
        (_WORDS, []),
        ({"never": 0.0, "always": 1.0}, [0.001, 0.5]),
    ],
    hints=[
        "For each draw, go through the words and keep a running total of their probabilities.",
        "Start `total` at 0 for each draw. Add each `p` of `p_word.items()`; once "
        "`draw < total`, append that word and `break`.",
    ],
    slips={
        "That is always the likeliest word. Let each draw choose, so that rare words get a turn.": (
            lambda p, draws: [max(p, key=p.get) for _ in draws]
        ),
        "That gives every word an equal stretch. A word's stretch is as long as its probability.": (
            lambda p, draws: [list(p)[int(draw * len(p))] for draw in draws]
        ),
        "Compare the draw with the running total of the probabilities, not with a single one.": (
            lambda p, draws: [w for d in draws for w in [w for w in p if d < p[w]][:1]]
        ),
        "Each draw gives one word. Leave the inner loop with `break` once you have found it.": (
            lambda p, draws: [
                w for d in draws for w, total in zip(p, np.cumsum([*p.values()])) if d < total
            ]
        ),
    },
)
def write_text(p_word: dict[str, float], draws: list[float]) -> list[str]:
    words = []
    for draw in draws:
        total = 0.0
        for word, p in p_word.items():
            total += p
            if draw < total:
                words.append(word)
                break
    return words


@exercise(
    cases=[
        (np.array([0.4, 0.6]), np.array([[0.5, 0.5], [0.25, 0.75]])),
        (np.array([0.9, 0.1]), np.array([[0.2, 0.3, 0.5], [0.6, 0.3, 0.1]])),
    ],
    hints=[
        "Every weight is the log of a ratio: class 1's probability over class 0's.",
        "The bias is `np.log(priors[1] / priors[0])`. Do the same with `P[1]` and `P[0]`, and "
        "join them as `[bias, *weights]`.",
    ],
    slips={
        "The bias is a difference of the priors' logs, not of the priors themselves.": (
            lambda priors, P: np.r_[priors[1] - priors[0], np.log(P[1] / P[0])]
        ),
        "The ratios are upside down. Class 1 goes on top.": (
            lambda priors, P: np.log(np.r_[priors[0] / priors[1], P[0] / P[1]])
        ),
        "The bias is missing. It comes first, and is made from the priors.": (
            lambda priors, P: np.log(P[1] / P[0])
        ),
        "Those are the ratios. The weights are their logs.": (
            lambda priors, P: np.r_[priors[1] / priors[0], P[1] / P[0]]
        ),
    },
)
def bayes_weights(priors: np.ndarray, P: np.ndarray) -> np.ndarray:
    bias = np.log(priors[1] / priors[0])
    return np.array([bias, *np.log(P[1] / P[0])])


@exercise(
    cases=[(0.5, 3.0, 2), (0.2, 2.0, 1), (0.2, 2.0, 5), (0.9, 0.5, 4)],
    hints=[
        "Work in odds, p / (1 − p). Naive Bayes multiplies them by the ratio once per column.",
        "`odds = prior / (1 - prior) * ratio**columns`, and p is `odds / (1 + odds)`.",
    ],
    slips={
        "Each column multiplies the odds again, so raise the ratio to a power.": (
            lambda prior, ratio, n: sigmoid(np.log(prior / (1 - prior) * ratio * n))
        ),
        "Those are the odds. Turn them into a probability: odds / (1 + odds).": (
            lambda prior, ratio, n: prior / (1 - prior) * ratio**n
        ),
        "The prior is missing. Start from its odds.": (
            lambda prior, ratio, n: sigmoid(n * np.log(ratio))
        ),
        "That counts the word once, which would be wise. Naive Bayes counts every column.": (
            lambda prior, ratio, n: sigmoid(np.log(prior / (1 - prior) * ratio))
        ),
    },
)
def double_counted(prior: float, ratio: float, columns: int) -> float:
    odds = prior / (1 - prior) * ratio**columns
    return odds / (1 + odds)


@task(
    hints=[
        "Join the vectorizer and the model with `make_pipeline`, and fit it on the training texts.",
        "`predict_proba` gives a row of two probabilities for each review, and `.max(axis=1)` "
        "takes the larger in each row.",
    ],
    slips={
        "That is the mean probability of one class. Take the larger of the two in each row.": (
            ".max(axis=1)",
            "[:, 1]",
        ),
        "Those are the training reviews. Measure on the held-out ones.": (
            "    confidence =",
            "    test = train\n    confidence =",
        ),
        "Those are single words. Add the bigrams, with `ngram_range=(1, 2)`.": ("(1, 2)", "(1, 1)"),
    },
)
def confidence_and_accuracy() -> tuple[float, float]:
    from sklearn import naive_bayes
    from sklearn.feature_extraction import text as sklearn_text
    from sklearn.model_selection import train_test_split
    from sklearn.pipeline import make_pipeline

    from lecturekit import datasets

    train, test = train_test_split(datasets.load("product_reviews"), random_state=0)
    model = make_pipeline(
        sklearn_text.CountVectorizer(ngram_range=(1, 2)), naive_bayes.MultinomialNB()
    )
    model.fit(train["text"], train["sentiment"])
    confidence = model.predict_proba(test["text"]).max(axis=1)
    return confidence.mean(), model.score(test["text"], test["sentiment"])
