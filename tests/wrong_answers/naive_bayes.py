import numpy as np


def multiplies_first(x, prior, word_probs):
    for count, p in zip(x, word_probs):
        prior = prior * p**count
    return np.log(prior)


WRONG = {
    "posterior": [
        (lambda ps, ls: [a * b for a, b in zip(ps, ls)], "Divide by their sum"),
        (lambda ps, ls: ls / sum(ls), "priors are missing"),
    ],
    "word_probabilities": [
        (lambda cs, a: [(c + a) / (sum(cs) + a) for c in cs], "not just once"),
        (lambda cs, a: (cs + 1) / np.sum(cs + 1), "always add 1"),
    ],
    "log_joint": [
        (multiplies_first, "rounds to 0"),
        (lambda x, prior, p: np.sum(np.log(p) * x), "prior is missing"),
    ],
}
