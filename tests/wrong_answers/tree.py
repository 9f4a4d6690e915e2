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


def by_error_rate(x, y):
    def mistakes(t):
        return sum(len(side) - np.bincount(side).max() for side in (y[x <= t], y[x > t]))

    values = np.unique(x)
    return min((values[1:] + values[:-1]) / 2, key=mistakes)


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
    "best_threshold": [
        (by_error_rate, "counts the mistakes"),
        (unweighted, "Weight each side"),
        (on_a_value, "halfway"),
    ],
    "classify": [(strict, "equal to the threshold"), (one_question, "one question")],
}

EQUIVALENT = {
    "best_threshold": {
        **dict.fromkeys(
            [
                "no, yes = (np.bincount(y[x <= t]), np.bincount(y[x > t]))",
                "yes, no = (np.bincount(y[x > t]), np.bincount(y[x <= t]))",
            ],
            "The two sides are treated alike.",
        ),
        **dict.fromkeys(
            [
                "yes, no = (np.bincount(y[x < t]), np.bincount(y[x > t]))",
                "yes, no = (np.bincount(y[x <= t]), np.bincount(y[x >= t]))",
            ],
            "No value lies on a midpoint.",
        ),
        **dict.fromkeys(
            [
                "remaining.append((yes.sum() * gini(yes) + no.sum() * gini(no)) * len(y))",
                "remaining.append((yes.sum() * gini(yes) + no.sum() * gini(no)) / (len(y) + 1))",
                "remaining.append((yes.sum() * gini(yes) + no.sum() * gini(no)) / (len(y) - 1))",
                "remaining.append(yes.sum() * gini(yes) + no.sum() * gini(no))",
            ],
            "A common factor keeps the order.",
        ),
    }
}
