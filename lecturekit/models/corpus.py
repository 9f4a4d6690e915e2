"""Check lists of words, give each word a row, and find that row again."""

from collections import Counter
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

import numpy as np

from lecturekit.models.matrices import Array


class Corpus:
    """Texts laid end to end: each word's row in `words`, and its text's number in `texts`."""

    def __init__(self, token_lists: Any, min_count: int) -> None:
        texts = checked_token_lists(token_lists)
        seen = Counter(word for text in texts for word in text).most_common()
        if not seen:
            raise ValueError("The corpus has no words. Give a list of words for each text.")
        kept = {str(word): count for word, count in seen if count >= min_count}
        if len(kept) < 2:
            raise ValueError(
                f"Fewer than two words occur min_count={min_count} times. "
                "Lower min_count, or give more text."
            )
        self.vocabulary = {word: row for row, word in enumerate(kept)}
        self.counts = np.array(list(kept.values()))
        rows = [[self.vocabulary[word] for word in text if word in kept] for text in texts]
        if max(map(len, rows)) < 2:
            raise ValueError(
                f"No text has two words that occur min_count={min_count} times, so there are no "
                "pairs. Give whole sentences as lists of words, or lower min_count."
            )
        self.words = np.array([row for text in rows for row in text])
        self.texts = np.repeat(np.arange(len(rows)), list(map(len, rows)))

    def thinned(self, subsample: float, rng: np.random.Generator) -> tuple[Array, Array]:
        """Return `words` and `texts` with some occurrences of the frequent words left out."""
        shares = self.counts / self.counts.sum()
        kept = rng.random(len(self.words)) < np.sqrt(subsample / shares)[self.words]
        return self.words[kept], self.texts[kept]


def checked_token_lists(token_lists: Any) -> list[list[str]]:
    def listed(items: Any) -> list[Any]:
        if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
            raise _not_words(items)
        return list(items)

    texts = [listed(text) for text in listed(token_lists)]
    for text in texts:
        if not all(isinstance(word, str) for word in text):
            raise _not_words(text)
    return texts


def _not_words(item: Any) -> ValueError:
    return ValueError(
        f"Expected a list of words for each text, but found {item!r:.40}. "
        "Write [tokenize(text) for text in texts], and leave out missing texts."
    )


def row_of(word: Any, vocabulary: Mapping[str, int]) -> int:
    """Return a word's row, or raise ValueError with the known words that are spelled like it."""
    if not isinstance(word, str):
        raise ValueError(f"Expected one word, as a string, not {word!r:.40}.")
    if word not in vocabulary:
        near = get_close_matches(word.lower(), vocabulary) or list(vocabulary)[:3]
        raise ValueError(
            f"{word!r:.40} has no vector: the corpus has it too rarely, or never. "
            f"Try {' or '.join(map(repr, near))}."
        )
    return vocabulary[word]


def subtract_from_rows(table: Array, rows: Array, amounts: Array) -> None:
    """Do `table[rows] -= amounts`, but so that a row which is listed twice changes twice."""
    cells = rows[:, None] * table.shape[1] + np.arange(table.shape[1])
    np.subtract.at(table.reshape(-1), cells.ravel(), amounts.ravel())  # far faster when flat
