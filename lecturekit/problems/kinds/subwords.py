"""Lesson 23: byte-pair encoding."""

from collections import Counter
from itertools import islice

import numpy as np

from lecturekit.features.subwords import merge, merge_steps, split_into_bytes
from lecturekit.problems import (
    Choice,
    Number,
    Problem,
    Random,
    dot,
    kind,
    need,
    table,
    vector,
    worked,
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
