"""Lessons 22 to 26: slopes in a graph, subwords, attention, prompts and agreement."""

from collections import Counter
from itertools import islice

import numpy as np

from lecturekit.features.subwords import merge, merge_steps, split_into_bytes
from lecturekit.metrics import cohen_kappa
from lecturekit.models.autodiff import Tensor
from lecturekit.models.softmax import softmax
from lecturekit.models.transformer import attention_weights
from lecturekit.problems._problem import Choice, Number, Problem, Random, kind, need
from lecturekit.problems._working import digits, dot, exp, given, sqrt, table, total, vector, worked
from lecturekit.problems.kinds.evaluation import _labels_of


@kind("22", points=3)
def backward_pass(rng: Random) -> Problem:
    """A backward pass."""
    w0, x0, b0 = rng.choice([-4, -3, -2, 2, 3, 4, 5], 3)
    w, x = Tensor(w0), Tensor(x0)
    ((w * x + b0) * w).backward()
    z = worked(given(w0) * x0 + b0)
    slips = {
        "That is the direct path alone. w also reaches J through m.": z.value,
        "That is the path through m alone. w also enters J directly.": w0 * x0,
    }
    return Problem(
        "A graph has three steps: m = w · x, then z = m + b, then J = z · w. "
        f"Its inputs are w = {digits(w0)}, x = {digits(x0)} and b = {digits(b0)}.",
        [
            Number(
                "What is the slope of J along x?",
                x.grad.item(),
                {"That is the local slope of m. Multiply it by the slope along m.": w0},
                places=0,
            ),
            Number("What is the slope of J along w?", w.grad.item(), slips, places=0),
        ],
        [
            f"Go forward: z is {z}.",
            f"The slope along z is the other factor, {digits(w0)}. The sum passes it on to m.",
            f"The slope along x is that times w: {worked(given(w0) * w0)}.",
            "w is used twice. The direct path gives z, and the other gives the slope along m times "
            "x. Add them: "
            f"{worked(z + given(w0) * x0)}.",
        ],
    )


@kind("23", points=3)
def byte_pair_merges(rng: Random) -> Problem:
    """Two merges of byte-pair encoding."""
    texts = rng.choice(
        ["ten", "net", "nest", "sent", "tent", "test", "set", "teen", "seen"], 3, replace=False
    )
    counts = rng.randint(1, 10, 3)
    words = Counter({split_into_bytes(text)[0]: n for text, n in zip(texts, counts)})
    (first, pairs), (second, later) = islice(merge_steps(words), 2)
    need(all(list(own.values()).count(max(own.values())) == 1 for own in (pairs, later)))
    names = [{pair: b" + ".join(pair).decode() for pair in own} for own in (pairs, later)]
    counted = [
        "; ".join(f"{name[p]} has {n}" for p, n in own.items())
        for name, own in zip(names, (pairs, later))
    ]
    cut = [merge(merge(word, first), second) for word in words]
    lengths = np.array([len(word) for word in cut])
    others = {names[0][p]: f"It occurs only {n} times." for p, n in pairs.most_common(4)[1:]}
    slips = {
        "A word counts as often as it occurs.": lengths.sum(),
        "That is after one merge.": counts @ [len(merge(word, first)) for word in words],
    }
    return Problem(
        "A text has these words. Byte-pair encoding starts from their letters. Ignore the spaces."
        + table(["word", "count"], zip(texts, counts)),
        [
            Choice("Which pair is merged first?", names[0][first], others),
            Number(
                "How many tokens has the whole text after two merges?", counts @ lengths, slips, 0
            ),
        ],
        [
            f"Count the pairs: {counted[0]}. So merge {names[0][first]}.",
            f"Count again: {counted[1]}. So merge {names[1][second]}.",
            f"The words now have {vector(lengths)} tokens. In all: {worked(dot(counts, lengths))}.",
        ],
    )


@kind("24", points=3)
def one_query(rng: Random) -> Problem:
    """One word's attention."""
    q, K, v = (
        rng.randint(-2, 3, 2),
        rng.randint(-1, 3, (3, 2)),
        rng.choice(range(-3, 6), 3, replace=False),
    )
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


@kind("25")
def label_words(rng: Random) -> Problem:
    """Label words, and a threshold."""
    no, yes = P = rng.randint([[2], [10]], [[20], [50]], (2, 5)) / 100
    p = softmax(np.log(P.T))[:, 1]
    need(np.diff(np.sort(p)).min() > 0.03 and np.median(p) > 0.6)
    shares = [worked(b / (given(a) + b)) for a, b in zip(no, yes)]
    slips = {"Divide by the sum of both label words' probabilities.": yes[0]}
    return Problem(
        'A prompt has the label words "no" and "yes". A language model gives them these '
        "probabilities, for five texts." + table(["text", *"ABCDE"], [["no", *no], ["yes", *yes]]),
        [
            Number("What is text A's probability of the class yes?", p[0], slips),
            Number(
                "As the threshold, take the median of all five such probabilities. What is it?",
                np.median(p),
                {"Take the median of the shares of yes.": np.median(yes)},
            ),
        ],
        [
            *(f"The share of yes for {name} is {share}." for name, share in zip("ABCDE", shares)),
            f"The middle one of these is {digits(np.median([s.value for s in shares]))}.",
        ],
    )


@kind("26", points=3)
def agreement(rng: Random) -> Problem:
    """Cohen's kappa."""
    m = rng.choice([20, 50, 100])
    counts = 1 + rng.multinomial(m - 4, [0.6, 0.1, 0.1, 0.2]).reshape(2, 2)
    a, b = counts.sum(axis=1) / m, counts.sum(axis=0) / m
    observed, chance = worked(total(counts.diagonal()) / m), worked(dot(a, b), 4)
    slips = {
        "That is the observed agreement.": observed.value,
        "Chance depends on how often each uses each label. It is not one half.": 2 * observed.value
        - 1,
    }
    return Problem(
        "Two people have labeled the same mails."
        + table(["", "B: not spam", "B: spam"], zip(["A: not spam", "A: spam"], *counts.T)),
        [
            Number(
                "What is their chance agreement?",
                a @ b,
                {"Add the chance that both say spam.": a[0] * b[0]},
            ),
            Number("What is Cohen's κ?", cohen_kappa(*_labels_of(counts)), slips),
        ],
        [
            f"The observed agreement is {observed}.",
            f"A's rates are {vector(a)}, and B's {vector(b)}. So chance gives {chance}.",
            f"κ is {worked((observed - chance) / (1 - chance))}.",
        ],
    )
