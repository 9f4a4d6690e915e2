"""Exercises for lesson 09."""

import numpy as np

from lecturekit.exercises import exercise


@exercise(
    cases=[
        (np.array([0.4, 0.6]), np.array([0.5, 0.25])),
        (np.array([0.01, 0.99]), np.array([0.9, 0.1])),
        (np.array([0.2, 0.3, 0.5]), np.array([0.1, 0.0, 0.3])),
    ],
    hints=[
        "First get the joint probability of each class: prior times likelihood.",
        "P(x) is the sum of the joint probabilities. Divide each of them by it.",
    ],
    slips={
        "These are the joint probabilities. Divide by their sum, P(x), so that they sum to 1.": (
            lambda priors, likelihoods: priors * likelihoods
        ),
        "The priors are missing. Multiply each likelihood by its class's prior first.": (
            lambda priors, likelihoods: likelihoods / likelihoods.sum()
        ),
        "P(x) is the sum of prior × likelihood, not of the likelihoods alone.": (
            lambda priors, likelihoods: priors * likelihoods / likelihoods.sum()
        ),
    },
)
def posterior(priors: np.ndarray, likelihoods: np.ndarray) -> np.ndarray:
    joint = priors * likelihoods
    return joint / joint.sum()


@exercise(
    cases=[
        (np.array([3.0, 1, 0]), 1),
        (np.array([2.0, 0, 0, 5]), 0.5),
        (np.array([1.0, 4]), 0),
        (np.array([0.0, 0, 0]), 2),
    ],
    hints=[
        "Add α to every count. The results must still sum to 1.",
        "The total grows by α once for each word in the vocabulary: `alpha * len(counts)`.",
    ],
    slips={
        "You add α to each count but not to the total, so the results sum to more than 1.": (
            lambda counts, alpha: (counts + alpha) / counts.sum()
        ),
        "The total grows by α for every word in the vocabulary, not just once.": (
            lambda counts, alpha: (counts + alpha) / (counts.sum() + alpha)
        ),
        "The total grows by α × n, which is n only when α is 1.": (
            lambda counts, alpha: (counts + alpha) / (counts.sum() + len(counts))
        ),
        "You always add 1. Add `alpha` instead.": (
            lambda counts, alpha: (counts + 1) / (counts.sum() + len(counts))
        ),
        "There is no smoothing yet. Add `alpha` to every count first.": (
            lambda counts, alpha: counts / counts.sum()
        ),
    },
)
def word_probabilities(counts: np.ndarray, alpha: float) -> np.ndarray:
    return (counts + alpha) / (counts.sum() + alpha * len(counts))


@exercise(
    cases=[
        (np.array([2, 0, 1]), 0.4, np.array([0.5, 0.3, 0.2])),
        (np.array([0, 0]), 0.25, np.array([0.9, 0.1])),
        (np.array([900, 800]), 0.5, np.array([0.3, 0.7])),
    ],
    hints=[
        "Start from the log of the prior. Each word adds its log probability once per occurrence.",
        "`x @ np.log(word_probs)` is the sum over the words.",
    ],
    slips={
        "The prior is missing. Add its log.": lambda x, prior, p: x @ np.log(p),
        "The prior needs its log too.": lambda x, prior, p: prior + x @ np.log(p),
        "A word that occurs twice counts twice. Multiply each log by its count.": (
            lambda x, prior, p: np.log(prior) + (x > 0) @ np.log(p)
        ),
        "On a long text the product rounds to 0 before you take its log. Add logs instead.": (
            lambda x, prior, p: np.log(prior * np.prod(p**x))
        ),
        "That is the joint probability itself. Return its log, as a sum of logs.": (
            lambda x, prior, p: prior * np.prod(p**x)
        ),
    },
)
def log_joint(x: np.ndarray, prior: float, word_probs: np.ndarray) -> float:
    return np.log(prior) + x @ np.log(word_probs)
