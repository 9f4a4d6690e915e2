import numpy as np


def swapped(pairs, z, K):
    winners = [a if score > 0 else b for (a, b), score in zip(pairs, z)]
    return [winners.count(c) for c in range(K)]


def below_zero(pairs, z, K):
    winners = [b if score < 0 else a for (a, b), score in zip(pairs, z)]
    return [winners.count(c) for c in range(K)]


def no_else(pairs, z, K):
    return [sum(b == c and score > 0 for (_, b), score in zip(pairs, z)) for c in range(K)]


def most_votes(pairs, z, K):
    winners = [b if score > 0 else a for (a, b), score in zip(pairs, z)]
    return max(range(K), key=winners.count)


def largest_margin(pairs, z, K):
    return np.argmax([z @ [(b == c) - (a == c) for a, b in pairs] for c in range(K)])


WRONG = {
    "winner": [(most_votes, "first class"), (largest_margin, "decide alone")],
    "most_confident": [
        (lambda Z: np.argmax(Z, axis=0), "wrong axis"),
        (lambda Z: [max(row) for row in Z], "positions"),
    ],
    "count_votes": [(swapped, "swapped"), (below_zero, "reversed"), (no_else, "Only the second")],
}

EQUIVALENT = {
    "winner": dict.fromkeys(
        [
            "margins, votes = ([0] * K, [0.0] * K)",
            "votes, margins = ([0.0] * K, [0] * K)",
            "votes, margins = ([-1] * K, [0.0] * K)",
            "votes, margins = ([1] * K, [0.0] * K)",
            "votes, margins = ([0] * K, [-1.0] * K)",
            "votes, margins = ([0] * K, [1.0] * K)",
            "votes[b if score > 0 else a] += 2",
        ],
        "Shifting or scaling every class's total alike keeps their order.",
    )
}
