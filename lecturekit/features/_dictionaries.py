"""Feature dictionaries: a column for each number, and one for each value of a category."""

from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from lecturekit.features._vectorizer import Vectorizer, sparse_rows

Features = Mapping[Any, Any]


class DictVectorizer(Vectorizer):
    """Turn dictionaries into rows. A string is one-hot encoded, as is each string in a list.

    >>> vectorizer = DictVectorizer().fit([{"tag": "noun", "length": 4}, {"tag": "verb"}])
    >>> vectorizer.vocabulary_
    {'length': 0, 'tag=noun': 1, 'tag=verb': 2}
    >>> vectorizer.transform([{"tag": "verb", "length": 3}, {"tag": "adverb"}]).toarray()
    array([[3., 0., 1.],
           [0., 0., 0.]])
    """

    def fit(self, examples: Iterable[Features], y: Any = None) -> Self:
        """Learn the columns."""
        names = {name for example in _checked(examples) for name, _ in _entries(example)}
        if not names:
            raise ValueError("There are no features. Give at least one dictionary with an entry.")
        self._set_columns(sorted(names))
        return self

    def transform(self, examples: Iterable[Features]) -> sparse.csr_array:
        """Return one row for each dictionary. Whatever `fit` did not see is dropped."""
        check_is_fitted(self)
        values = []
        columns = []
        starts = [0]
        for example in _checked(examples):
            for name, value in _entries(example):
                if name in self.vocabulary_:
                    values.append(value)
                    columns.append(self.vocabulary_[name])
            starts.append(len(values))
        return sparse_rows(np.array(values, dtype=float), columns, starts, len(self.vocabulary_))

    def fit_transform(self, examples: Iterable[Features], y: Any = None) -> sparse.csr_array:
        """Learn the columns and return the rows."""
        examples = _checked(examples)  # a generator can be read only once
        return self.fit(examples).transform(examples)


def _entries(example: Features) -> Iterator[tuple[str, Any]]:
    """Yield the column name and the number for each of an example's features."""
    for feature, value in example.items():
        if isinstance(value, str):
            yield f"{feature}={value}", 1
        elif isinstance(value, Real | np.bool_):
            yield str(feature), value
        elif isinstance(value, list | tuple | set) and all(isinstance(v, str) for v in value):
            yield from ((f"{feature}={item}", 1) for item in value)
        else:
            raise ValueError(
                f"Feature {feature!r} is {value!r:.40}. Use a number, a string or a list of "
                "strings, or leave the feature out."
            )


def _checked(examples: Any) -> list[Features]:
    if hasattr(examples, "columns"):
        raise ValueError('Expected dictionaries, but got a table. Write table.to_dict("records").')
    if hasattr(examples, "__array__"):  # Arrow would give its own scalars, not dictionaries.
        examples = np.asarray(examples)
    examples = [examples] if isinstance(examples, Mapping) else list(examples)
    for example in examples:
        if not isinstance(example, Mapping):
            raise ValueError(
                f"Expected a dictionary, not {example!r:.40}. Keep labels in a list of their own, "
                "and give plain texts to CountVectorizer."
            )
    return examples
