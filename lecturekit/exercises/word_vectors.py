"""Exercises for lesson 20."""

from typing import Any

import numpy as np

from lecturekit.exercises import exercise, task


@exercise(
    cases=[
        (["very", "small", "screen"], 1),
        (["the", "ink", "runs", "out", "too", "fast"], 2),
        (["very", "very", "good"], 1),
        (["easy", "to", "use"], 5),
        (["cheap"], 2),
    ],
    hints=[
        "Use two loops over positions: `i` for the word, and `j` for its context. Which `j` count?",
        "Keep `(tokens[i], tokens[j])` if `j` is not `i`, and `abs(i - j)` is at most `window`.",
    ],
    slips={
        "A word is not its own context. Skip the position of the word itself.": ("i != j and ", ""),
        "The window reaches to the left as well as to the right.": ("i != j", "i < j"),
        "The window is one short on the right. `range` stops before its end.": (
            "i != j",
            "i != j != i + window",
        ),
        "Compare positions, not words: in “very very”, each is the other's context.": (
            "i != j",
            "word != context",
        ),
    },
)
def window_pairs(tokens: list[str], window: int) -> list[tuple[str, str]]:
    pairs = []
    for i, word in enumerate(tokens):
        for j, context in enumerate(tokens):
            if i != j and abs(i - j) <= window:
                pairs.append((word, context))
    return pairs


@exercise(
    cases=[
        (np.array([3.0, 4]), np.array([4.0, 3])),
        (np.array([1.0, 2, 2]), np.array([-2.0, 0, -5])),
        (np.array([0.1, 0.2]), np.array([0.7, 0.3])),
        (np.array([2.0, 1]), np.array([0.0, 0])),
        (np.array([0.0, 0]), np.array([2.0, 1])),
        (np.array([1.0, -1]), np.array([0.0, 3])),
        (np.array([0.0, 3]), np.array([-2.0, 2])),
    ],
    hints=[
        "The length of `a` is the square root of `a @ a`.",
        "Multiply the two lengths. If that is 0, return 0; else divide `a @ b` by it.",
    ],
    slips={
        "That is the dot product. Divide it by both lengths.": lambda a, b: a @ b,
        "Those are the squared lengths. Take their square roots.": (
            lambda a, b: a @ b / ((a @ a) * (b @ b) or 1)
        ),
        "Parentheses are missing: `x / y * z` multiplies by `z`.": (
            lambda a, b: a @ b / (np.sqrt(a @ a) or 1) * np.sqrt(b @ b)
        ),
        "A vector such as (1, −1) sums to 0, and yet has a direction. Test its length.": (
            "lengths == 0",
            "a.sum() == 0 or b.sum() == 0",
        ),
    },
)
def cosine(a: np.ndarray, b: np.ndarray) -> float:
    lengths = np.sqrt(a @ a) * np.sqrt(b @ b)
    if lengths == 0:
        return 0.0
    return a @ b / lengths


@exercise(
    cases=[
        (np.array([1.0, 0]), np.array([[0.0, 1]]), np.array([1]), 0.5),
        (np.array([1.0, 0]), np.array([[0.0, 1], [1, -1], [0, -1]]), np.array([1, 0, 0]), 0.5),
        (np.array([0.3, -2, 1]), np.array([[1.0, 0.5, -1], [1, 0.5, -1]]), np.array([0, 1]), 0.2),
    ],
    hints=[
        "Go through the pairs. Each has an error p − y, which moves its own `u`, and adds a term "
        "to the move of `v`. Keep the old `v` until the end.",
        "`error = 1 / (1 + np.exp(-v @ u)) - label`. The new `u` is `u - eta * error * v`, and "
        "`new_v` loses `eta * error * u`.",
    ],
    slips={
        "The sign is flipped, so real pairs move apart. Subtract η (p − y) times the other.": (
            "p - label",
            "label - p",
        ),
        "`u` moves along a `v` that has already changed. Use the old `v` in every update.": (
            "error * v",
            "error * new_v",
        ),
        "`v` changes between the pairs. Use the old `v` for all of them.": (
            "    return",
            "        v = new_v\n    return",
        ),
        "Only the last pair moves `v`. Add up the terms of all the pairs.": (
            "new_v - eta",
            "v - eta",
        ),
        "The context vectors learn too. Move each `u` along `v`.": ("u - eta * error * v", "u"),
        "The sigmoid is missing: the error compares a probability with y.": (
            "p - label",
            "v @ u - label",
        ),
    },
)
def skip_gram_update(
    v: np.ndarray, U: np.ndarray, y: np.ndarray, eta: float
) -> tuple[np.ndarray, np.ndarray]:
    new_v = v
    new_U = []
    for u, label in zip(U, y):
        p = 1 / (1 + np.exp(-v @ u))
        error = p - label
        new_v = new_v - eta * error * u
        new_U.append(u - eta * error * v)
    return new_v, np.array(new_U)


def _vectors(**numbers: Any) -> dict[str, np.ndarray]:
    return {word: np.array(own, dtype=float) for word, own in numbers.items()}


_GRADES = _vectors(
    big=(4, 1), bigger=(4, 3), slow=(-3, 1), slower=(-1, 1), ink=(-9, 2), lens=(-2, -1), zoom=(9, 9)
)
_NUMBERS = _vectors(
    phone=(5, 0, 1), phones=(5, 1, 1), card=(0, 1, 4), cards=(1, 3, 4), tray=(1, -1, 3)
)
_RANDOM = _vectors(**dict(zip("abcdefghijkl", np.sin(np.arange(36) ** 2).reshape(12, 3))))


@exercise(
    cases=[
        ("big", "bigger", "slow", _GRADES),
        ("phone", "phones", "card", _NUMBERS),
        ("card", "cards", "phone", _NUMBERS | _vectors(calls=(3, 3, 1))),
        ("phone", "card", "phones", _NUMBERS),
        ("phone", "phones", "cards", _vectors(phone=(1, 1), phones=(2, 3), cards=(3, 2), a=(1, 0))),
        *((*three, _RANDOM) for three in ["abc", "def", "ghi", "jkl", "lca"]),
        ("a", "b", "c", _vectors(a=(1, 0), b=(1, 1), c=(2, 0), near=(2, 2), far=(20, 10))),
    ],
    hints=[
        "Compute the target `vectors[b] - vectors[a] + vectors[c]`, then its cosine with every "
        "word except those three.",
        "Collect the cosines in a dictionary. `max(cosines, key=cosines.get)` is the best word.",
    ],
    slips={
        "Leave out `a`, `b` and `c`. The target is often nearest to one of them.": (
            "(a, b, c)",
            "()",
        ),
        "The step goes from `a` to `b`, so it is `vectors[b] - vectors[a]`.": (
            "[b] - vectors[a]",
            "[a] - vectors[b]",
        ),
        "A plain dot product favors long vectors. Divide by the lengths.": (
            " / np.linalg.norm(v)",
            "",
        ),
    },
)
def analogy(a: str, b: str, c: str, vectors: dict[str, np.ndarray]) -> str:
    target = vectors[b] - vectors[a] + vectors[c]
    fits = {}
    for word, v in vectors.items():
        if word not in (a, b, c):
            fits[word] = target @ v / np.linalg.norm(v)  # The target's length is the same for all.
    return max(fits, key=lambda word: fits[word])


@task(
    hints=[
        "`(X.T @ X).toarray()` is the table, and `np.fill_diagonal(table, 0)` changes it in place. "
        "A word's row is at `counter.vocabulary_[word]`.",
        "`cosine_similarity(rows)`, from `sklearn.metrics.pairwise`, compares every row with every "
        "other. Draw with `ax.bar(words, cosines)`, and label both axes.",
    ],
    slips={
        "Set the diagonal to 0 first: a word is not its own company.": (
            "np.fill_diagonal(company, 0)",
            "",
        ),
        "Count each word once in a review, with `binary=True`.": ("binary=True", "binary=False"),
        "Those compare the columns of `X`. Compare the rows of `X.T @ X`.": (
            "(company[[",
            "(X.T[[",
        ),
    },
)
def counted_company() -> Any:
    import matplotlib.pyplot as plt
    import numpy as np
    from sklearn.feature_extraction import text as sklearn_text
    from sklearn.metrics.pairwise import cosine_similarity

    from lecturekit import datasets

    counter = sklearn_text.CountVectorizer(binary=True, min_df=10)
    X = counter.fit_transform(datasets.load("product_reviews")["text"])
    company = (X.T @ X).toarray()
    np.fill_diagonal(company, 0)
    words = ["poor", "terrible", "bad", "excellent", "ink"]
    cosines = cosine_similarity(company[[counter.vocabulary_[word] for word in words]])
    fig, ax = plt.subplots()
    ax.bar(words[1:], cosines[0, 1:])
    ax.set(xlabel="word", ylabel="cosine with “poor”")
    return ax
