"""Tf-idf: counts, weighted so that a term in few texts matters more than one in all of them."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from scipy import sparse

from lecturekit.features._counts import Analyzer, CountVectorizer

Rows = Any  # a dense or sparse array, with a row for each text and a column for each term


def inverse_document_frequency(counts: Rows) -> np.ndarray:
    """Return each term's weight: 1 if it is in every text, and more the rarer it is.

    >>> inverse_document_frequency(np.array([[2, 1], [1, 0], [1, 0]])).round(2)
    array([1.  , 1.69])
    """
    m = counts.shape[0]  # the number of texts
    df = (counts > 0).sum(axis=0)  # the number of texts that hold each term
    return 1 + np.log((1 + m) / (1 + df))  # as if one more text held every term


def tf_idf(counts: Rows, idf: np.ndarray) -> Rows:
    """Return each count times its term's weight, with every row scaled to length 1."""
    return unit_length(counts * idf)


def unit_length(X: Rows) -> Rows:
    """Return each row divided by its length, so that long and short texts compare.

    >>> unit_length(np.array([[3, 4], [0, 0]]))
    array([[0.6, 0.8],
           [0. , 0. ]])
    """
    lengths = np.sqrt((X**2).sum(axis=1))
    lengths = np.where(lengths > 0, lengths, 1)  # an empty text stays all zeros
    return X / lengths[:, np.newaxis]


class TfidfVectorizer(CountVectorizer):
    """Turn texts into rows of tf-idf weights. `fit` learns the vocabulary and `idf_`.

    The arguments are those of `CountVectorizer`, and `sublinear_tf`, which replaces each count
    above 0 with 1 + log(count).

    >>> TfidfVectorizer().fit_transform(["a rose", "a violet"]).toarray().round(2)
    array([[0.58, 0.81, 0.  ],
           [0.58, 0.  , 0.81]])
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
        sublinear_tf: bool = False,
    ) -> None:
        super().__init__(
            analyzer=analyzer,
            ngram_range=ngram_range,
            tokenizer=tokenizer,
            lowercase=lowercase,
            emoji=emoji,
            binary=binary,
            min_df=min_df,
            max_features=max_features,
        )
        self.sublinear_tf = sublinear_tf

    def fit_transform(self, texts: Iterable[str], y: Any = None) -> sparse.csr_array:
        """Learn the vocabulary and the terms' weights, and return the weighted rows."""
        counts = super().fit_transform(texts)
        self.idf_ = inverse_document_frequency(counts)
        return self._weighted(counts)

    def transform(self, texts: Iterable[str]) -> sparse.csr_array:
        """Return one row for each text, with the weights that `fit` learned."""
        return self._weighted(super().transform(texts))

    def _weighted(self, counts: sparse.csr_array) -> sparse.csr_array:
        if self.sublinear_tf:
            counts.data = 1 + np.log(counts.data)
        return sparse.csr_array(tf_idf(counts, self.idf_))
