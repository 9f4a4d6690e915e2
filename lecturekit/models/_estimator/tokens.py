"""Input checks and word numbers, for a classifier of lists of tokens."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from lecturekit import _inputs
from lecturekit.models.base import Classifier
from lecturekit.models.corpus import checked_token_lists
from lecturekit.models.matrices import Array

_UNKNOWN = 1  # and 0 is the blank that fills up a short text
_AT_ONCE = 256


class TokenClassifier(Classifier):
    min_count: int
    max_length: int

    def steps(self, token_lists: Any, y: Any) -> Iterator[float]:
        raise NotImplementedError

    def _log_probabilities(self, tokens: Array) -> Array:
        raise NotImplementedError

    def fit(self, token_lists: Any, y: Any) -> Self:
        """Learn from texts that are lists of tokens, by running `steps` to its end."""
        with np.errstate(all="ignore"):
            if not all(map(np.isfinite, self.steps(token_lists, y))):
                raise ValueError("The loss grew without bound. Lower eta.")
        return self

    def predict_proba(self, token_lists: Any) -> Array:
        texts = self._numbered(token_lists)
        parts = (self._padded(texts[i : i + _AT_ONCE]) for i in range(0, len(texts), _AT_ONCE))
        none = np.empty((0, len(self.classes_)))
        return np.exp(np.vstack([none, *map(self._log_probabilities, parts)]))

    def predict(self, X: Any) -> Array:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _learn_words(self, token_lists: Any, y: Any) -> tuple[list[list[int]], Array]:
        """Set `vocabulary_` and `classes_`. Return the texts and the labels, both as numbers."""
        texts = checked_token_lists(token_lists)
        counts = Counter(word for text in texts for word in text)
        words = [word for word, count in counts.items() if count >= self.min_count]
        if not words:
            raise ValueError(f"No word occurs min_count={self.min_count} times. Give more text.")
        self.classes_, codes = np.unique(_inputs.as_labels(y, len(texts)), return_inverse=True)
        self._check_classes(len(texts))
        self.vocabulary_ = {word: number for number, word in enumerate(words, _UNKNOWN + 1)}
        return self._numbered(texts), codes

    def _numbered(self, token_lists: Any) -> list[list[int]]:
        check_is_fitted(self)
        texts = checked_token_lists(token_lists)
        for i, text in enumerate(texts):
            if len(text) > self.max_length:
                raise ValueError(
                    f"Text {i} has {len(text):,} tokens, and max_length is {self.max_length}. "
                    "Shorten it, or train with a larger max_length."
                )
        return [[self.vocabulary_.get(word, _UNKNOWN) for word in text] for text in texts]

    @staticmethod
    def _padded(texts: Sequence[list[int]]) -> Array:
        longest = max(1, *map(len, texts))
        return np.array([text + [0] * (longest - len(text)) for text in texts])
