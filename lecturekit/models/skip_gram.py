"""Word vectors by skip-gram: logistic regression that tells real pairs of words from false ones."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.stats.sampling import DiscreteGuideTable
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from lecturekit._arguments import check_count, check_positive
from lecturekit._progress import progress
from lecturekit.models.corpus import Corpus, row_of, subtract_from_rows
from lecturekit.models.logistic import sigmoid
from lecturekit.models.matrices import Array
from lecturekit.models.runs import Seed, Step, last_weights

__all__ = ["SkipGram", "pair_gradients", "skip_gram_steps"]

Batch = tuple[Array, Array, Array, float]  # words, contexts, labels, and the learning rate
_DRAWN_AT_ONCE = 50  # batches, since each draw of false pairs starts by going through all words


def real_pairs(words: Array, texts: Array, window: int) -> Array:
    """Return a row for each word and each context word in its window. `texts` numbers their texts.

    >>> real_pairs(np.array([7, 8, 9, 5]), texts=np.array([0, 0, 0, 1]), window=1).tolist()
    [[7, 8], [8, 9], [8, 7], [9, 8]]
    """
    pairs = []
    for gap in range(1, window + 1):
        same_text = texts[:-gap] == texts[gap:]
        left, right = words[:-gap][same_text], words[gap:][same_text]
        pairs += [np.column_stack([left, right]), np.column_stack([right, left])]
    return np.concatenate(pairs)


def with_false_pairs(
    real: Array, counts: Array, negatives: int, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """Return words, contexts and labels: each real pair, then its word with random contexts."""
    chances = counts**0.75  # a rare word is drawn a little more often than it occurs
    drawn = DiscreteGuideTable(chances, random_state=rng).rvs((len(real), negatives))
    words = np.repeat(real[:, 0], 1 + negatives)
    contexts = np.column_stack([real[:, 1], drawn]).ravel()
    return words, contexts, np.tile([1] + [0] * negatives, len(real))


def pair_gradients(v: Array, u: Array, y: Array) -> tuple[Array, Array]:
    """Return the slopes of each pair's cross-entropy along its v, and along its u."""
    p = sigmoid(np.vecdot(v, u))  # one dot product for each pair
    error = (p - y)[:, None]
    return error * u, error * v


def skip_gram_steps(W: Array, batches: Iterable[Batch]) -> Iterator[Step]:
    """Yield the vectors at the start, and after each batch of pairs."""
    V, U = W  # a row for each word: its word vector in V, its context vector in U
    yield Step(W)
    for words, contexts, y, eta in batches:
        along_v, along_u = pair_gradients(V[words], U[contexts], y)
        subtract_from_rows(V, words, eta * along_v)  # v ← v − η (p − y) u
        subtract_from_rows(U, contexts, eta * along_u)  # u ← u − η (p − y) v
        yield Step(W)


@dataclass(kw_only=True, eq=False, repr=False)
class SkipGram(BaseEstimator):
    """P(the pair is real) = σ(v·u). `vectors_` has the v of each word, at `vocabulary_[word]`.

    Words seen fewer than `min_count` times are dropped. In each epoch, a word whose share f of
    the corpus is above `subsample` is kept with probability √(subsample / f); 1 keeps every word.
    Each real pair comes with `negatives` false ones. The learning rate falls from `eta` to 0.

    >>> texts = [["a", "good", "film"], ["a", "fine", "film"], ["we", "sat", "down"]] * 20
    >>> SkipGram(random_state=0, subsample=1).fit(texts).most_similar("good", 1)[0][0]
    'fine'
    """

    dimensions: int = 24
    window: int = 2
    negatives: int = 5
    min_count: int = 10
    subsample: float = 0.01
    epochs: int = 8
    eta: float = 0.1
    random_state: Seed = None

    def fit(self, token_lists: Any, y: Any = None) -> Self:
        """Learn from texts that are lists of words. There are no labels: `y` is ignored."""
        vocabulary, run = self.start(token_lists)
        W = last_weights(run)
        if not np.abs(W).max() < 100:  # sound vectors have entries near 1
            raise ValueError(f"The vectors grew without bound. Lower eta from {self.eta}.")
        self.vocabulary_ = vocabulary
        self.vectors_ = W[0]
        return self

    def most_similar(self, word: str, n: int = 5) -> list[tuple[str, float]]:
        """Return the n other words whose vectors have the highest cosines with this word's."""
        check_is_fitted(self)
        check_count("n", n)
        row = row_of(word, self.vocabulary_)
        words = list(self.vocabulary_)
        directions = self.vectors_ / np.linalg.norm(self.vectors_, axis=1, keepdims=True)
        cosines = directions @ directions[row]
        return [(words[i], float(cosines[i])) for i in np.argsort(-cosines) if i != row][:n]

    def start(self, token_lists: Any) -> tuple[dict[str, int], Iterator[Step]]:
        """Return each word's row, and the loop, which changes one array in place."""
        for name in ("dimensions", "window", "negatives", "min_count", "epochs"):
            check_count(name, getattr(self, name))
        for name in ("subsample", "eta"):
            check_positive(name, getattr(self, name))
        corpus = Corpus(token_lists, self.min_count)
        rng = np.random.default_rng(self.random_state)
        W = rng.normal(0, 0.5 / self.dimensions, (2, len(corpus.counts), self.dimensions))
        return corpus.vocabulary, skip_gram_steps(W, self._batches(corpus, rng))

    def _batches(self, corpus: Corpus, rng: np.random.Generator) -> Iterator[Batch]:
        # A word's steps in one batch add up, so a batch must not hold it too many times.
        size = min(256, len(corpus.counts))
        seen = 0
        with progress(None, "Training", "word", self.epochs * len(corpus.words)) as bar:
            for epoch in range(self.epochs):
                words, texts = corpus.thinned(self.subsample, rng)
                real = rng.permutation(real_pairs(words, texts, self.window))
                seen += len(real)
                for i, pairs in enumerate(self._in_batches(real, corpus.counts, size, rng)):
                    done = (epoch + i * size / len(real)) / self.epochs
                    yield *pairs, self.eta * (1 - done)
                    bar.update(int(done * bar.total) - bar.n)
        if not seen:
            raise ValueError(f"subsample={self.subsample} left no pairs. Raise it, up to 1.")

    def _in_batches(
        self, real: Array, counts: Array, size: int, rng: np.random.Generator
    ) -> Iterator[tuple[Array, Array, Array]]:
        """Yield `size` real pairs at a time, with their false ones."""
        many = _DRAWN_AT_ONCE * size
        length = size * (1 + self.negatives)
        for first in range(0, len(real), many):
            part = real[first : first + many]
            words, contexts, y = with_false_pairs(part, counts, self.negatives, rng)
            for start in range(0, len(y), length):
                batch = slice(start, start + length)
                yield words[batch], contexts[batch], y[batch]
