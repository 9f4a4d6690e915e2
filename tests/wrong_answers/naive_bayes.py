import numpy as np


def multiplies_first(x, prior, word_probs):
    for count, p in zip(x, word_probs):
        prior = prior * p**count
    return np.log(prior)


def smooths_everything(tokens, prior, counts, vocabulary, alpha):
    total = sum(counts.get(word, 0) + alpha for word in vocabulary)
    return np.log(prior) + sum(np.log((counts.get(t, 0) + alpha) / total) for t in tokens)


def own_vocabulary(tokens, prior, counts, vocabulary, alpha):
    total = sum(count + alpha for count in counts.values())
    known = [t for t in tokens if t in vocabulary]
    return np.log(prior) + sum(np.log((counts.get(t, 0) + alpha) / total) for t in known)


WRONG = {
    "log_joint_of_tokens": [(smooths_everything, "skipped"), (own_vocabulary, "whole vocabulary")],
    "bernoulli_likelihood": [
        (lambda x, p: np.prod([q for n, q in zip(x, p) if n]), "absent words"),
        (lambda x, p: np.exp(x @ np.log(p) + (1 - x) @ np.log(1 - p)), "ignores repeats"),
    ],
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
