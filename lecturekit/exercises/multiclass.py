"""Exercises for lesson 07."""

import numpy as np

from lecturekit.exercises import exercise

_PAIRS = [(0, 1), (0, 2), (1, 2)]


@exercise(
    cases=[
        (np.array([[2.0, -1, 0.5], [-3, -0.5, -2]]),),
        (np.array([[0.5, 3, -4], [-1, -2, -0.1], [-5, 1, 2]]),),
        (np.array([[-2.0, -9, -1, -4]]),),
    ],
    hints=[
        "Whether none, one or several scores are above 0 makes no difference to the rule.",
        "`argmax` gives the position of the largest value. Which `axis` gives one for each row?",
    ],
    slips={
        "That is the wrong axis: one answer per class. Use `axis=1` for one per example.": (
            lambda Z: Z.argmax(axis=0)
        ),
        "That takes the first class that says yes. Compare the scores themselves.": (
            lambda Z: (Z > 0).argmax(axis=1)
        ),
        "A large negative score is a confident no. Do not take the absolute value.": (
            lambda Z: np.abs(Z).argmax(axis=1)
        ),
        "Those are the best scores. Return their positions, with `argmax`.": lambda Z: Z.max(
            axis=1
        ),
    },
)
def most_confident(Z: np.ndarray) -> np.ndarray:
    return Z.argmax(axis=1)


def _tally(
    pairs: list[tuple[int, int]], first: np.ndarray, second: np.ndarray, K: int
) -> np.ndarray:
    return np.bincount(np.ravel(pairs), np.c_[first, second].ravel(), K)


@exercise(
    cases=[
        (_PAIRS, np.array([2.0, 0.5, -1]), 3),
        (_PAIRS, np.array([-2.0, 0.5, -1]), 3),
        ([(0, 1)], np.array([0.0]), 2),
        ([*_PAIRS, (0, 3), (1, 3), (2, 3)], np.array([-1.0, -1, 3, -2, -2, -0.5]), 4),
    ],
    hints=[
        "Start with K zeros. Go through the duels, and add 1 for the winner of each.",
        "`for (a, b), score in zip(pairs, z):` gives each duel. `b` wins if `score > 0`, else `a`.",
    ],
    slips={
        "The winners are swapped: a positive score is a vote for `b`, the second of the pair.": (
            lambda pairs, z, K: _tally(pairs, z > 0, z <= 0, K)
        ),
        "The test is reversed: a score above 0 is a vote for `b`, and any other for `a`.": (
            lambda pairs, z, K: _tally(pairs, z >= 0, z < 0, K)
        ),
        "Only the second class of a pair ever gets a vote. Otherwise, the first one wins.": (
            lambda pairs, z, K: _tally(pairs, 0 * z, z > 0, K)
        ),
        "That is the summed confidence. A plain vote counts 1, however large the score.": (
            lambda pairs, z, K: _tally(pairs, -z, z, K)
        ),
        "A score of exactly 0 is a vote for `a`. Compare with `>`, not `>=`.": (
            lambda pairs, z, K: _tally(pairs, z < 0, z >= 0, K)
        ),
    },
)
def count_votes(pairs: list[tuple[int, int]], z: np.ndarray, K: int) -> list[int]:
    votes = [0] * K
    for (a, b), score in zip(pairs, z):
        winner = b if score > 0 else a
        votes[winner] += 1
    return votes
