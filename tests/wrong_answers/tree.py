import numpy as np


def mixed(y):
    return 1 - sum(np.mean(y == c) ** 2 for c in set(y))


def unweighted(x, y):
    values = sorted(set(x))
    middles = [(a + b) / 2 for a, b in zip(values, values[1:])]
    return min(middles, key=lambda t: mixed(y[x <= t]) + mixed(y[x > t]))


def on_a_value(x, y):
    return min(
        sorted(set(x))[:-1],
        key=lambda t: sum(x <= t) * mixed(y[x <= t]) + sum(x > t) * mixed(y[x > t]),
    )


def strict(tree, x):
    if isinstance(tree, str):
        return tree
    return strict(tree[2] if x[tree[0]] < tree[1] else tree[3], x)


def one_question(tree, x):
    if isinstance(tree, str):
        return tree
    return tree[2] if x[tree[0]] <= tree[1] else tree[3]


WRONG = {
    "impurity": [
        (lambda y: sum((np.bincount(y) / len(y)) ** 2), "Take it from 1"),
        (lambda y: 1 - np.mean(y) ** 2 - (1 - np.mean(y)) ** 2, "more classes"),
        (lambda y: 1 - sum(np.bincount(y) / len(y)) ** 2, "Square each share"),
    ],
    "best_threshold": [(unweighted, "Weight each side"), (on_a_value, "halfway")],
    "classify": [(strict, "equal to the threshold"), (one_question, "one question")],
}
