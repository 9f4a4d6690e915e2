"""Lessons 20 and 21: word vectors and language models."""

import numpy as np

from lecturekit.features import unit_length
from lecturekit.models.naive_bayes import smoothed
from lecturekit.models.skip_gram import pair_gradients
from lecturekit.models.softmax import softmax
from lecturekit.problems._problem import Number, Problem, Random, kind, need
from lecturekit.problems._working import (
    digits,
    dot,
    exp,
    given,
    log,
    sqrt,
    table,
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
    (v, u), y, eta = rng.randint(-4, 5, (2, 2)) / 2, rng.randint(2), rng.choice([0.2, 0.5, 1])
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


@kind("21")
def perplexity(rng: Random) -> Problem:
    """Perplexity."""
    p = rng.choice([0.05, 0.1, 0.2, 0.25, 0.4, 0.5, 0.6, 0.8], 4)
    loss = worked(-total(map(log, p)) / 4, 4)
    slips = {
        "That is the cross-entropy. Take its exponential.": loss.value,
        "Average the logs of the probabilities, not the probabilities.": 1 / p.mean(),
        "Take the mean of the losses, not their sum.": 1 / p.prod(),
    }
    return Problem(
        f"A language model gives the four symbols of a text the probabilities p = {vector(p)}.",
        [
            Number(
                "What is its perplexity on this text?", np.exp(-np.log(p).mean()), slips, places=1
            )
        ],
        [f"The cross-entropy is {loss}.", f"The perplexity is {worked(exp(loss), 2)}."],
    )


@kind("21", points=3)
def next_symbol(rng: Random) -> Problem:
    """Smoothed counts, and a temperature."""
    counts, T = rng.permutation([0, *rng.randint(1, 12, 2)]), rng.choice([0.5, 2])
    c = counts.argmax()
    P = smoothed(counts[None], 1)[0]
    shown = [worked((given(n) + 1) / (given(counts.sum()) + 3)) for n in counts]
    powers = [p ** (1 / T) for p in shown]
    slips = {
        "Divide the log probabilities by T. You multiplied.": softmax(np.log(P) * T)[c],
        "Bring the sum back to 1.": P[c] ** (1 / T),
    }
    return Problem(
        "A language has three symbols. In training, some context was followed by each this often."
        + table(["symbol", "count"], zip("abc", counts))
        + f"The model smooths with α = 1. Text is then sampled at the temperature T = {digits(T)}.",
        [
            Number(
                f'What is the model\'s probability of "{"abc"[c]}"?',
                P[c],
                {"Add α to every count.": counts[c] / counts.sum()},
            ),
            Number(
                f'With what probability is "{"abc"[c]}" drawn?', softmax(np.log(P) / T)[c], slips
            ),
        ],
        [
            f"The smoothed probabilities are {'; '.join(map(str, shown))}.",
            f"Dividing their logs by T raises each to the power {digits(1 / T)}.",
            f"Divide by the new sum: {worked(powers[c] / total(powers))}.",
        ],
    )
