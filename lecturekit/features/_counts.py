"""The bag of words: one column for each word or n-gram, holding how often it occurs."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count, repeat
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from lecturekit.features._texts import is_token_list, listed_texts, not_a_text
from lecturekit.features._tokens import find_words, lower_case, ngrams, normalize, tokenize
from lecturekit.features._vectorizer import Vectorizer, sparse_rows

Analyzer = Callable[[str], Iterable[str]]
_SPACES = re.compile(r"\s\s+")


class CountVectorizer(Vectorizer):
    """Turn texts into rows of counts. The arguments mean what they do in scikit-learn.

    `analyzer` is "word", "char", "char_wb" (characters within words) or a function from a text to
    its terms, and `ngram_range` is the shortest and longest run of them. `tokenizer` replaces the
    rule of `tokenize`, and `emoji` is passed on to that rule. `binary` records presence only. A
    term gets a column if it is in at least `min_df` texts (a number, or a share) and among the
    `max_features` most frequent.

    >>> vectorizer = CountVectorizer().fit(["a rose is a rose", "a violet"])
    >>> vectorizer.vocabulary_
    {'a': 0, 'is': 1, 'rose': 2, 'violet': 3}
    >>> vectorizer.transform(["A rose, a tulip"]).toarray()
    array([[2, 0, 1, 0]])
    """

    def __init__(
        self,
        *,
        analyzer: str | Analyzer = "word",
        ngram_range: tuple[int, int] = (1, 1),
        tokenizer: Callable[[Any], list[str]] | None = None,
        lowercase: bool = True,
        emoji: bool = False,
        binary: bool = False,
        min_df: float = 1,
        max_features: int | None = None,
    ) -> None:
        self.analyzer = analyzer
        self.ngram_range = ngram_range
        self.tokenizer = tokenizer
        self.lowercase = lowercase
        self.emoji = emoji
        self.binary = binary
        self.min_df = min_df
        self.max_features = max_features

    def fit(self, texts: Iterable[str], y: Any = None) -> Self:
        """Learn the vocabulary."""
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Iterable[str], y: Any = None) -> sparse.csr_array:
        """Learn the vocabulary and return the counts, reading each text once."""
        self._check_limits()
        texts = listed_texts(texts)
        seen: dict[str, int] = defaultdict(count().__next__)  # a new term takes the next number
        columns, starts = self._read(texts, lambda terms: map(seen.__getitem__, terms))
        if not seen:
            raise ValueError(f"The vocabulary is empty. {self._why_empty(texts)}")
        names = sorted(seen)
        alphabetical = np.empty(len(names), dtype=int)
        alphabetical[[seen[name] for name in names]] = np.arange(len(names))
        X = self._count(alphabetical[columns], starts, len(names))
        kept = self._frequent_columns(X)
        if len(kept) < len(names):
            X = X[:, kept]
            names = [names[column] for column in kept]
        self._set_columns(names)
        return X

    def transform(self, texts: Iterable[str]) -> sparse.csr_array:
        """Return one row of counts for each text. Terms outside the vocabulary are dropped."""
        check_is_fitted(self)
        texts = listed_texts(texts)
        column_of = self.vocabulary_.get
        columns, starts = self._read(texts, lambda terms: map(column_of, terms, repeat(-1)))
        return self._count(columns, starts, len(self.vocabulary_))

    def build_analyzer(self) -> Analyzer:
        """Return the function that turns one text into its terms."""
        if callable(self.analyzer):
            return self.analyzer
        low, high = self._checked_range()
        analyzers: dict[str, Analyzer] = {
            "word": self._words if high == 1 else lambda text: ngrams(self._words(text), low, high),
            "char": lambda text: ngrams(_SPACES.sub(" ", self._cleaned(text)), low, high, ""),
            "char_wb": lambda text: [
                gram
                for word in self._cleaned(text).split()
                for gram in ngrams(f" {word} ", min(low, len(word) + 2), high, "")
            ],
        }
        if self.analyzer not in analyzers:
            raise ValueError(
                f'analyzer={self.analyzer!r} is unknown. Use "word", "char" or "char_wb".'
            )
        return analyzers[self.analyzer]

    def _cleaned(self, text: str) -> str:
        return lower_case(normalize(text)) if self.lowercase else normalize(text)

    def _words(self, text: Any) -> list[str]:
        if self.tokenizer is None and self.lowercase:
            return tokenize(text, self.emoji)
        if self.tokenizer is None:
            return find_words(normalize(text), self.emoji)
        if not is_token_list(text):
            return list(self.tokenizer(self._cleaned(text)))
        try:
            return list(self.tokenizer(list(text)))
        except (TypeError, AttributeError) as error:  # This tokenizer needs a string.
            raise not_a_text(text) from error

    def _why_empty(self, texts: list[Any]) -> str:
        if self.analyzer in ("word", "char"):
            single = clone(self).set_params(ngram_range=(1, 1)).build_analyzer()
            longest = max((len(list(single(text))) for text in texts), default=0)
            if longest > 0:
                return (
                    f"No text is long enough for ngram_range={self.ngram_range}. Start the range "
                    f"at {longest} or below."
                )
        plain_words = self.analyzer == "word" and self.tokenizer is None
        if plain_words and any(tokenize(text, emoji=True) for text in texts):
            return "The texts hold only emoji. To count them, pass emoji=True."
        return "Give texts with words in them."

    def _read(
        self, texts: list[str], look_up: Callable[[Iterable[str]], Iterable[int]]
    ) -> tuple[np.ndarray, list[int]]:
        """Return the column of every term in turn, and where each text starts among them."""
        analyze = self.build_analyzer()
        columns: list[int] = []
        starts = [0]
        for text in texts:
            columns += look_up(analyze(text))
            starts.append(len(columns))
        return np.fromiter(columns, dtype=int, count=len(columns)), starts

    def _count(self, columns: np.ndarray, starts: list[int], width: int) -> sparse.csr_array:
        known = columns >= 0
        # A known term adds 1 to its column. An unknown one adds 0, to column 0.
        X = sparse_rows(known.astype(np.int64), np.where(known, columns, 0), starts, width)
        if self.binary:
            X.data[:] = 1
        return X

    def _frequent_columns(self, X: sparse.csr_array) -> np.ndarray:
        least = self.min_df if _whole(self.min_df) else self.min_df * X.shape[0]
        kept = np.flatnonzero(np.bincount(X.indices) >= least)
        if not len(kept):
            raise ValueError(f"No term is in {least:g} texts or more. Lower min_df.")
        if self.max_features is not None:
            commonest_first = np.argsort(-X.sum(axis=0)[kept], kind="stable")
            kept = np.sort(kept[commonest_first[: self.max_features]])
        return kept

    def _checked_range(self) -> tuple[int, int]:
        match self.ngram_range:
            case (low, high) if _whole(low) and _whole(high) and 1 <= low <= high:
                return low, high
        raise ValueError(
            f"ngram_range must be (shortest, longest), such as (1, 2), not {self.ngram_range!r}."
        )

    def _check_limits(self) -> None:
        least = self.min_df
        highest = np.inf if _whole(least) else 1
        if not (isinstance(least, Real) and 0 <= float(least) <= highest):
            raise ValueError(f"min_df must be a count, or a share from 0.0 to 1.0, not {least!r}.")
        most = self.max_features
        if most is not None and not (_whole(most) and most >= 1):
            raise ValueError(f"max_features must be a whole number above 0 or None, not {most!r}.")


def _whole(value: object) -> bool:
    return isinstance(value, Integral)
