from statistics import mean, pstdev, stdev

import numpy as np


def more_than_the_sum(drops, both, limit):
    cheap = [(a, b) for a, b in both if drops[a] < limit and drops[b] < limit]
    return [(a, b) for a, b in cheap if both[a, b] > drops[a] + drops[b]]


def only_once(accuracy, features, limit):
    fewer = max((features.replace(f, "") for f in features), key=accuracy.get)
    return fewer if accuracy[fewer] >= accuracy[features] - limit else features


def costly_ones(accuracy, features, limit):
    floor = accuracy[features] - limit
    return "".join(f for f in features if accuracy[features.replace(f, "")] < floor)


WRONG = {
    "eliminate": [(only_once, "after one removal"), (costly_ones, "at once")],
    "without": [
        (lambda X, columns: X.T[columns].T, "kept the listed"),
        (lambda X, columns: X[[i for i in range(len(X)) if i not in columns]], "removed rows"),
    ],
    "drop_and_spread": [
        (lambda full, ablated: [mean(full - ablated), pstdev(full - ablated)], "ddof=1"),
        (lambda full, ablated: (mean(full) - mean(ablated), stdev(ablated)), "of the scores"),
        (lambda full, ablated: (np.mean(ablated - full), stdev(full - ablated)), "flipped"),
        (lambda full, ablated: (mean(full - ablated), stdev(full) - stdev(ablated)), "Two spreads"),
    ],
    "redundant_pairs": [
        (lambda drops, both, limit: [p for p, d in both.items() if d >= limit], "differs"),
        (more_than_the_sum, "sum of the two"),
        (
            lambda d, both, limit: [(a, b) for a, b in both if d[a] + d[b] < limit < both[a, b]],
            "differs",
        ),
        (lambda drops, both, limit: [p for p, d in both.items() if d > limit], "own drop"),
        (lambda drops, both, limit: [p for p in both if all(drops[f] < limit for f in p)], "above"),
    ],
}
