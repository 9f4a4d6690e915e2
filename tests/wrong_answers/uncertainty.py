from math import comb

import numpy as np


def doubled_tail(wins, losses):
    n = wins + losses
    return 2 * sum(comb(n, k) for k in range(max(wins, losses), n + 1)) / 2**n


def unweighted(y, p, bins):
    bin_of = (p * bins).astype(int)
    return np.mean([abs(np.mean((y - p)[bin_of == b])) for b in set(bin_of)])


WRONG = {
    "wins_and_losses": [
        (lambda y, a, b: (sum(a == y), sum(b == y)), "both get right"),
        (lambda y, a, b: (sum((a == y)[a != b]), sum((a != y)[a != b])), "three classes"),
    ],
    "sign_test": [
        (lambda w, s: comb(w + s, w) * 0.5 ** (w + s), "exactly this result"),
        (lambda w, s: sum(comb(w + s, k) for k in range(s + 1)) / 2 ** (w + s), "one side"),
        (doubled_tail, ""),
    ],
    "calibration_error": [
        (unweighted, "Weight each"),
        (lambda y, p, bins: np.mean(abs(p - y)), "single examples"),
    ],
}

EQUIVALENT = {
    "wins_and_losses": {
        "wins = np.sum((a == y) & (b != a))": "a equals y there.",
        "losses = np.sum((a != b) & (b == y))": "b equals y there.",
    },
    "sign_test": {
        "for heads in range(n + 1 + 1):": "comb(n, n + 1) is 0.",
        "for heads in range(n + 2):": "comb(n, n + 1) is 0.",
    },
}
