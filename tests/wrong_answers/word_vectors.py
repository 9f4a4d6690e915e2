import numpy as np


def forward_only(tokens, window):
    return [(word, other) for i, word in enumerate(tokens) for other in tokens[i + 1 :][:window]]


def with_itself(tokens, window):
    return [
        (word, other)
        for i, word in enumerate(tokens)
        for other in tokens[max(0, i - window) : i + window + 1]
    ]


def any_word(a, b, c, vectors):
    target = vectors[b] - vectors[a] + vectors[c]
    return max(vectors, key=lambda w: target @ vectors[w] / np.linalg.norm(vectors[w]))


def by_dot_product(a, b, c, vectors):
    target = vectors[b] - vectors[a] + vectors[c]
    return max(sorted(set(vectors) - {a, b, c}), key=lambda w: target @ vectors[w])


WRONG = {
    "window_pairs": [(forward_only, "to the left"), (with_itself, "not its own context")],
    "cosine": [
        (lambda a, b: np.dot(a, b), "dot product"),
        (lambda a, b: a @ b / (sum(a**2) * sum(b**2)) if a @ b else 0, "square roots"),
    ],
    "analogy": [(any_word, "Leave out"), (by_dot_product, "favors long")],
}
