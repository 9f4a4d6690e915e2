"""Lesson 24: one word's attention."""

import numpy as np

from lecturekit.models.autodiff import Tensor
from lecturekit.models.softmax import softmax
from lecturekit.models.transformer import attention_weights
from lecturekit.problems import (
    Number,
    Problem,
    Random,
    dot,
    exp,
    kind,
    need,
    sqrt,
    table,
    total,
    vector,
    worked,
)


@kind("24", points=3)
def one_query(rng: Random) -> Problem:
    """One word's attention."""
    q = rng.randint(-2, 3, 2)
    K = rng.randint(-1, 3, (3, 2))
    v = rng.choice(range(-3, 6), 3, replace=False)
    need(len(set(K @ q)) == 3 and np.abs(K @ q).max() <= 4)
    tables = {"query": Tensor(np.tile(q, (3, 1))), "key": Tensor(K)}  # Each word is one-hot.
    a = attention_weights(Tensor(np.eye(3)[None]), tables, np.ones((1, 3), bool)).data[0, 0]
    scores = [worked(dot(q, k) / sqrt(2)) for k in K]
    powers = [worked(exp(score)) for score in scores]
    shares = [worked(power / total(powers)) for power in powers]
    unscaled = "Divide the dot products by √d, which is √2 here."
    return Problem(
        f"A word has the query q = {vector(q)}. It attends to three words. A value is one number."
        + table(["word", "k₁", "k₂", "value"], zip("ABC", *K.T, v)),
        [
            Number("What attention weight does A get?", a[0], {unscaled: softmax(K @ q)[0]}),
            Number(
                "What is the result?",
                a @ v,
                {unscaled: softmax(K @ q) @ v, "That is the plain mean.": v.mean()},
            ),
        ],
        [
            f"The scores are {'; '.join(map(str, scores))}.",
            f"Their exponentials are {'; '.join(map(str, powers))}.",
            f"The weights are {'; '.join(map(str, shares))}.",
            f"The weighted mean of the values is {worked(dot(shares, v))}.",
        ],
    )
