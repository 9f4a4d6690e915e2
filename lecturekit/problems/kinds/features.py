"""Lesson 08: bags of words, and tf-idf."""

import numpy as np

from lecturekit.features import CountVectorizer, inverse_document_frequency, unit_length
from lecturekit.problems import (
    Number,
    Problem,
    Random,
    digits,
    given,
    kind,
    log,
    sqrt,
    table,
    vector,
    worked,
)
from lecturekit.problems.kinds._shared import NATURAL_LOG, WORDS


@kind("08")
def bag_of_words(rng: Random) -> Problem:
    """A bag of words."""
    *train, new = (" ".join(rng.choice(WORDS, size)) for size in (3, 4, 6))
    vectorizer = CountVectorizer().fit(train)
    known = vectorizer.get_feature_names_out()
    x = vectorizer.transform([new]).toarray()[0]
    sizes: dict[str, float] = {
        "Count a word once, however often it occurs.": 7,
        "The vocabulary comes from the training texts alone.": len({*known, *new.split()}),
    }
    sums = {
        "A word that is not in the vocabulary has no column.": 6,
        "A bag of words keeps each word's count, not just its presence.": (x > 0).sum(),
    }
    return Problem(
        f'A vectorizer is fitted on two texts, "{train[0]}" and "{train[1]}". '
        f'It then turns "{new}" into a bag of words.',
        [
            Number("How many entries has that vector?", len(known), sizes, places=0),
            Number("What is the sum of its entries?", x.sum(), sums, places=0),
        ],
        [
            f"The vocabulary is {', '.join(known)}. That makes {len(known)} columns.",
            f"Count these words in the new text, and skip any other: {vector(x)}.",
            f"The sum is {digits(x.sum())}.",
        ],
    )


@kind("08", points=3)
def tf_idf_weight(rng: Random) -> Problem:
    """Tf-idf."""
    m = rng.choice([7, 9, 11, 19])
    counts = rng.randint(1, 4, 2)
    df = rng.choice(range(1, m), 2, replace=False)
    words = rng.choice(WORDS, 2, replace=False)
    idf = inverse_document_frequency(np.arange(m)[:, None] < df)
    rarities = [worked(1 + log((1 + given(m)) / (1 + given(n)))) for n in df]
    a, b = (worked(count * rarity) for count, rarity in zip(counts, rarities))
    slips = {
        "Scale the row to length 1.": counts[0] * idf[0],
        "Divide by the row's length, not by its sum.": counts[0] * idf[0] / (counts @ idf),
    }
    return Problem(
        f"There are {m} training texts. A new text consists of just two different words."
        + table(["word", "count in the new text", "training texts with it"], zip(words, counts, df))
        + "Use idf = 1 + ln((1 + m) / (1 + df)), and scale the row to length 1.",
        [
            Number(
                f'What is the idf of "{words[0]}"?',
                idf[0],
                {NATURAL_LOG: 1 + (idf[0] - 1) / np.log(10)},
            ),
            Number(
                f'What is the entry of "{words[0]}" in the row?',
                unit_length((counts * idf)[None])[0, 0],
                slips,
            ),
        ],
        [
            f'The idf of "{words[0]}" is {rarities[0]}, and that of "{words[1]}" is {rarities[1]}.',
            f"Multiply each by its count: {a}, and {b}.",
            f"Divide the first by the row's length: {worked(a / sqrt(a**2 + b**2))}.",
        ],
    )
