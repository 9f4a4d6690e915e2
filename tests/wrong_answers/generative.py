import math

import numpy as np


def without_a_break(p_word, draws):
    words = []
    for draw in draws:
        total = 0
        for word in p_word:
            total += p_word[word]
            if total > draw:
                words.append(word)
    return words


WRONG = {
    "write_text": [
        (lambda p, draws: np.array([*p])[np.cumsum([*p.values()]).searchsorted(draws)], "never"),
        (lambda p, draws: [sorted(p, key=p.get)[-1]] * len(draws), "likeliest word"),
        (lambda p, draws: [[*p][math.floor(d * len(p))] for d in draws], "equal stretch"),
        (without_a_break, "`break`"),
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
