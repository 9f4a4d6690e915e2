"""Lesson 20: cosines, and skip-gram's update."""

import numpy as np

from lecturekit.features import unit_length
from lecturekit.models.skip_gram import pair_gradients
from lecturekit.problems import (
    Number,
    Problem,
    Random,
    digits,
    dot,
    exp,
    given,
    kind,
    need,
    sqrt,
    total,
    vector,
    worked,
)


@kind("20")
def cosine(rng: Random) -> Problem:
    """The cosine of two word vectors."""
    a, b = vectors = rng.randint(-3, 5, (2, 3))
    need(a @ b)
    lengths = [worked(sqrt(total(given(x) ** 2 for x in one))) for one in vectors]
    slips = {
        "That is the dot product. Divide by both lengths.": a @ b,
        "A length is the square root of the sum of squares.": a @ b / (a @ a) / (b @ b),
    }
    return Problem(
        f"Two words have the vectors a = {vector(a)} and b = {vector(b)}.",
        [Number("What is their cosine?", np.dot(*unit_length(vectors)), slips)],
        [
            f"The dot product is {worked(dot(a, b))}.",
            f"The lengths are {lengths[0]} and {lengths[1]}.",
            f"Divide: {worked(a @ b / (lengths[0] * lengths[1]))}.",
        ],
    )


@kind("20", points=3)
def skip_gram_update(rng: Random) -> Problem:
    """A skip-gram update."""
    v, u = rng.randint(-4, 5, (2, 2)) / 2
    y = rng.randint(2)
    eta = rng.choice([0.2, 0.5, 1])
    need(0 < abs(v @ u) <= 2)
    (along_v,), _ = pair_gradients(v[None], u[None], np.array([y]))
    z = worked(dot(v, u))
    p = worked(1 / (1 + exp(-z.value)))
    slips = {
        "Step against the gradient.": v + eta * along_v,
        "The input of v is the other vector, u.": v - eta * (p.value - y) * v,
    }
    return Problem(
        f"A word has the vector v = {vector(v)}, and a context has u = {vector(u)}. They are a "
        f"{'real' if y else 'false'} pair. Make one skip-gram update with η = {digits(eta)}.",
        [
            Number(f"What is the new v{name}?", new, {s: w[j] for s, w in slips.items()})
            for j, (name, new) in enumerate(zip("₁₂", v - eta * along_v))
        ],
        [
            f"The score is {z}, so p is {p}.",
            f"The label is {y}. Subtract η (p − y) u from v.",
            *(f"v{j} = {worked(a - eta * (p - y) * b)}." for j, a, b in zip("₁₂", v, u)),
        ],
    )
