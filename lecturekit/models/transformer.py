"""A transformer of one block with one head, as a classifier of lists of tokens."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecturekit._arguments import check_count, check_positive
from lecturekit._progress import progress
from lecturekit.models._estimator.tokens import TokenClassifier
from lecturekit.models.adam import adam_steps
from lecturekit.models.autodiff import Tensor, cross_entropy, log_softmax, softmax
from lecturekit.models.matrices import Array

__all__ = ["TransformerClassifier", "attention_weights", "block", "class_scores", "embedded"]

Weights = dict[str, Tensor]


def attention_weights(X: Tensor, w: Weights, is_word: Array) -> Tensor:
    """Return how much each word of a text, in the rows, takes from each word, in the columns."""
    Q, K = X @ w["query"], X @ w["key"]
    scores = Q @ K.T / np.sqrt(K.data.shape[-1])  # q · k / √d
    padding = np.where(is_word, 0, -1e9)[:, None, :]  # Nothing is taken from a blank.
    return softmax(scores + padding)


def block(X: Tensor, w: Weights, is_word: Array) -> Tensor:
    """Return a new vector for each word. Both parts add to the vector that they were given."""
    if "query" in w:
        X = X + attention_weights(X, w, is_word) @ (X @ w["value"])  # The words read one another,
    return X + (X @ w["hidden"] + w["hidden_bias"]).relu() @ w["back"]  # then each works alone.


def embedded(tokens: Array, w: Weights) -> Tensor:
    """Return a vector for each token: its word's embedding, plus that of its position."""
    X = w["words"][tokens]
    return X + w["positions"][: tokens.shape[1]] if "positions" in w else X


def class_scores(tokens: Array, w: Weights) -> Tensor:
    """Return a row of scores for each text. `tokens` has its words' numbers, and then 0s."""
    is_word = tokens > 0
    X = block(embedded(tokens, w), w, is_word)
    shares = is_word / is_word.sum(axis=1, keepdims=True).clip(1)
    mean = (shares[:, None, :] @ X)[:, 0]
    return mean @ w["output"] + w["output_bias"]


@dataclass(kw_only=True, eq=False, repr=False)
class TransformerClassifier(TokenClassifier):
    """Embeddings, one block, their mean, and softmax regression on that, all trained by Adam.

    A text may have up to `max_length` tokens, and a longer one is refused. Words seen fewer than
    `min_count` times share one embedding with the unknown ones. An empty text is scored by the
    biases alone. `attention` and `positions` can each be switched off, to see what they do.

    >>> texts, y = [["a", "b"], ["b", "a"]] * 50, ["ab", "ba"] * 50
    >>> TransformerClassifier(epochs=30, random_state=0).fit(texts, y).score(texts, y)
    1.0
    """

    dimensions: int = 16
    attention: bool = True
    positions: bool = True
    max_length: int = 128
    min_count: int = 1
    epochs: int = 12
    batch_size: int = 64
    eta: float = 0.01
    random_state: Any = None

    def steps(self, token_lists: Any, y: Any) -> Iterator[float]:
        """Train, and yield the batch's loss after each update. The model can be used meanwhile."""
        for name in ("dimensions", "max_length", "min_count", "epochs", "batch_size"):
            check_count(name, getattr(self, name))
        check_positive("eta", self.eta)
        texts, y = self._learn_words(token_lists, y)
        rng = np.random.default_rng(self.random_state)
        self.weights_ = w = self._start(rng)

        def loss_on(rows: Array) -> Tensor:
            return cross_entropy(class_scores(self._padded([texts[i] for i in rows]), w), y[rows])

        cuts = range(self.batch_size, len(y), self.batch_size)
        epochs = progress(range(self.epochs), "Training", "epoch")
        batches = (rows for _ in epochs for rows in np.split(rng.permutation(len(y)), cuts))
        return adam_steps(loss_on, list(w.values()), batches, self.eta)

    def attention_map(self, tokens: Any) -> Array:
        """Return the attention weights for one text. Each row adds up to 1."""
        (numbers,) = self._numbered([tokens])
        n, w = len(numbers), self.weights_
        if "query" not in w:
            return np.eye(n)
        row = self._padded([numbers])
        return attention_weights(embedded(row, w), w, row > 0).data[0, :n, :n]

    def _log_probabilities(self, tokens: Array) -> Array:
        return log_softmax(class_scores(tokens, self.weights_)).data

    def _start(self, rng: np.random.Generator) -> Weights:
        d, K = self.dimensions, len(self.classes_)
        shapes = {
            "words": (2 + len(self.vocabulary_), d),
            "hidden": (d, 2 * d),
            "back": (2 * d, d),
            "output": (d, K),
        }
        if self.attention:
            shapes |= {"query": (d, d), "key": (d, d), "value": (d, d)}
        if self.positions:
            shapes["positions"] = (self.max_length, d)
        w = {name: Tensor(rng.normal(0, d**-0.5, shape)) for name, shape in shapes.items()}
        w["words"].data[:2] = 0  # the blank, and the unknown word
        return w | {"hidden_bias": Tensor(np.zeros(2 * d)), "output_bias": Tensor(np.zeros(K))}
