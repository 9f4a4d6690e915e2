"""Byte-pair encoding: count the pairs of tokens, merge the commonest, and repeat."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise
from typing import Any, Self

import regex
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from lecturekit._arguments import check_count
from lecturekit._progress import progress
from lecturekit.features._texts import listed_texts, not_a_text

Word = tuple[bytes, ...]
Pair = tuple[bytes, bytes]
_WORD = regex.compile(r" ?\w+| ?[^\w\s]+|\s")  # A word keeps the space before it.


def split_into_bytes(text: str) -> list[Word]:
    """Return each word of a text as single bytes. No merge reaches from one word to the next."""
    return [_as_bytes(word) for word in _WORD.findall(text)]


def count_pairs(words: Mapping[Word, int]) -> Counter[Pair]:
    """Return how often each token follows each other, given how often each word occurs."""
    pairs: dict[Pair, int] = defaultdict(int)
    for word, count in words.items():
        for pair in pairwise(word):
            pairs[pair] += count
    return Counter(pairs)


def merge(word: Word, pair: Pair) -> Word:
    """Return the word with each occurrence of the pair, from the left, joined into one token."""
    tokens: list[bytes] = []
    for token in word:
        if tokens and (tokens[-1], token) == pair:
            tokens[-1] += token
        else:
            tokens.append(token)
    return tuple(tokens)


def merge_steps(words: Mapping[Word, int]) -> Iterator[tuple[Pair, Counter[Pair]]]:
    """Yield each pair that is merged, and the counts that it won. A tie goes to the first seen."""
    while True:
        pairs = count_pairs(words)
        if not pairs:  # every word is one token
            return
        best = max(pairs, key=lambda pair: pairs[pair])
        yield best, pairs
        words = {merge(w, best) if best[0] in w else w: count for w, count in words.items()}


@dataclass(eq=False, repr=False)
class BytePairEncoder(BaseEstimator):
    """Cuts any text into tokens, each a few bytes of UTF-8. `merges_` has the learned pairs.

    >>> encoder = BytePairEncoder(merges=2).fit(["low lower lowest"])
    >>> encoder.encode("slow"), encoder.decode(encoder.encode("Größe"))
    ([b's', b'low'], 'Größe')
    """

    merges: int = 300

    def fit(self, texts: Any, y: Any = None) -> Self:
        """Learn up to `merges` pairs: fewer if every word has become one token by then."""
        check_count("merges", self.merges, least=0, most=100_000)
        texts = listed_texts(texts)
        for text in texts:
            if not isinstance(text, str):
                raise not_a_text(text)
        counts = Counter(word for text in texts for word in _WORD.findall(text))
        words = {_as_bytes(word): count for word, count in counts.items()}
        steps = progress(islice(merge_steps(words), self.merges), "Merging", "merge", self.merges)
        self.merges_ = [pair for pair, _ in steps]
        return self

    def encode(self, text: str, merges: int | None = None) -> list[bytes]:
        """Return a text's tokens, after all the learned merges or only the first so many."""
        check_is_fitted(self)
        if not isinstance(text, str):
            raise TypeError(f"Give one text at a time, not a {type(text).__name__}.")
        tokens_of = _word_encoder(tuple(self.merges_[:merges]))
        return [token for word in _WORD.findall(text) for token in tokens_of(word)]

    def decode(self, tokens: Iterable[bytes]) -> str:
        """Return the text of some tokens. What is only part of a character becomes U+FFFD."""
        joined = b"".join(tokens)
        try:
            return joined.decode("utf-8", "surrogatepass")
        except UnicodeDecodeError:
            return joined.decode("utf-8", "replace")


@lru_cache(maxsize=1)
def _word_encoder(merges: tuple[Pair, ...]) -> Callable[[str], Word]:
    """Return a function from a word to its tokens. Most words recur, so it remembers some."""
    ranks = {pair: rank for rank, pair in enumerate(merges)}

    @lru_cache(maxsize=10_000)
    def tokens_of(text: str) -> Word:
        word = _as_bytes(text)
        while True:
            known = [pair for pair in pairwise(word) if pair in ranks]
            if not known:
                return word
            word = merge(word, min(known, key=lambda pair: ranks[pair]))  # the earliest learned

    return tokens_of


def _as_bytes(word: str) -> Word:
    return tuple(bytes([byte]) for byte in word.encode("utf-8", "surrogatepass"))
