import math

import numpy as np

WRONG = {
    "log_joint": [
        (lambda prior, p, words: np.log([p[w] for w in words]).sum(), "prior is missing"),
        (lambda prior, p, words: np.log(math.prod(map(p.get, words), start=prior)), "rounds to 0"),
    ],
    "bayes_weights": [
        (lambda priors, P: [*np.diff(priors), *(np.log(P[1]) - np.log(P[0]))], "priors' logs"),
        (lambda priors, P: np.diff(np.log(P), axis=0)[0], "bias is missing"),
        (lambda priors, P: -np.diff(np.log(np.c_[priors, P]), axis=0)[0], "upside down"),
    ],
    "double_counted": [
        (lambda p, r, n: p * r * n / (p * r * n + 1 - p), "power"),
        (lambda p, r, n: r**n / (1 + r**n), "prior is missing"),
    ],
}
